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
	// With two writers, one gathers a batch while the other waits for the disk.
	writers      = 2
	largestBatch = 256
	longestQueue = 2048
)

// Committer lets concurrent requests share one INSERT and its commit. There is
// no timer: a batch is whatever arrived while the last one was being written.
type Committer struct {
	lane    *postgres.DB
	queue   chan *pending
	stored  func()
	stop    context.CancelFunc
	writing sync.WaitGroup
}

// pending is an enquiry whose request waits for its commit.
type pending struct {
	ctx     context.Context
	enquiry *Enquiry
	done    chan error
}

// NewCommitter starts the writers, which call stored after each commit.
func NewCommitter(db *postgres.DB, stored func()) *Committer {
	ctx, stop := context.WithCancel(context.Background())
	// The one spare connection answers Ready.
	c := &Committer{lane: db.Lane(writers+1, longestQueue), queue: make(chan *pending, longestQueue), stored: stored, stop: stop}
	for range writers {
		c.writing.Go(func() { c.run(ctx) })
	}
	return c
}

// Close stops the writers. Call it once no request is left.
func (c *Committer) Close() {
	c.stop()
	c.writing.Wait()
	_ = c.lane.Close()
}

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
	select {
	case c.queue <- p:
	default:
		return postgres.Unavailable(errors.New("the queue of enquiries to commit is full"))
	}
	select {
	case err := <-p.done:
		return err
	case <-ctx.Done():
		return postgres.Unavailable(ctx.Err())
	}
}

func (c *Committer) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case p := <-c.queue:
			if batch := c.gather(p); len(batch) > 0 {
				c.write(ctx, batch)
			}
		}
	}
}

// gather takes what is waiting, less what has been told to retry already.
func (c *Committer) gather(first *pending) []*pending {
	batch := []*pending{first}
	for more := true; more && len(batch) < largestBatch; {
		select {
		case p := <-c.queue:
			batch = append(batch, p)
		default:
			more = false
		}
	}
	return slices.DeleteFunc(batch, func(p *pending) bool { return p.ctx.Err() != nil })
}

func (c *Committer) write(ctx context.Context, batch []*pending) {
	// Every writer of every process locks keys in the same order, or two would deadlock.
	slices.SortStableFunc(batch, func(a, b *pending) int {
		return cmp.Or(
			bytes.Compare(a.enquiry.HotelID.UUID[:], b.enquiry.HotelID.UUID[:]),
			bytes.Compare(a.enquiry.SubmissionKey.UUID[:], b.enquiry.SubmissionKey.UUID[:]))
	})
	timely, cancel := context.WithTimeout(ctx, patience)
	inserted, err := c.insert(timely, batch)
	cancel()

	if err != nil && len(batch) > 1 && !fault.Is(err, fault.Unavailable) {
		// One bad row must not fail its neighbours.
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
		c.stored()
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
