package enquiry

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

const (
	largestBatch = 256
	longestQueue = 2048
)

// Committer lets concurrent requests share one INSERT and its commit. There is no
// timer and no goroutine: requests take turns, and each writes all that arrived during
// the turn before, so a lone request pays nothing for the sharing.
type Committer struct {
	lane   *postgres.DB
	stored func(n int)
	// turn is full while a request is writing.
	turn chan struct{}

	mu    sync.Mutex
	queue []*pending
}

// pending is an enquiry whose request waits for its commit.
type pending struct {
	ctx     context.Context
	enquiry *Enquiry
	done    chan error
}

// NewCommitter returns a committer that tells stored how many enquiries each commit held.
func NewCommitter(db *postgres.DB, stored func(n int)) *Committer {
	// The second connection answers Ready. The timeout keeps a row that waits for
	// somebody's long transaction, such as a hotel's deletion, from stalling its batch.
	lane := db.Lane(2, longestQueue, "SET lock_timeout = '1s'")
	return &Committer{lane: lane, stored: stored, turn: make(chan struct{}, 1)}
}

// Close releases the connections.
func (c *Committer) Close() { _ = c.lane.Close() }

// Ready reports whether an enquiry could be stored now, by inserting an empty batch.
func (c *Committer) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := c.insert(ctx, nil)
	return err
}

// commit returns nil once e is durable, and [fault.KeyReused] when its key is
// taken. After any other error e may yet be stored, and a retry finds out.
func (c *Committer) commit(ctx context.Context, e *Enquiry) error {
	p := &pending{ctx: ctx, enquiry: e, done: make(chan error, 1)}
	if !c.enqueue(p) {
		return postgres.Unavailable(errors.New("the queue of enquiries to commit is full"))
	}
	for len(p.done) == 0 {
		select {
		case c.turn <- struct{}{}:
			c.takeTurn(p)
		case err := <-p.done:
			return err
		case <-ctx.Done():
			c.leave(p)
			return postgres.Unavailable(ctx.Err())
		}
	}
	return <-p.done
}

func (c *Committer) enqueue(p *pending) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) == longestQueue {
		return false
	}
	c.queue = append(c.queue, p)
	return true
}

// leave takes out an enquiry whose guest is told to retry, unless it is being written.
func (c *Committer) leave(p *pending) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.queue = slices.DeleteFunc(c.queue, func(queued *pending) bool { return queued == p })
}

// takeTurn writes the head of the queue, unless the last writer has seen to the caller's own enquiry.
func (c *Committer) takeTurn(own *pending) {
	defer func() { <-c.turn }()
	if len(own.done) > 0 {
		return
	}
	c.mu.Lock()
	batch := slices.Clone(c.queue[:min(len(c.queue), largestBatch)])
	c.queue = slices.Delete(c.queue, 0, len(batch))
	c.mu.Unlock()
	c.write(own.ctx, batch)
}

func (c *Committer) write(ctx context.Context, batch []*pending) {
	// Every process locks keys in the same order, or two would deadlock.
	slices.SortStableFunc(batch, func(a, b *pending) int {
		return cmp.Or(
			bytes.Compare(a.enquiry.HotelID.UUID[:], b.enquiry.HotelID.UUID[:]),
			bytes.Compare(a.enquiry.SubmissionKey.UUID[:], b.enquiry.SubmissionKey.UUID[:]))
	})
	inserted, err := c.insert(ctx, batch)

	oneRowMayBeToBlame := !fault.Is(err, fault.Unavailable) || postgres.Code(err) == postgres.LockNotAvailable
	if err != nil && len(batch) > 1 && oneRowMayBeToBlame {
		for i := range batch {
			c.write(ctx, batch[i:i+1])
		}
		return
	}
	if postgres.Code(err) == postgres.ForeignKeyViolation {
		err = fault.New(fault.UnknownHotel, "intake.unknown_hotel") // deleted within the last second
	}
	for _, p := range batch {
		if err == nil && !inserted[p.enquiry.ID] {
			p.done <- keyTaken()
		} else {
			p.done <- err
		}
	}
	if len(inserted) > 0 {
		c.stored(len(inserted))
	}
}

func (c *Committer) insert(ctx context.Context, batch []*pending) (inserted map[ID]bool, err error) {
	enquiries := make([]*Enquiry, len(batch))
	for i, p := range batch {
		enquiries[i] = p.enquiry
	}
	err = c.lane.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		inserted, err = insertAll(tx, enquiries)
		return err
	})
	return inserted, err
}
