// Package backup saves and restores a whole installation with PostgreSQL's own tools. A backup is
// an ordinary archive in pg_dump's custom format, so it can be read without this program.
package backup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"
)

// Save writes one consistent snapshot to file, while servers go on working. The file holds guests'
// details, so only its owner can read it. An earlier file is replaced only by a complete one.
func Save(ctx context.Context, databaseURL, file string) error {
	if err := checkInstalled(ctx, databaseURL); err != nil {
		return err
	}
	if existing, err := os.Stat(file); err == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: name the file to write", file)
	}
	draft, err := os.CreateTemp(filepath.Dir(file), "."+filepath.Base(file)+".*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()

	// Grants name a role of this server. Migration makes them anew wherever the backup is restored.
	if err := run(ctx, "pg_dump", databaseURL, nil, draft, "--format=custom", "--no-acl", "--no-unlogged-table-data"); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

func checkInstalled(ctx context.Context, databaseURL string) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return fmt.Errorf("cannot reach PostgreSQL; check the database URL and that the server is running: %w", err)
	}
	defer conn.Close(ctx)
	var installed bool
	if err := conn.QueryRow(ctx, `SELECT to_regclass('enquiries') IS NOT NULL`).Scan(&installed); err != nil || installed {
		return err
	}
	return errors.New("this database holds no installation to back up: check --database-url or --data-dir")
}
