package enquiry

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// minBatchTime is what a batch gets when the request that writes it is nearly out of its own time.
const minBatchTime = time.Second

// Committer lets concurrent requests share one INSERT and its commit. That statement waits for no
// lock. A row that meets one waits in its hotel's line, and is tried alone, on another connection.
type Committer struct {
	lane, apart *postgres.DB
	stored      func(n int)
	batches     *postgres.Batcher[*Enquiry]
	locked      postgres.LockQueue
	files       *FileStore
}

// pending is an enquiry whose request waits for its commit.
type pending = postgres.Pending[*Enquiry]

// NewCommitter returns a committer that tells stored how many enquiries each commit held.
func NewCommitter(db *postgres.DB, files *FileStore, stored func(n int)) *Committer {
	// The lane's second connection answers Ready.
	const waiting, noLockWait = 2048, "SET lock_timeout = '2ms'"
	c := &Committer{lane: db.Lane(2, waiting, noLockWait), apart: db.Lane(1, waiting, noLockWait), stored: stored, files: files}
	c.batches = postgres.NewBatcher(c.write)
	return c
}

// Close releases the connections.
func (c *Committer) Close() { _, _ = c.lane.Close(), c.apart.Close() }

// Ready reports whether an enquiry could get its receipt now. An empty batch shows that
// it could be inserted, but writes nothing, and so waits for no replica.
func (c *Committer) Ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, databaseTimeout)
	defer cancel()
	insertNothing := func() error {
		_, err := insertBatch(ctx, c.lane, nil)
		return err
	}
	if err := c.locked.Do(ctx, tenant.HotelID{}, insertNothing, insertNothing); err != nil {
		return err
	}
	return c.lane.CanCommit(ctx)
}

// commit returns nil once e is durable, and [fault.KeyReused] when its key is
// taken. After any other error e may yet be stored, and a retry finds out.
func (c *Committer) commit(ctx context.Context, e *Enquiry, s *Submission) error {
	if len(e.Files) == 0 {
		return c.locked.Do(ctx, e.HotelID, func() error { return c.batches.Do(ctx, e) }, func() error { return c.writeAlone(ctx, e) })
	}
	err := c.files.insert(ctx, e, s.files)
	if err == nil {
		c.stored(1)
	}
	return unlessHotelIsGone(err)
}

// confirm returns nil once a stored enquiry is durable. Every receipt that does not follow
// from commit needs it. Of an erased enquiry, only the key may be known.
func confirm(ctx context.Context, db *postgres.DB, e Enquiry) error {
	return db.Confirm(ctx, `SELECT FROM enquiries WHERE hotel_id = $1 AND submission_key = $2 AND (id = $3 OR status = $4)`,
		e.HotelID.UUID, e.SubmissionKey.UUID, e.ID.UUID, string(Erased))
}

func (c *Committer) write(ctx context.Context, batch []*pending) {
	if deadline, _ := ctx.Deadline(); time.Until(deadline) < minBatchTime {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), minBatchTime)
		defer cancel()
	}
	// Every process locks keys in the same order, or two would wait for each other.
	slices.SortStableFunc(batch, func(a, b *pending) int {
		return cmp.Or(
			bytes.Compare(a.Item.HotelID.UUID[:], b.Item.HotelID.UUID[:]),
			bytes.Compare(a.Item.SubmissionKey.UUID[:], b.Item.SubmissionKey.UUID[:]))
	})
	enquiries := make([]*Enquiry, len(batch))
	for i, p := range batch {
		enquiries[i] = p.Item
	}
	inserted, err := insertBatch(ctx, c.lane, enquiries)

	// Halving finds the hotel that is locked, or the row that is bad, in a few tries.
	ofSeveralHotels := enquiries[0].HotelID != enquiries[len(batch)-1].HotelID
	if postgres.MetLock(err) && ofSeveralHotels || err != nil && !fault.Is(err, fault.Unavailable) && len(batch) > 1 {
		c.write(ctx, batch[:len(batch)/2])
		c.write(ctx, batch[len(batch)/2:])
		return
	}
	for _, p := range batch {
		p.Finish(outcome(inserted[p.Item.ID], err))
	}
	if len(inserted) > 0 {
		c.stored(len(inserted))
	}
}

func (c *Committer) writeAlone(ctx context.Context, e *Enquiry) error {
	inserted, err := insertBatch(ctx, c.apart, []*Enquiry{e})
	if inserted[e.ID] {
		c.stored(1)
	}
	return outcome(inserted[e.ID], err)
}

// outcome is what a statement's result means for one of its rows.
func outcome(inserted bool, err error) error {
	if err == nil && !inserted {
		return keyTaken()
	}
	return unlessHotelIsGone(err)
}

// unlessHotelIsGone returns err, or the refusal for a hotel that was deleted within the last second.
func unlessHotelIsGone(err error) error {
	if postgres.Code(err) == postgres.ForeignKeyViolation {
		return fault.New(fault.UnknownHotel, "intake.unknown_hotel")
	}
	return err
}

func insertBatch(ctx context.Context, lane *postgres.DB, batch []*Enquiry) (inserted map[ID]bool, err error) {
	err = lane.StatementAcrossHotels(ctx, "store enquiries", func(tx postgres.UnscopedTx) error {
		inserted, err = insertAll(tx, batch)
		return err
	})
	return inserted, err
}
