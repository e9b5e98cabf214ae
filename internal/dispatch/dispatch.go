// Package dispatch does what intake leaves undone. The enquiry row is the outbox:
// a row is claimed, screened, indexed and announced in one transaction, so
// recovery after a crash is the ordinary path.
package dispatch

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	maxBatch = 200
	// maxBatchBytes bounds the memory that a batch takes, and how long other hotels wait for it, by the bytes of its text.
	maxBatchBytes = 512 << 10
	// crowd is the mean size of shared commits that shows guests queueing for intake.
	crowd = 16
	// sweepInterval finds what other processes stored, or left behind.
	sweepInterval = 500 * time.Millisecond
	// batchPause lets a busy intake fill the next batch.
	batchPause   = 25 * time.Millisecond
	batchTimeout = 30 * time.Second
	// quarantine is how long a row that fails on its own is passed over.
	quarantine = time.Minute
	// lockedPause is how long a hotel is passed over when a step has waited a second for one of its rows.
	lockedPause = 10 * time.Second
)

// Dispatcher runs its steps on every stored enquiry. Set them before [Dispatcher.Run].
type Dispatcher struct {
	// Screen sees guests' enquiries that no person has judged, and sets Spam and
	// SpamReasons in the batch. Dispatch stores them.
	Screen Step
	// Index steps see every enquiry, held or not.
	Index []Step
	// Announce steps see those that are not held.
	Announce []Step

	lane  *postgres.DB
	log   *slog.Logger
	now   func() time.Time
	woken chan struct{}
	// commits and stored count what intake has done since the last rest.
	commits, stored atomic.Int64
	// after is the hotel at which the last batch was full, or zero.
	after tenant.HotelID
	// failed holds when each quarantined row may be tried again.
	failed map[enquiry.ID]time.Time
	// locked holds the same for hotels.
	locked map[tenant.HotelID]time.Time
}

// New returns a dispatcher with a connection of its own.
func New(db *postgres.DB, log *slog.Logger, now func() time.Time) *Dispatcher {
	return &Dispatcher{
		lane: db.Lane(1, 0, "SET lock_timeout = '1s'"), log: log, now: now, woken: make(chan struct{}, 1),
		failed: map[enquiry.ID]time.Time{}, locked: map[tenant.HotelID]time.Time{},
	}
}

// Close releases the connection.
func (d *Dispatcher) Close() { _ = d.lane.Close() }

// Wake says that there is work. It never blocks.
func (d *Dispatcher) Wake() {
	select {
	case d.woken <- struct{}{}:
	default:
	}
}

// Stored is [Dispatcher.Wake] for intake, which says how many enquiries shared a commit.
func (d *Dispatcher) Stored(n int) {
	d.commits.Add(1)
	d.stored.Add(int64(n))
	d.Wake()
}

// crowded reports whether guests have been queueing since it was last asked. One large commit, as after a hiccup, does not show that.
func (d *Dispatcher) crowded() bool {
	commits, stored := d.commits.Swap(0), d.stored.Swap(0)
	return commits > 1 && stored >= crowd*commits
}

// Run dispatches until ctx ends. Any number of processes may run it at once.
func (d *Dispatcher) Run(ctx context.Context) error {
	for failing := false; ctx.Err() == nil; {
		more, err := d.round(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			d.log.ErrorContext(ctx, "dispatch is waiting for the database", "error", err)
		}
		failing = err != nil
		d.rest(ctx, more && !failing)
	}
	return nil
}

// rest waits for the next round. A backlog is worked off at full speed, except while
// guests are queueing for intake: storing a message comes before announcing it.
func (d *Dispatcher) rest(ctx context.Context, more bool) {
	pause := batchPause
	switch crowded := d.crowded(); {
	case more && crowded:
		pause = sweepInterval
		d.Wake()
	case more:
		return
	}
	time.Sleep(pause)
	select {
	case <-ctx.Done():
	case <-d.woken:
	case <-time.After(sweepInterval):
	}
}

// Drain dispatches until nothing is waiting. It is for when [Dispatcher.Run] is not running.
func (d *Dispatcher) Drain(ctx context.Context) error {
	for {
		if more, err := d.round(ctx); err != nil || !more {
			return err
		}
	}
}

