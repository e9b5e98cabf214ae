package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// maxOfHotel is how many of the shared connections one hotel's requests use at once, besides one for [Heavy] work.
	maxOfHotel = 4
	// maxHeavy is for all hotels together. Each keeps a processor busy that intake needs too.
	maxHeavy = 2
	// maxShareWait is how long a request waits for its hotel's others. Heavy work
	// that has begun waits for longer, since to refuse it would cut off a download.
	maxShareWait, maxBegunWait = 6 * time.Second, time.Minute
)

// shares keeps one hotel's requests from filling the pool. Every queue is first come, first served.
type shares struct {
	// heavy has at most one of each hotel's requests in its queue, so hotels take turns at it.
	heavy *semaphore.Weighted

	mu sync.Mutex
	// hotels has only those with a request at work or waiting.
	hotels map[tenant.HotelID]*share
}

type share struct {
	ordinary, heavy *semaphore.Weighted
	users           int
}

func newShares() *shares {
	return &shares{heavy: semaphore.NewWeighted(maxHeavy), hotels: map[tenant.HotelID]*share{}}
}

// waitedKey holds how long a transaction has waited for its share.
type waitedKey struct{}

// inShare runs a request's transaction when its hotel has a place for it. One inside
// another uses the outer one's place, or a hotel's requests could all wait for one another.
func (db *DB) inShare(ctx context.Context, hotel tenant.HotelID, transact func(context.Context) error) error {
	r := requestOf(ctx)
	if db.shares == nil || r == nil || r.inShare.Swap(true) {
		return transact(ctx)
	}
	defer r.inShare.Store(false)
	own := db.shares.join(hotel)
	defer db.shares.leave(hotel)

	queues, limit, came := []*semaphore.Weighted{own.ordinary}, maxShareWait, time.Now()
	if isHeavy(ctx) {
		queues = []*semaphore.Weighted{own.heavy, db.shares.heavy}
		if r.hadHeavyTurn.Swap(true) {
			limit = maxBegunWait
		}
	}
	for _, queue := range queues {
		if !queue.TryAcquire(1) {
			if err := r.await(ctx, queue, came.Add(limit), db.shares.refusal(queue, hotel)); err != nil {
				return err
			}
		}
		defer queue.Release(1)
	}
	return transact(context.WithValue(ctx, waitedKey{}, time.Since(came)))
}

// refusal is the error for a wait in a queue that lasts too long. It blames a hotel only for its own queue.
func (s *shares) refusal(queue *semaphore.Weighted, hotel tenant.HotelID) error {
	if queue == s.heavy {
		return fault.New(fault.Unavailable, "busy.reports").Because(errors.New("the turns at heavy work, which all hotels share, are taken"))
	}
	return fault.New(fault.Unavailable, "busy.hotel").Because(fmt.Errorf("hotel %s has more requests than its share of the database takes", hotel))
}

func (r *request) await(ctx context.Context, queue *semaphore.Weighted, until time.Time, busy error) error {
	ctx, cancel := r.withinGrace(ctx)
	defer cancel()
	ctx, cancel = context.WithDeadlineCause(ctx, until, busy)
	defer cancel()

	if queue.Acquire(ctx, 1) == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fault.Error](context.Cause(ctx)); ok {
		r.fail(failure)
		return failure
	}
	return Unavailable(fmt.Errorf("wait for the hotel's share: %w", ctx.Err()))
}

func (s *shares) join(hotel tenant.HotelID) *share {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.hotels[hotel]
	if own == nil {
		own = &share{ordinary: semaphore.NewWeighted(maxOfHotel), heavy: semaphore.NewWeighted(1)}
		s.hotels[hotel] = own
	}
	own.users++
	return own
}

func (s *shares) leave(hotel tenant.HotelID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hotels[hotel].users--; s.hotels[hotel].users == 0 {
		delete(s.hotels, hotel)
	}
}
