package postgres

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// gracePeriod is how long a request may still use the database after it has waited in vain, to show its error.
const gracePeriod = time.Second

// request is what the transactions of one HTTP request have in common.
type request struct {
	// inShare is set while it holds a place in a hotel's share, and hadHeavyTurn once its heavy work has begun.
	inShare, hadHeavyTurn atomic.Bool
	commitInDoubt         atomic.Bool

	mu sync.Mutex
	// failure is why it first waited in vain, at failedAt.
	failure  error
	failedAt time.Time
}

type (
	requestKey struct{}
	heavyKey   struct{}
)

// ForRequest marks work whose caller waits for an answer. Outside a lane, its transactions keep to
// their hotel's share of the pool, and fail when the database stops working on them. Both hold
// after [context.WithoutCancel] too. It has no deadline, so an export or an upload may take its time.
func ForRequest(ctx context.Context) context.Context {
	return context.WithValue(ctx, requestKey{}, &request{})
}

// Heavy marks a request's work that reads all of a hotel's rows. It takes turns with
// other such work, and leaves the hotel's share to its ordinary pages.
func Heavy(ctx context.Context) context.Context { return context.WithValue(ctx, heavyKey{}, true) }

// CommitInDoubt reports whether the request gave up on a commit, which may have taken effect all the same.
func CommitInDoubt(ctx context.Context) bool {
	r := requestOf(ctx)
	return r != nil && r.commitInDoubt.Load()
}

func requestOf(ctx context.Context) *request {
	r, _ := ctx.Value(requestKey{}).(*request)
	return r
}

func isHeavy(ctx context.Context) bool { return ctx.Value(heavyKey{}) != nil }

// fail starts the [gracePeriod].
func (r *request) fail(failure error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil {
		r.failure, r.failedAt = failure, time.Now()
	}
}

// withinGrace ends ctx with the [gracePeriod], if that has begun, so that a page's many transactions do not each wait anew.
func (r *request) withinGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failure == nil {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, r.failedAt.Add(gracePeriod), r.failure)
}
