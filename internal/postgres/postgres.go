// Package postgres hides the connection pool behind transactions of two types. [DB.InHotel] gives
// one that sees one hotel, whatever the query says. [DB.AcrossHotels] is the named exception.
package postgres

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	driver "gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

const (
	sharedConns    = 12
	connectTimeout = 4 * time.Second
)

// DB is a pool of connections to the product's database.
type DB struct {
	config *pgx.ConnConfig
	pool   *sql.DB
	orm    *gorm.DB
	role   string
	// direct is nil unless config leads to a pooler in transaction mode.
	direct *DB
	// confirmations is shared with every lane.
	confirmations *Batcher[confirmation]
	closers       []func() error

	// shares is nil in a lane.
	shares *shares
	// places is nil except in a lane, where it bounds the callers at work or waiting.
	places chan struct{}
	// setUp begins each transaction of a lane that has no session to keep its settings in.
	setUp string
}

// Open connects to the database at url. Call [DB.Migrate] before anything else.
func Open(ctx context.Context, url string) (*DB, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	db := newRoot(config, nil)
	if err := db.checkServer(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) checkServer(ctx context.Context) error {
	if err := checkSessions(ctx, &db.config.Config); err != nil {
		return err
	}
	if err := db.pool.QueryRowContext(ctx, `SELECT left(current_user, 56) || '_tenant'`).Scan(&db.role); err != nil {
		return unreachable(err)
	}
	return nil
}

// oneLine is for pgx, which reports each way that it tried on a line of its own.
func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

// newRoot returns the shared pool, with all that its lanes have in common.
func newRoot(config *pgx.ConnConfig, direct *DB) *DB {
	stop := prepareForFailover(&config.Config)
	db := newPool(config, sharedConns)
	db.direct, db.shares = direct, newShares()
	confirming := db.Lane(1, 0)
	db.confirmations = NewBatcher(confirming.confirmAll)
	db.closers = append(db.closers, confirming.Close, func() error { stop(); return nil })
	return db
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
		QueryFields:            true, // see Columns
		SkipDefaultTransaction: true, // the callers open their own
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

// Close closes the pool's connections.
func (db *DB) Close() error {
	err := db.pool.Close()
	for _, release := range db.closers {
		err = errors.Join(err, release())
	}
	return err
}
