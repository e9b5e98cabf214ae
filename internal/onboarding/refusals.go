package onboarding

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// RefusalDays is how long a refused attempt is kept.
	RefusalDays = 14
	// RefusalsPerHotel is how many are kept for one hotel, and for those with none.
	RefusalsPerHotel = 200

	maxBuffered  = 5000
	flushEvery   = time.Second
	flushTimeout = 3 * time.Second
	refusalLines = 20
)

// Refusal is a request to the enquiry API that stored nothing. It holds nothing that a guest typed.
type Refusal struct {
	ID id.Of[Refusal]
	// HotelID is zero when the slug was unknown or the database was away.
	HotelID              tenant.HotelID
	HotelSlug, HotelName string
	At                   time.Time
	Code                 fault.Code
	// Fields names those that were at fault.
	Fields    string
	Origin    string
	Reference string
}

// Refusals keeps refused attempts, off the intake path. It is a help to
// support and no record: in a flood, or when the process is killed, some are lost.
type Refusals struct {
	db  *postgres.DB
	log *slog.Logger
	now func() time.Time

	mutex    sync.Mutex
	buffered []Refusal
	perHotel map[tenant.HotelID]int
}

// NewRefusals returns a keeper that stores nothing until [Refusals.Run].
func NewRefusals(db *postgres.DB, log *slog.Logger, now func() time.Time) *Refusals {
	return &Refusals{db: db, log: log, now: now, perHotel: map[tenant.HotelID]int{}}
}

// Observe is an [enquiry.Observer]. It never waits for the database.
func (r *Refusals) Observe(attempt enquiry.Attempt) {
	if attempt.Code == "" {
		return
	}
	r.buffer(Refusal{
		ID: id.New[Refusal](), HotelID: attempt.HotelID, At: r.now(), Code: attempt.Code, Reference: attempt.Reference,
		Fields: storable(strings.Join(attempt.Fields, ", ")), Origin: storable(attempt.Origin),
	})
}

func storable(text string) string {
	const longest = 255
	return plain.Shorten(plain.Line(text), longest)
}

// buffer gives each hotel a share, so that a flood at one does not hide another's trouble.
func (r *Refusals) buffer(refusals ...Refusal) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, refusal := range refusals {
		if len(r.buffered) < maxBuffered && r.perHotel[refusal.HotelID] < RefusalsPerHotel {
			r.buffered = append(r.buffered, refusal)
			r.perHotel[refusal.HotelID]++
		}
	}
}

func (r *Refusals) take() (batch []Refusal) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	batch, r.buffered = r.buffered, nil
	clear(r.perHotel)
	return batch
}

// Run stores what was observed, every second and once more when ctx ends.
func (r *Refusals) Run(ctx context.Context) error {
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
func (r *Refusals) Flush(ctx context.Context) error {
	batch := r.take()
	if len(batch) == 0 {
		return nil
	}
	err := r.db.AcrossHotels(ctx, func(tx *gorm.DB) error { return storeRefusals(tx, batch) })
	if err != nil {
		r.buffer(slices.Concat(batch, r.take())...)
	}
	return err
}

func storeRefusals(tx *gorm.DB, batch []Refusal) error {
	hotels := postgres.Column(batch, func(r Refusal) tenant.HotelID { return r.HotelID })
	// Processes take turns, or two that prune the same hotels could deadlock.
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('refused attempts'))`).Error; err != nil {
		return err
	}
	err := tx.Exec(`
		INSERT INTO refused_attempts (id, hotel_id, at, code, fields, origin, reference)
		SELECT r.id, h.id, at, code, fields, origin, reference
		FROM unnest(?::uuid[], ?::uuid[], ?::timestamptz[], ?::text[], ?::text[], ?::text[], ?::text[])
			AS r (id, hotel_id, at, code, fields, origin, reference)
		LEFT JOIN hotels h ON h.id = r.hotel_id
		ON CONFLICT DO NOTHING`,
		postgres.Column(batch, func(r Refusal) id.Of[Refusal] { return r.ID }), hotels,
		postgres.Column(batch, func(r Refusal) time.Time { return r.At }),
		postgres.Column(batch, func(r Refusal) string { return string(r.Code) }),
		postgres.Column(batch, func(r Refusal) string { return r.Fields }),
		postgres.Column(batch, func(r Refusal) string { return r.Origin }),
		postgres.Column(batch, func(r Refusal) string { return r.Reference })).Error
	if err != nil {
		return err
	}
	return tx.Exec(`
		DELETE FROM refused_attempts WHERE id = ANY(ARRAY(
			SELECT id FROM (
				SELECT id, row_number() OVER (PARTITION BY hotel_id ORDER BY id DESC) AS place
				FROM refused_attempts WHERE hotel_id = ANY(?::uuid[]) OR hotel_id IS NULL
			) AS ranked WHERE place > ?))`, hotels, RefusalsPerHotel).Error
}

// Sweep deletes what is too old. No list depends on it, since each checks the age itself.
func (r *Refusals) Sweep(ctx context.Context) error {
	return r.db.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Exec(`DELETE FROM refused_attempts WHERE at < ?`, r.oldest()).Error
	})
}

func (r *Refusals) oldest() time.Time { return r.now().AddDate(0, 0, -RefusalDays) }

// OfHotel returns all that are kept of the scope's hotel, the newest first.
func (r *Refusals) OfHotel(ctx context.Context, scope tenant.Scope) ([]Refusal, error) {
	return r.list(ctx, RefusalsPerHotel, "r.hotel_id = ?", scope.Hotel)
}

// Latest returns the newest of any hotel, or of none.
func (r *Refusals) Latest(ctx context.Context) ([]Refusal, error) {
	return r.list(ctx, refusalLines, "true")
}

// Find returns the newest that have the typed reference, or else came from that site or hotel's slug.
func (r *Refusals) Find(ctx context.Context, typed string) ([]Refusal, error) {
	reference, isReference := enquiry.ParseReference(typed)
	typed = strings.ToLower(strings.TrimSpace(typed))
	return r.list(ctx, refusalLines, "(? AND r.reference = ? OR h.slug = ? OR ? AND strpos(lower(r.origin), ?) > 0)",
		isReference, reference, typed, strings.Contains(typed, "."), typed)
}

func (r *Refusals) list(ctx context.Context, limit int, condition string, values ...any) (found []Refusal, err error) {
	err = r.db.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Table("refused_attempts r").Select("r.*, h.slug AS hotel_slug, h.name AS hotel_name").
			Joins("LEFT JOIN hotels h ON h.id = r.hotel_id").Where(condition, values...).Where("r.at >= ?", r.oldest()).
			Order("r.id DESC").Limit(limit).Scan(&found).Error
	})
	return found, err
}
