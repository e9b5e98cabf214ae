package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/hotelierkit/enquiries/internal/fault"
)

// Lane returns a separate pool of conns connections, for work that must neither
// wait behind the rest nor crowd it out. When more than waiting callers queue
// for it, the next fails at once as unavailable. The caller closes it.
//
// Its work is all by key, so sequential scans are off, however small a table
// looks, and a statement is planned once for all its parameters. Its commits are
// durable even where the server's default is not. Any settings are further SET statements.
func (db *DB) Lane(conns, waiting int, settings ...string) *DB {
	var lane *DB
	if db.pooled() {
		// Each transaction may get another session, with plans that others made.
		lane = newPool(db.config, conns)
		lane.setUp = laneSettings(true, settings) + "; DISCARD PLANS"
	} else {
		lane = newPool(db.config, conns, stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, laneSettings(false, settings))
			return err
		}))
	}
	lane.role, lane.direct, lane.confirmations = db.role, db.direct, db.confirmations
	lane.places = make(chan struct{}, conns+waiting)
	return lane
}

// laneSettings is SQL that makes a lane's settings for the session, or if local for the transaction.
func laneSettings(local bool, further []string) string {
	statements := append([]string{
		"SET enable_seqscan = off",
		"SET plan_cache_mode = force_generic_plan",
		"SET jit = off",
		"SET client_min_messages = warning", // see noteWarning
	}, further...)
	if local {
		for i, statement := range statements {
			statements[i] = "SET LOCAL " + strings.TrimPrefix(statement, "SET ")
		}
	}
	return strings.Join(statements, "; ") + fmt.Sprintf(
		`; SELECT set_config('synchronous_commit', 'on', %t) WHERE current_setting('synchronous_commit') = 'off'`, local)
}

func (db *DB) admit(ctx context.Context, doing string, work func(context.Context) error) error {
	if db.places != nil {
		select {
		case db.places <- struct{}{}:
			defer func() { <-db.places }()
		default:
			return Unavailable(fmt.Errorf("%s: too many callers are waiting for a connection", doing))
		}
	}
	err := db.watch(ctx, doing, func(ctx context.Context) error { return watchCommits(ctx, work) })
	fault.Wrap(&err, doing)
	return translate(err)
}
