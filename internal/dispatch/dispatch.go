// Package dispatch does what intake leaves undone. The enquiry row is the outbox:
// a row is claimed, screened, indexed and announced in one transaction, so
// recovery after a crash is the ordinary path.
package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

const (
	largestBatch = 200
	// sweepInterval finds what other processes stored, or left behind.
	sweepInterval = 500 * time.Millisecond
	// breather lets a busy intake fill the next batch.
	breather     = 25 * time.Millisecond
	batchTimeout = 30 * time.Second
	// quarantine is how long a row that fails on its own is passed over.
	quarantine = time.Minute
)

// Step works on locked enquiries of many hotels, in a transaction across hotels.
// An enquiry that is released from spam comes round again, so a step must be repeatable.
type Step func(tx *gorm.DB, batch []enquiry.Enquiry) error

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
	// failed holds when each quarantined row may be tried again.
	failed map[enquiry.ID]time.Time
}

// New returns a dispatcher with a connection of its own.
func New(db *postgres.DB, log *slog.Logger, now func() time.Time) *Dispatcher {
	return &Dispatcher{lane: db.Lane(1, 0), log: log, now: now, woken: make(chan struct{}, 1), failed: map[enquiry.ID]time.Time{}}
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

// Run dispatches until ctx ends. Any number of processes may run it at once.
func (d *Dispatcher) Run(ctx context.Context) error {
	failing := false
	for {
		err := d.Drain(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			d.log.ErrorContext(ctx, "dispatch is waiting for the database", "error", err)
		}
		failing = err != nil

		time.Sleep(breather)
		select {
		case <-ctx.Done():
			return nil
		case <-d.woken:
		case <-time.After(sweepInterval):
		}
	}
}

// Drain dispatches until nothing is waiting. Only one goroutine may call it at a time.
func (d *Dispatcher) Drain(ctx context.Context) error {
	for {
		maps.DeleteFunc(d.failed, func(_ enquiry.ID, until time.Time) bool { return d.now().After(until) })
		claimed, err := d.dispatch(ctx, "id <> ALL(?)", slices.AppendSeq([]enquiry.ID{}, maps.Keys(d.failed)))
		if err != nil && len(claimed) > 0 && !fault.Is(err, fault.Unavailable) {
			err = d.oneByOne(ctx, claimed)
		}
		if err != nil || len(claimed) < largestBatch {
			return err
		}
	}
}

// oneByOne keeps a bad row from holding up the others.
func (d *Dispatcher) oneByOne(ctx context.Context, ids []enquiry.ID) error {
	for _, id := range ids {
		_, err := d.dispatch(ctx, "id = ANY(?)", []enquiry.ID{id})
		if fault.Is(err, fault.Unavailable) {
			return err
		}
		if err != nil {
			d.failed[id] = d.now().Add(quarantine)
			d.log.ErrorContext(ctx, "cannot dispatch an enquiry; trying again in a minute", "enquiry", id, "error", err)
		}
	}
	return nil
}

// dispatch claims waiting rows whose ids meet the condition, and runs the steps on them.
func (d *Dispatcher) dispatch(ctx context.Context, condition string, ids []enquiry.ID) (claimed []enquiry.ID, err error) {
	ctx, cancel := context.WithTimeout(ctx, batchTimeout)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a step panicked: %v", cause)
		}
	}()

	err = d.lane.AcrossHotels(ctx, func(tx *gorm.DB) error {
		var batch []enquiry.Enquiry
		err := tx.Raw(`SELECT * FROM enquiries WHERE dispatched_at IS NULL AND `+condition+`
			ORDER BY id LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, postgres.Array(ids), largestBatch).Scan(&batch).Error
		for _, e := range batch {
			claimed = append(claimed, e.ID)
		}
		if err != nil || len(batch) == 0 {
			return err
		}
		return d.process(tx, batch)
	})
	return claimed, err
}

func (d *Dispatcher) process(tx *gorm.DB, batch []enquiry.Enquiry) error {
	unjudged, judged := partition(batch, func(e enquiry.Enquiry) bool { return e.OwedAlert() && e.ReleasedAt == nil })
	if err := run(tx, unjudged, d.Screen); err != nil {
		return err
	}
	batch = append(unjudged, judged...)
	if err := enquiry.MarkDispatched(tx, batch, d.now()); err != nil {
		return err
	}
	if err := run(tx, batch, d.Index...); err != nil {
		return err
	}
	_, genuine := partition(batch, func(e enquiry.Enquiry) bool { return e.Spam })
	return run(tx, genuine, d.Announce...)
}

func run(tx *gorm.DB, batch []enquiry.Enquiry, steps ...Step) error {
	for _, step := range steps {
		if step == nil || len(batch) == 0 {
			continue
		}
		if err := step(tx, batch); err != nil {
			return err
		}
	}
	return nil
}

func partition(batch []enquiry.Enquiry, test func(enquiry.Enquiry) bool) (yes, no []enquiry.Enquiry) {
	for _, e := range batch {
		if test(e) {
			yes = append(yes, e)
		} else {
			no = append(no, e)
		}
	}
	return yes, no
}
