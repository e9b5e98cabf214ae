package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/hotelierkit/enquiries/internal/fault"
)

const (
	// answerTimeout is how long a request waits with no sign of work from the database.
	// With the [gracePeriod], the person has an error within ten seconds.
	answerTimeout = 8 * time.Second
	// minAnswerTimeout is what is left of it after any wait for the hotel's share.
	minAnswerTimeout = 2 * time.Second
	// checkInterval is how often the database is asked about a statement that has not ended.
	checkInterval = time.Second
)

// beingWorkedOn knows a statement by its text and age, since a pooler hides which backend has it. A long text is shown cut.
const beingWorkedOn = `
	SELECT FROM pg_stat_activity
	WHERE datname = current_database() AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Lock'
		AND query <> '' AND starts_with($1, query) AND query_start < clock_timestamp() - make_interval(secs => $2)`

// watchdog ends a request's transaction when the database hangs, or a lock is not let go.
// A deadline would also end what is only long, such as a big import, and at every attempt.
type watchdog struct {
	db *DB

	mu           sync.Mutex
	timeout      time.Duration
	expiry, next *time.Timer
	// awaited is nil while the database owes nothing.
	awaited *awaited
}

// awaited is a statement, or with no text a connection.
type awaited struct {
	statement string
	since     time.Time
}

type watchdogKey struct{}

// watch runs work under a watchdog, if it is a request's. A lane's work has timeouts of its own.
func (db *DB) watch(ctx context.Context, doing string, work func(context.Context) error) error {
	r := requestOf(ctx)
	if r == nil || db.shares == nil {
		return work(ctx)
	}
	ctx, release := r.withinGrace(ctx)
	defer release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	waited, _ := ctx.Value(waitedKey{}).(time.Duration)
	w := &watchdog{db: db, timeout: max(answerTimeout-waited, minAnswerTimeout), awaited: &awaited{}}
	w.mu.Lock()
	w.next = time.AfterFunc(checkInterval, w.check)
	w.expiry = time.AfterFunc(w.timeout, func() {
		if owed := w.owed(); owed != nil && owed.statement == "commit" {
			r.commitInDoubt.Store(true)
		}
		cancel(Unavailable(fmt.Errorf("%s: the database does not answer, or waits for a lock", doing)))
	})
	w.mu.Unlock()
	defer w.await(nil)

	err := work(context.WithValue(ctx, watchdogKey{}, w))
	if failure, expired := errors.AsType[*fault.Error](context.Cause(ctx)); expired && err != nil {
		r.fail(failure)
		return failure
	}
	if _, unreachable := errors.AsType[*pgconn.ConnectError](err); unreachable {
		r.fail(Unavailable(err))
	}
	return err
}

// await starts the timers afresh, or for nil stops them.
func (w *watchdog) await(what *awaited) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.awaited = what; what == nil {
		w.expiry.Stop()
		w.next.Stop()
	} else {
		w.expiry.Reset(w.timeout)
		w.next.Reset(checkInterval)
	}
}

func (w *watchdog) owed() *awaited {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.awaited
}

// check gives more time to a statement that the database is working on. It asks through a commit, so a hung disk is no work.
func (w *watchdog) check() {
	owed := w.owed()
	if owed == nil || owed.statement == "" {
		return
	}
	err := w.db.Confirm(context.Background(), beingWorkedOn, owed.statement, time.Since(owed.since).Seconds()/2)

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.awaited != owed {
		return
	}
	if err == nil {
		w.timeout = answerTimeout
		w.expiry.Reset(w.timeout)
	}
	w.next.Reset(checkInterval)
}

// tracer hears of each statement, for the watchdog and for [watchCommits].
type tracer struct{}

func (tracer) TraceQueryStart(ctx context.Context, _ *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	if w, ok := ctx.Value(watchdogKey{}).(*watchdog); ok && ctx.Err() == nil {
		w.await(&awaited{query.SQL, time.Now()})
	}
	return ctx
}

func (tracer) TraceQueryEnd(ctx context.Context, conn *pgx.Conn, _ pgx.TraceQueryEndData) {
	passOnWarning(ctx, conn)
	w, ok := ctx.Value(watchdogKey{}).(*watchdog)
	switch {
	case !ok || ctx.Err() != nil:
	case conn.PgConn().TxStatus() == 'I':
		w.await(&awaited{}) // outside a transaction, the next statement needs a connection first
	default:
		w.await(nil)
	}
}