// round dispatches one batch, and reports whether more may be waiting. After a
// full one it goes on with the next hotel, so that one hotel's flood delays no other.
func (d *Dispatcher) round(ctx context.Context) (more bool, err error) {
	maps.DeleteFunc(d.failed, func(_ enquiry.ID, until time.Time) bool { return d.now().After(until) })
	maps.DeleteFunc(d.locked, func(_ tenant.HotelID, until time.Time) bool { return d.now().After(until) })
	quarantined := postgres.Array(slices.AppendSeq([]enquiry.ID{}, maps.Keys(d.failed)))
	batch, full, err := d.dispatch(ctx, gorm.Expr("hotel_id > ? AND id <> ALL(?)", d.after, quarantined))
	if len(batch) > 0 && blamesARow(err) {
		err = d.oneByOne(ctx, batch)
	}
	more, d.after = full || !d.after.IsZero(), tenant.HotelID{}
	if full {
		d.after = batch[len(batch)-1].HotelID
	}
	return more, err
}

// blamesARow tells a failure of the work, or work that takes too long, from a database that is away.
func blamesARow(err error) bool {
	return err != nil && (!fault.Is(err, fault.Unavailable) || errors.Is(err, context.DeadlineExceeded) || postgres.MetLock(err))
}

// oneByOne keeps a bad row from holding up the others.
func (d *Dispatcher) oneByOne(ctx context.Context, batch []enquiry.Enquiry) error {
	for _, e := range batch {
		claimed, _, err := d.dispatch(ctx, gorm.Expr("hotel_id = ? AND id = ?", e.HotelID, e.ID))
		switch {
		case postgres.MetLock(err):
			d.locked[e.HotelID] = d.now().Add(lockedPause)
		case len(claimed) > 0 && blamesARow(err):
			d.failed[e.ID] = d.now().Add(quarantine)
			d.log.ErrorContext(ctx, "cannot dispatch an enquiry; trying again in a minute", "enquiry", e.ID, "error", err)
		case err != nil:
			return err
		}
	}
	return nil
}

// dispatch claims waiting rows that meet the condition, and runs the steps on them.
func (d *Dispatcher) dispatch(ctx context.Context, condition clause.Expr) (batch []enquiry.Enquiry, full bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a step panicked: %v", cause)
		}
	}()

	condition = gorm.Expr("? AND hotel_id <> ALL(?)", condition, postgres.Array(slices.AppendSeq([]tenant.HotelID{}, maps.Keys(d.locked))))
	err = d.lane.AcrossHotels(ctx, "dispatch enquiries", func(tx postgres.UnscopedTx) (err error) {
		if batch, full, err = claim(tx, condition); err != nil || len(batch) == 0 {
			return err
		}
		return d.process(tx, batch)
	})
	return batch, full, err
}

// claim locks waiting rows, and reads as many as make a full batch by number or by weight. It passes over a hotel that is locked or deleted.
// Answers that are stored compressed are weighed by a high guess, since reading them all for each batch would slow it.
func claim(tx postgres.UnscopedTx, condition clause.Expr) (batch []enquiry.Enquiry, full bool, err error) {
	var rows []struct {
		enquiry.Enquiry
		Weight int
	}
	err = tx.Raw(`
		SELECT `+enquiry.Columns("weighed")+`, weight FROM (
			SELECT *, sum(own_weight) OVER (ORDER BY hotel_id, id) AS weight
			FROM (
				SELECT *, octet_length(message) + coalesce(pg_column_size(answers), 0)
					* CASE WHEN pg_column_compression(answers) IS NULL THEN 1 ELSE 30 END AS own_weight
				FROM enquiries WHERE dispatched_at IS NULL AND ?
					AND `+hotel.IsNotDeleted("hotel_id")+` AND `+postgres.HotelNotLocked("enquiries.hotel_id")+`
				ORDER BY hotel_id, id LIMIT ? FOR NO KEY UPDATE SKIP LOCKED
			) AS locked
		) AS weighed
		WHERE weight - own_weight < ? ORDER BY hotel_id, id`, condition, maxBatch, maxBatchBytes).Find(&rows).Error
	for _, row := range rows {
		batch, full = append(batch, row.Enquiry), row.Weight >= maxBatchBytes
	}
	return batch, full || len(batch) == maxBatch, err
}
