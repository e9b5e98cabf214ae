package testkit

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// Hold runs a statement, with parameters $1 and so on, in a session of its own, as an
// operator might. The transaction keeps its locks until it is rolled back by release, or the test ends.
func (k *Kit) Hold(statement string, args ...any) (release func()) {
	k.T.Helper()
	conn, err := pgx.Connect(k.T.Context(), k.App.Config.DatabaseURL)
	require.NoError(k.T, err)
	k.T.Cleanup(func() { _ = conn.Close(context.Background()) })
	tx, err := conn.Begin(k.T.Context())
	require.NoError(k.T, err)
	_, err = tx.Exec(k.T.Context(), statement, args...)
	require.NoError(k.T, err)
	return func() { require.NoError(k.T, tx.Rollback(k.T.Context())) }
}
