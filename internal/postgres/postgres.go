// Package postgres hides the connection pool behind two doors. [DB.InHotel] sees
// one hotel, whatever the query says. [DB.AcrossHotels] is the named exception.
package postgres

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	driver "gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	oldestServer   = 15
	sharedConns    = 12
	connectTimeout = 4 * time.Second
)

// DB is a pool of connections to the product's database.
type DB struct {
	config *pgx.ConnConfig
	pool   *sql.DB
	orm    *gorm.DB
	role   string
	// places is nil except in a lane, where it bounds the callers at work or waiting.
	places chan struct{}
}

// Open connects to the database at url. Call [DB.Migrate] before anything else.
func Open(ctx context.Context, url string) (*DB, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("the database URL should look like postgres://user:password@host/name: %w", err)
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = connectTimeout
	}
	db := newPool(config, sharedConns)

	var major int
	err = db.pool.QueryRowContext(ctx, `
		SELECT current_setting('server_version_num')::int / 10000, left(current_user, 56) || '_tenant'`,
	).Scan(&major, &db.role)
	switch {
	case err != nil:
		// pgx reports each way that it tried on a line of its own.
		err = errors.New("cannot reach PostgreSQL; check the database URL and that the server is running: " +
			strings.Join(strings.Fields(err.Error()), " "))
	case major < oldestServer:
		err = fmt.Errorf("the database server is PostgreSQL %d; upgrade it to %d or newer", major, oldestServer)
	default:
		return db, nil
	}
	return nil, errors.Join(err, db.Close())
}

func newPool(config *pgx.ConnConfig, conns int, options ...stdlib.OptionOpenDB) *DB {
	pool := stdlib.OpenDB(*config, append(options, stdlib.OptionResetSession(forgetOldPlans))...)
	pool.SetMaxOpenConns(conns)
	pool.SetMaxIdleConns(conns)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	// Given a pool and told not to ping it, Open has nothing that can fail.
	orm, _ := gorm.Open(driver.New(driver.Config{Conn: pool}), &gorm.Config{
		Logger:                 logger.Discard, // its lines would hold guests' details
		DisableAutomaticPing:   true,
		SkipDefaultTransaction: true, // both doors have opened one
		NowFunc:                func() time.Time { return time.Now().UTC() },
	})
	return &DB{config: config, pool: pool, orm: orm}
}

// forgetOldPlans runs before a connection is reused. PostgreSQL keeps a plan, also
// that of a foreign key's check, until the table is next analysed. One made while
// the table was tiny can read all of it for each row, and a burst outgrows that in seconds.
func forgetOldPlans(ctx context.Context, conn *pgx.Conn) error {
	const key, planLife = "plans made", time.Second
	data := conn.PgConn().CustomData()
	if made, _ := data[key].(time.Time); time.Since(made) < planLife {
		return nil
	}
	data[key] = time.Now()
	if _, err := conn.Exec(ctx, "DISCARD PLANS"); err != nil {
		return sqldriver.ErrBadConn
	}
	return nil
}

// Lane returns a separate pool of conns connections, for work that must neither
// wait behind the rest nor crowd it out. When more than waiting callers queue
// for it, the next fails at once as unavailable. The caller closes it.
//
// Its work is all by key, so sequential scans are off, however small a table
// looks, and a statement is planned once for all its parameters. Its commits are
// durable even where the server's default is not. Any settings are further SET statements.
func (db *DB) Lane(conns, waiting int, settings ...string) *DB {
	lane := newPool(db.config, conns, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `
			SET enable_seqscan = off;
			SET plan_cache_mode = force_generic_plan;
			SET jit = off;
			SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
			`+strings.Join(settings, ";"))
		return err
	}))
	lane.role = db.role
	lane.places = make(chan struct{}, conns+waiting)
	return lane
}

// InHotel runs fn in a transaction that row-level security confines to the
// scope's hotel. A record that is not found comes back as [fault.NotFound].
func (db *DB) InHotel(ctx context.Context, scope tenant.Scope, fn func(tx *gorm.DB) error) error {
	return db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		err := tx.Exec(`SELECT set_config('role', ?, true), set_config('hotelierkit.hotel', ?, true)`,
			db.role, scope.Hotel.String()).Error
		if err != nil {
			return err
		}
		return fn(tx)
	})
}

// AcrossHotels runs fn in a transaction that sees every hotel, and tombstones.
// It is for intake, dispatch, sign-in and the staff console.
func (db *DB) AcrossHotels(ctx context.Context, fn func(tx *gorm.DB) error) error {
	return db.admit(func() error { return db.orm.WithContext(ctx).Transaction(fn) })
}

// StatementAcrossHotels is [DB.AcrossHotels] without the transaction, for single
// statements where two more round trips would count.
func (db *DB) StatementAcrossHotels(ctx context.Context, fn func(tx *gorm.DB) error) error {
	return db.admit(func() error { return fn(db.orm.WithContext(ctx)) })
}

func (db *DB) admit(work func() error) error {
	if db.places != nil {
		select {
		case db.places <- struct{}{}:
			defer func() { <-db.places }()
		default:
			return Unavailable(errors.New("too many callers are waiting for a connection"))
		}
	}
	return translate(work())
}

// Close closes the pool's connections.
func (db *DB) Close() error { return db.pool.Close() }
