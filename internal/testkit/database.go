package testkit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/postgres/private"
)

// serverVariable carries the server's URL from Main to the tests, and to fuzz workers.
const serverVariable = "HOTELIERKIT_TEST_SERVER"

// Main runs a package's tests with a PostgreSQL of their own. Call it from TestMain.
func Main(m *testing.M) {
	if os.Getenv(serverVariable) != "" {
		m.Run()
		return
	}
	if err := withServer(func() { m.Run() }); err != nil {
		fmt.Fprintln(os.Stderr, "testkit:", err)
		os.Exit(1)
	}
}

func withServer(run func()) (err error) {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "hotelierkit-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, err := private.Open(ctx, private.Options{Dir: dir, Throwaway: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()

	// The server's own database becomes the template of every test's.
	template, err := postgres.Open(ctx, server.URL())
	if err != nil {
		return err
	}
	_, err = template.Migrate(ctx)
	if err := errors.Join(err, template.Close(), os.Setenv(serverVariable, server.URL())); err != nil {
		return err
	}
	run()
	return nil
}

// DatabaseURL returns a migrated database that only this test uses.
func DatabaseURL(t testing.TB) string { return newDatabase(t, "hotelierkit") }

// EmptyDatabaseURL returns a database with no schema.
func EmptyDatabaseURL(t testing.TB) string { return newDatabase(t, "template0") }

// Database opens a [DatabaseURL].
func Database(t testing.TB) *postgres.DB {
	t.Helper()
	db, err := postgres.Open(t.Context(), DatabaseURL(t))
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func newDatabase(t testing.TB, template string) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	Administer(t, "CREATE DATABASE "+name+" TEMPLATE "+template)
	t.Cleanup(func() { Administer(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	return urlOf(t, name)
}

// Administer runs a statement as the superuser, from outside every test's database.
func Administer(t testing.TB, statement string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, urlOf(t, "postgres"))
	require.NoError(t, err)
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	require.NoError(t, err)
}

func urlOf(t testing.TB, database string) string {
	t.Helper()
	server := os.Getenv(serverVariable)
	require.NotEmpty(t, server, "this package's TestMain must call testkit.Main")
	address, err := url.Parse(server)
	require.NoError(t, err)
	address.Path = "/" + database
	return address.String()
}
