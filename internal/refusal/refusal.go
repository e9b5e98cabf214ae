// Package refusal remembers the requests to the enquiry API that stored nothing, so that owners and support can see why.
package refusal

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// Days is how long a refused attempt is kept.
	Days = 14
	// MaxPerHotel is how many are kept for one hotel, and for those with none.
	MaxPerHotel = 200

	maxBuffered  = 5000
	flushEvery   = time.Second
	flushTimeout = 3 * time.Second
	maxListed    = 20
)

// Refusal is a request to the enquiry API that stored nothing. It holds nothing that a guest typed.
type Refusal struct {
	ID id.Of[Refusal]
	// HotelID is zero when the slug was unknown or the database was away.
	HotelID              tenant.HotelID
	HotelSlug, HotelName string
	// TriedSlug is the slug that the request named, when there is no HotelID.
	TriedSlug string
	// Form is the slug of the form that it was sent to.
	Form string
	At   time.Time
	Code fault.Code
	// Fields names those that were at fault.
	Fields string
	// Reasons has the ids of the messages for those fields, parted by spaces.
	Reasons   string
	Origin    string
	Reference string
}

// Log keeps refused attempts, off the intake path. It is a help to
// support and no record: in a flood, or when the process is killed, some are lost.
type Log struct {
	db  *postgres.DB
	log *slog.Logger
	now func() time.Time

	mutex    sync.Mutex
	buffered []Refusal
	perHotel map[tenant.HotelID]int
}

// NewLog returns a log that stores nothing until [Log.Run].
func NewLog(db *postgres.DB, log *slog.Logger, now func() time.Time) *Log {
	return &Log{db: db, log: log, now: now, perHotel: map[tenant.HotelID]int{}}
}

// Observe is an [enquiry.Observer]. It never waits for the database.
func (r *Log) Observe(attempt enquiry.Attempt) {
	if attempt.Code == "" {
		return
	}
	refusal := Refusal{
		ID: id.New[Refusal](), HotelID: attempt.HotelID, Form: attempt.Form, At: r.now(), Code: attempt.Code, Reference: attempt.Reference,
		Fields: storable(strings.Join(attempt.Fields, ", ")), Reasons: strings.Join(attempt.Reasons, " "), Origin: storable(attempt.Origin),
	}
	if attempt.HotelID.IsZero() {
		refusal.TriedSlug = storable(attempt.Slug)
	}
	r.buffer(refusal)
}

func storable(text string) string {
	const maxLength = 255
	return plain.Shorten(plain.Line(text), maxLength)
}

// buffer gives each hotel a share, so that a flood at one does not hide another's trouble.
func (r *Log) buffer(refusals ...Refusal) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, refusal := range refusals {
		if len(r.buffered) < maxBuffered && r.perHotel[refusal.HotelID] < MaxPerHotel {
			r.buffered = append(r.buffered, refusal)
			r.perHotel[refusal.HotelID]++
		}
	}
}

func (r *Log) take() (batch []Refusal) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	batch, r.buffered = r.buffered, nil
	clear(r.perHotel)
	return batch
}

// Run stores what was observed, every second and once more when ctx ends.
func (r *Log) Run(ctx context.Context) error {
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
		flush, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
		if err := r.Flush(flush); err != nil {
			r.log.DebugContext(ctx, "refused attempts wait for the database", "error", err)
		}
		cancel()
	}
	return nil
}

// Flush stores what was observed. What it cannot store waits for the next
// time, so the attempts that an outage refused are on record after it.
func (r *Log) Flush(ctx context.Context) error {
	batch := r.take()
	if len(batch) == 0 {
		return nil
	}
	var later []Refusal
	err := r.db.AcrossHotels(ctx, "store refusals", func(tx postgres.UnscopedTx) (err error) {
		var free []Refusal
		if free, later, err = apartFromLocked(tx, batch); err != nil {
			return err
		}
		return store(tx, free)
	})
	if err != nil {
		later = batch
	}
	r.buffer(slices.Concat(later, r.take())...)
	return err
}

// apartFromLocked keeps a hotel that is locked, and so has refusals, from holding up the others'.
func apartFromLocked(tx postgres.UnscopedTx, batch []Refusal) (free, ofLocked []Refusal, err error) {
	var locked []tenant.HotelID
	err = tx.Raw(`SELECT id FROM hotels h WHERE id = ANY(?::uuid[]) AND NOT `+postgres.HotelNotLocked("h.id"),
		postgres.Column(batch, func(r Refusal) tenant.HotelID { return r.HotelID })).Scan(&locked).Error
	for _, refusal := range batch {
		if slices.Contains(locked, refusal.HotelID) {
			ofLocked = append(ofLocked, refusal)
		} else {
			free = append(free, refusal)
		}
	}
	return free, ofLocked, err
}

func store(tx postgres.UnscopedTx, batch []Refusal) error {
	hotels := postgres.Column(batch, func(r Refusal) tenant.HotelID { return r.HotelID })
	// Processes take turns, or two that prune the same hotels could deadlock.
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('refused attempts'))`).Error; err != nil {
		return err
	}
	err := tx.Exec(`
		INSERT INTO refused_attempts (id, hotel_id, at, code, fields, reasons, origin, reference, tried_slug, form)
		SELECT r.id, h.id, at, code, fields, reasons, origin, reference, tried_slug, form
		FROM unnest(?::uuid[], ?::uuid[], ?::timestamptz[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[])
			AS r (id, hotel_id, at, code, fields, reasons, origin, reference, tried_slug, form)
		LEFT JOIN hotels h ON h.id = r.hotel_id
		ON CONFLICT DO NOTHING`,
		postgres.Column(batch, func(r Refusal) id.Of[Refusal] { return r.ID }), hotels,
		postgres.Column(batch, func(r Refusal) time.Time { return r.At }),
		postgres.Column(batch, func(r Refusal) string { return string(r.Code) }),
		postgres.Column(batch, func(r Refusal) string { return r.Fields }),
		postgres.Column(batch, func(r Refusal) string { return r.Reasons }),
		postgres.Column(batch, func(r Refusal) string { return r.Origin }),
		postgres.Column(batch, func(r Refusal) string { return r.Reference }),
		postgres.Column(batch, func(r Refusal) string { return r.TriedSlug }),
		postgres.Column(batch, func(r Refusal) string { return r.Form })).Error
	if err != nil {
		return err
	}
	return tx.Exec(`
		DELETE FROM refused_attempts WHERE id = ANY(ARRAY(
			SELECT id FROM (
				SELECT id, row_number() OVER (PARTITION BY hotel_id ORDER BY id DESC) AS place
				FROM refused_attempts WHERE hotel_id = ANY(?::uuid[]) OR hotel_id IS NULL
			) AS ranked WHERE place > ?))`, hotels, MaxPerHotel).Error
}

// Sweep deletes what is too old. No list depends on it, since each checks the age itself.
func (r *Log) Sweep(ctx context.Context) error {
	return r.db.StatementAcrossHotels(ctx, "sweep refusals", func(tx postgres.UnscopedTx) error {
		return tx.Exec(`DELETE FROM refused_attempts WHERE id IN (SELECT id FROM refused_attempts WHERE at < ? FOR UPDATE SKIP LOCKED)`, r.cutoff()).Error
	})
}

func (r *Log) cutoff() time.Time { return r.now().AddDate(0, 0, -Days) }
