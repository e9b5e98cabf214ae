// Package id gives each kind of record its own type of UUIDv7, so that the
// compiler refuses a user's id where a hotel's belongs.
package id

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// Of identifies one T. It reads and writes as a UUID in SQL, JSON and text.
type Of[T any] struct{ uuid.UUID }

// New returns an id that sorts after every earlier one of this process.
func New[T any]() Of[T] {
	return Of[T]{uuid.Must(uuid.NewV7())}
}

// Parse reads an id from text, and reports whether it is one.
func Parse[T any](text string) (Of[T], bool) {
	parsed, err := uuid.Parse(text)
	if err != nil {
		return Of[T]{}, false
	}
	return Of[T]{parsed}, true
}

// IsZero reports whether the id is unset.
func (id Of[T]) IsZero() bool { return id.UUID == uuid.Nil }

// GormDataType tells GORM that an id is one column and not an association.
func (Of[T]) GormDataType() string { return "uuid" }

// UUIDValue lets pgx send an id, or an array of them, as bytes and not as text.
func (id Of[T]) UUIDValue() (pgtype.UUID, error) {
	return pgtype.UUID{Bytes: id.UUID, Valid: true}, nil
}
