// Package migrations embeds the schema. A released migration is never edited,
// and a new one keeps servers of the previous release working while they are replaced.
package migrations

import "embed"

// Files holds the numbered SQL files, in goose's format.
//
//go:embed *.sql
var Files embed.FS
