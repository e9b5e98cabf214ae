package postgres

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/hotelierkit/enquiries/migrations"
)

// Migrate brings the schema up to date, makes sure of the tenant role and its
// grants, and returns the schema's version. Processes that start together take turns.
func (db *DB) Migrate(ctx context.Context) (int64, error) {
	// The lock lasts as long as this connection, so a killed process frees it.
	conn, err := pgx.ConnectConfig(ctx, db.config)
	if err != nil {
		return 0, err
	}
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('hotelierkit migrations'))`); err != nil {
		return 0, err
	}

	provider, err := goose.NewProvider(goose.DialectPostgres, db.pool, migrations.Files)
	if err != nil {
		return 0, err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return 0, fmt.Errorf("reading the schema version: %w", err)
	}
	if stored > known {
		return 0, fmt.Errorf("the database has schema version %d and this hotelierkit knows only up to %d; "+
			"run the newer release that upgraded it", stored, known)
	}

	if err := db.migrateJobs(ctx); err != nil {
		return 0, fmt.Errorf("migrating the job tables: %w", err)
	}
	if _, err := provider.Up(ctx); err != nil {
		return 0, fmt.Errorf("migrating the schema: %w", err)
	}
	return known, ensureTenantRole(ctx, conn, db.role)
}

func (db *DB) migrateJobs(ctx context.Context) error {
	migrator, err := rivermigrate.New(riverdatabasesql.New(db.pool),
		&rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}
