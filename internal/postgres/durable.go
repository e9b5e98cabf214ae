package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

const confirmTimeout = 4 * time.Second

// Confirm returns nil once the query, whose parameters are $1 and so on, finds a row that is as
// durable as the database is set to make it: on disk, and on any synchronous replica.
//
// To have read a row proves nothing of the kind. It is visible as soon as its commit stops waiting
// for the replica, which a cancellation or a restart brings about as well. So Confirm makes a commit
// of its own, which lies later in the log, and waits for that. It looks for the row in the same
// transaction, since the leader may have changed after the caller saw it. Concurrent callers
// share that commit. Every error is [fault.Unavailable].
func (db *DB) Confirm(ctx context.Context, query string, args ...any) error {
	// Others may be in this caller's batch, so its leaving must not end the wait.
	deadline := time.Now().Add(confirmTimeout)
	if own, ok := ctx.Deadline(); ok && own.Before(deadline) {
		deadline = own
	}
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()

	if err := db.confirmations.Do(ctx, confirmation{query, args}); err != nil {
		return Unavailable(fmt.Errorf("wait until a commit is on disk and on the replicas in synchronous_standby_names: %w", err))
	}
	return nil
}

// CanCommit reports whether a commit made now becomes durable in good time.
func (db *DB) CanCommit(ctx context.Context) error { return db.Confirm(ctx, "SELECT") }

type confirmation struct {
	query string
	args  []any
}

func (db *DB) confirmAll(ctx context.Context, batch []*Pending[confirmation]) {
	var queries pgx.Batch
	found := make([]bool, len(batch))
	for i, p := range batch {
		queries.Queue("SELECT EXISTS ("+p.Item.query+")", p.Item.args...).QueryRow(func(row pgx.Row) error { return row.Scan(&found[i]) })
	}
	// A commit waits only if its transaction has an id and has written to the log. This
	// does both, and leaves no row to lock or to vacuum.
	queries.Queue(`SELECT pg_logical_emit_message(true, 'hotelierkit', ''::text)`)

	err := db.admit(ctx, "confirm rows", func(ctx context.Context) error { return db.commitQueries(ctx, &queries) })
	for i, p := range batch {
		if err == nil && !found[i] {
			p.Finish(errors.New("the present leader does not have the row"))
		} else {
			p.Finish(err)
		}
	}
}

func (db *DB) commitQueries(ctx context.Context, queries *pgx.Batch) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(raw any) error {
		return pgx.BeginTxFunc(ctx, raw.(*stdlib.Conn).Conn(), pgx.TxOptions{BeginQuery: "BEGIN;" + db.setUp},
			func(tx pgx.Tx) error { return tx.SendBatch(ctx, queries).Close() })
	})
}

// When an administrator or a pooler cancels a commit's wait for the replica, PostgreSQL answers
// with success and a warning. What follows turns that into an error for whoever made the commit.

// cutShort is the key of a mark, first on the connection and then in the caller's context.
type cutShort struct{}

const cutShortMark = "wait cut short"

// noteWarning knows the warning by its source, since its words are translated and its code is the general one.
func noteWarning(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.File == "syncrep.c" && notice.SeverityUnlocalized == "WARNING" {
		conn.CustomData()[cutShortMark] = true
	}
}

// passOnWarning moves the mark from a connection to the context of its statement.
func passOnWarning(ctx context.Context, conn *pgx.Conn) {
	data := conn.PgConn().CustomData()
	if data[cutShortMark] == nil {
		return
	}
	delete(data, cutShortMark)
	if mark, ok := ctx.Value(cutShort{}).(*atomic.Bool); ok {
		mark.Store(true)
	}
}

// watchCommits runs work, and fails it if one of its commits stopped waiting for the replica.
func watchCommits(ctx context.Context, work func(context.Context) error) error {
	var mark atomic.Bool
	err := work(context.WithValue(ctx, cutShort{}, &mark))
	if err == nil && mark.Load() {
		return Unavailable(errors.New("the commit's wait for a synchronous replica was cancelled"))
	}
	return err
}
