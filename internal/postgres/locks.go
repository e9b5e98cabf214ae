package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

// MetLock reports whether a statement gave up waiting for a lock, and so did nothing.
// A lock timeout that runs out just as the lock is granted can be reported as a cancellation.
func MetLock(err error) bool {
	code := Code(err)
	return code == lockNotAvailable || code == queryCanceled
}

// HotelNotLocked is the condition that rows can be added, without waiting, to the hotel with this id.
// It keeps that so until the transaction ends. Work for many hotels uses it to pass over a locked one.
func HotelNotLocked(id string) string {
	return "EXISTS (SELECT FROM hotels unlocked WHERE unlocked.id = " + id + " FOR KEY SHARE SKIP LOCKED)"
}

// InHotelUnlessLocked is [DB.InHotel] for a sweep that visits one hotel after
// another. Work that meets a lock is undone with no error, and left to the next sweep.
func (db *DB) InHotelUnlessLocked(ctx context.Context, scope tenant.Scope, doing string, fn func(HotelTx) error) error {
	err := db.InHotel(ctx, scope, doing, func(tx HotelTx) error {
		if err := tx.Exec(`SET LOCAL lock_timeout = '250ms'`).Error; err != nil {
			return err
		}
		return fn(tx)
	})
	if Code(err) == lockNotAvailable {
		return nil
	}
	return err
}

const (
	// maxLockWait is how long a caller waits in a hotel's line that does not move.
	maxLockWait  = 3 * time.Second
	maxLockPause = 200 * time.Millisecond
	// A line has at most maxPerLine callers. Once all lines together have maxInLines, it has at most minPerLine.
	minPerLine, maxPerLine, maxInLines = 16, 256, 2048
)

// LockQueue is where work waits for a lock, in a line for each hotel. It waits by trying again, and so holds no
// connection or turn that another hotel needs. The work must run with a short lock_timeout. The zero value is ready.
type LockQueue struct {
	mu      sync.Mutex
	lines   map[tenant.HotelID]*line
	waiting int
}

// line exists for as long as somebody waits in it.
type line struct {
	waiting int
	// turn is full while a caller tries, or pauses after a try.
	turn chan struct{}
	// stuckSince is nil unless the last try met a lock.
	stuckSince atomic.Pointer[time.Time]
}

// Do runs first, unless the hotel is known to be locked. If it is, or first meets a lock, again is
// run until it meets none. When the line is full or does not move, the error is [fault.Unavailable].
func (q *LockQueue) Do(ctx context.Context, hotel tenant.HotelID, first, again func() error) error {
	if !q.isStuck(hotel) {
		if err := first(); !MetLock(err) {
			return err
		}
	}
	l := q.join(hotel)
	if l == nil {
		return Unavailable(fmt.Errorf("too many wait for a lock in hotel %s", hotel))
	}
	defer q.leave(hotel, l)
	for came := time.Now(); ctx.Err() == nil; {
		select {
		case l.turn <- struct{}{}:
			if err := l.takeTurn(came, again); !MetLock(err) {
				return err
			}
		case <-ctx.Done():
		}
	}
	return Unavailable(errStillLocked)
}

var errStillLocked = errors.New("another transaction holds a lock on the hotel's rows")

func (l *line) takeTurn(came time.Time, try func() error) error {
	defer func() { <-l.turn }()
	if since := l.stuckSince.Load(); since != nil && min(time.Since(*since), time.Since(came)) > maxLockWait {
		return Unavailable(errStillLocked)
	}
	err := try()
	if !MetLock(err) {
		l.stuckSince.Store(nil)
		return err
	}
	l.stuckSince.CompareAndSwap(nil, new(time.Now()))
	time.Sleep(min(time.Millisecond+time.Since(*l.stuckSince.Load())/2, maxLockPause))
	return err
}

func (q *LockQueue) isStuck(hotel tenant.HotelID) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := q.lines[hotel]
	return l != nil && l.stuckSince.Load() != nil
}

// join returns nil when there is no room.
func (q *LockQueue) join(hotel tenant.HotelID) *line {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lines == nil {
		q.lines = map[tenant.HotelID]*line{}
	}
	l := q.lines[hotel]
	if l == nil {
		l = &line{turn: make(chan struct{}, 1)}
		q.lines[hotel] = l
	}
	if l.waiting >= maxPerLine || l.waiting >= minPerLine && q.waiting >= maxInLines {
		return nil
	}
	l.waiting++
	q.waiting++
	return l
}

func (q *LockQueue) leave(hotel tenant.HotelID, l *line) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting--
	if l.waiting--; l.waiting == 0 {
		delete(q.lines, hotel)
	}
}
