package postgres

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// checkTimeout bounds the checks of an address, which a pooler with no free connection would keep waiting.
const checkTimeout = 20 * time.Second

// OpenPooled is [Open] for a database that is also reached through a pooler in transaction mode, unless
// poolerURL is empty. Only migrations and River's LISTEN then use directURL, since they need a session.
func OpenPooled(ctx context.Context, directURL, poolerURL string) (*DB, error) {
	direct, err := Open(ctx, directURL)
	if err != nil || poolerURL == "" {
		return direct, err
	}
	direct.pool.SetMaxIdleConns(0)
	config, err := parseURL(poolerURL)
	if err != nil {
		return nil, errors.Join(err, direct.Close())
	}
	// Every other mode that pgx has expects a statement to be there in the next transaction, or changes how values are sent.
	if !strings.Contains(poolerURL, "default_query_exec_mode=cache_statement") {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	db := newRoot(config, direct)
	db.role = direct.role
	db.closers = append(db.closers, direct.Close)
	if err := db.checkSameDatabase(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) pooled() bool { return db.direct != nil }

// sessions returns the way to connections that keep their session.
func (db *DB) sessions() *DB {
	if db.pooled() {
		return db.direct
	}
	return db
}

// checkSameDatabase makes sure that the pooler leads to what is migrated, and as the tables' owner.
// A lock that is held on one side shows on the other only within one database of one server.
func (db *DB) checkSameDatabase(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	const ask = `SELECT format('user %s and schema %s', current_user, current_schema()), pg_try_advisory_xact_lock($1)`
	var direct, pooled string
	var free bool
	lock := rand.Int64()

	tx, err := db.direct.pool.BeginTx(ctx, nil)
	if err != nil {
		return unreachable(err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := tx.QueryRowContext(ctx, ask, lock).Scan(&direct, &free); err != nil {
		return unreachable(err)
	}
	switch err := db.pool.QueryRowContext(ctx, ask, lock).Scan(&pooled, &free); {
	case err != nil:
		return fmt.Errorf("cannot reach PostgreSQL through the pooler; check --database-url and that the pooler is running: %s", oneLine(err))
	case free:
		return errors.New("--database-url and --direct-database-url lead to different databases; both must lead to the same one")
	case pooled != direct:
		return fmt.Errorf("--database-url works as %s, but --direct-database-url as %s; they must be the same", pooled, direct)
	}
	return nil
}

var errTransactionPooler = errors.New("the database URL leads to a pooler in transaction mode, and migrations, jobs and backups " +
	"need a session; give the pooler as --database-url and PostgreSQL's own address as --direct-database-url")

// CheckSessions fails if url leads to a server that is too old, or to a pooler that passes a session from one client to another.
// [Open] does so too. It is for a program such as pg_dump, whose settings would stay behind for the pooler's other clients.
func CheckSessions(ctx context.Context, url string) error {
	config, err := parseURL(url)
	if err != nil {
		return err
	}
	return checkSessions(ctx, &config.Config)
}

// checkSessions itself leaves nothing in a session.
func checkSessions(ctx context.Context, config *pgconn.Config) error {
	first, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return unreachable(err)
	}
	defer func() { _ = first.Close(ctx) }()
	if err := checkVersion(first); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	own, err := backend(ctx, first)
	if err != nil || own == fmt.Sprint(first.PID()) {
		return err // Only a pooler makes up the id that it tells a client.
	}

	second, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return unreachable(err)
	}
	defer func() { _ = second.Close(ctx) }()
	// Either the second client is given the first one's backend, or the first is given another. Other
	// clients can hide that for a round or two, and so could an even rhythm where backends take turns.
	for _, conn := range slices.Repeat([]*pgconn.PgConn{second, first, first}, 8) {
		pid, err := backend(ctx, conn)
		if err != nil {
			return err
		}
		if (pid == own) != (conn == first) {
			return errTransactionPooler
		}
	}
	return nil
}

func backend(ctx context.Context, conn *pgconn.PgConn) (pid string, err error) {
	results, err := conn.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
	if err != nil {
		return "", unreachable(err)
	}
	return string(results[0].Rows[0][0]), nil
}
