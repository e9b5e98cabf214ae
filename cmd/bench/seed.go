package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"log"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/duplicate"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/testkit/guests"
)

const (
	largeHotel    = "large-0"
	exportedHotel = "exported-0"
	// rareWord is in one message, the large hotel's oldest. commonWord is in about one of nine.
	rareWord, commonWord = "harpsichord", "breakfast"
	seedBatch            = 2000
)

const copyHotels = `
	WITH pattern AS (SELECT * FROM hotels WHERE slug = $1),
	added AS (
		INSERT INTO hotels
		SELECT copy.* FROM pattern, generate_series(0, $3 - 1) AS n, concat($2::text, '-', n) AS new_slug,
			jsonb_populate_record(pattern.*::hotels, jsonb_build_object('id', gen_random_uuid(), 'slug', new_slug,
				'name', 'Hotel ' || new_slug, 'alert_emails', ARRAY['desk@' || new_slug || '.example'])) AS copy
		RETURNING id
	)
	INSERT INTO form_versions (hotel_id, version, definition)
	SELECT added.id, version, definition FROM added, pattern JOIN form_versions ON hotel_id = pattern.id
	RETURNING hotel_id`

// addHotels adds PREFIX-0, PREFIX-1 and so on.
func (s *site) addHotels(ctx context.Context, prefix string, count int) ([]uuid.UUID, error) {
	rows, _ := s.db.Query(ctx, copyHotels, emptyHotel, prefix, count) // CollectRows reports the error.
	return pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
}

// past is two years of an installation's life. Of every twenty enquiries, the large hotel has one,
// the exported hotel two, the busy hotels seven, and the many small ones ten.
type past struct {
	enquiries                    int
	large, exported, busy, small []uuid.UUID
	now                          time.Time
	// unindexed leaves out search terms and duplicate keys, which take most of the time.
	unindexed bool
}

func (p past) enquiry(n int) enquiry.Enquiry {
	hotels := p.small
	switch share := n % 20; {
	case share == 0:
		hotels = p.large
	case share <= 2:
		hotels = p.exported
	case share <= 9:
		hotels = p.busy
	}
	guest := guests.Numbered(n)
	e := enquiry.Enquiry{
		HotelID:       tenant.HotelID{UUID: hotels[(n/20*11+n%20)%len(hotels)]},
		SubmissionKey: uuid.NullUUID{UUID: uuid.MustParse(guest.Key), Valid: true},
		Name:          guest.Name, Email: strings.Replace(guest.Email, "guest", "earlier", 1), Phone: guest.Phone, Message: guest.Message,
		Status:     []enquiry.Status{enquiry.New, enquiry.Booked, enquiry.Replied, enquiry.Replied, enquiry.Closed, enquiry.Closed, enquiry.Closed}[n%7],
		ReceivedAt: p.now.Add(-2 * 365 * 24 * time.Hour / time.Duration(p.enquiries) * time.Duration(p.enquiries-n)),
	}
	e.DispatchedAt = new(e.ReceivedAt) // or it would get only the first of its search terms
	e.Arrival = civil.DateOf(e.ReceivedAt.AddDate(0, 0, 7+n%120))
	e.Departure = civil.DateOf(e.ReceivedAt.AddDate(0, 0, 8+n%120+n%9))
	if n == 0 {
		e.Message += " May we bring our " + rareWord + "?"
	}
	// A UUIDv7 begins with its time in milliseconds.
	e.ID.UUID = uuid.New()
	binary.BigEndian.PutUint64(e.ID.UUID[:], uint64(e.ReceivedAt.UnixMilli())<<16|0x7000)
	return e
}

// seed stores dispatched and alerted enquiries by SQL, and indexes them with the product's own steps.
func (s *site) seed(ctx context.Context, hotels, enquiries int) (err error) {
	log.Printf("seeding %d enquiries in %d hotels", enquiries, hotels)
	p := past{enquiries: enquiries, now: time.Now()}
	rows, _ := s.db.Query(ctx, `SELECT id FROM hotels WHERE slug LIKE 'busy-%'`)
	if p.busy, err = pgx.CollectRows(rows, pgx.RowTo[uuid.UUID]); err != nil {
		return err
	}
	if p.large, err = s.addHotels(ctx, "large", 1); err != nil {
		return err
	}
	if p.exported, err = s.addHotels(ctx, "exported", 1); err != nil {
		return err
	}
	if p.small, err = s.addHotels(ctx, "small", max(1, hotels-busyHotels-3)); err != nil {
		return err
	}
	return s.storePast(ctx, p)
}

func (s *site) storePast(ctx context.Context, p past) error {
	// Building the search index once is several times quicker than keeping it up.
	var searchIndex string
	if err := s.db.QueryRow(ctx, `SELECT pg_get_indexdef('enquiry_search_terms'::regclass)`).Scan(&searchIndex); err != nil {
		return err
	}
	if _, err := s.db.Exec(ctx, `DROP INDEX enquiry_search_terms`); err != nil {
		return err
	}
	if err := p.store(ctx, s.DatabaseURL); err != nil {
		return err
	}
	return s.exec(ctx, `SET maintenance_work_mem = '1GB'`, searchIndex, `VACUUM ANALYZE`, `CHECKPOINT`)
}

func (s *site) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := s.db.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}

func (p past) store(ctx context.Context, databaseURL string) error {
	// As a replica, the session skips checking the foreign keys, which are right by construction.
	db, err := postgres.Open(ctx, databaseURL+"&session_replication_role=replica&synchronous_commit=off")
	if err != nil {
		return err
	}
	defer db.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.NumCPU()+1, 8))
	for first := 0; first < p.enquiries && ctx.Err() == nil; first += seedBatch {
		group.Go(func() error {
			batch := make([]enquiry.Enquiry, min(seedBatch, p.enquiries-first))
			for i := range batch {
				batch[i] = p.enquiry(first + i)
			}
			return db.AcrossHotels(ctx, "store past enquiries", func(tx postgres.UnscopedTx) error { return p.storeBatch(tx, batch) })
		})
	}
	return group.Wait()
}

const insertPast = `
	WITH stored AS (
		INSERT INTO enquiries (hotel_id, id, submission_key, name, email, phone, message, arrival, departure, status,
			written_at, received_at, dispatched_at, hotel_alerted_at, fingerprint, adults, language, form_version)
		SELECT past.*, at, at, at, sha256(uuid_send(key)), 2, 'en', 1
		FROM unnest(?::uuid[], ?::uuid[], ?::uuid[], ?::text[], ?::text[], ?::text[], ?::text[], ?::date[], ?::date[], ?::text[], ?::timestamptz[])
			AS past (hotel_id, id, key, name, email, phone, message, arrival, departure, status, at)
		RETURNING hotel_id, id, received_at
	)
	INSERT INTO alerts (hotel_id, id, enquiry_id, recipient, state, job_id, created_at, changed_at)
	SELECT hotel_id, id, id, 'desk@hotel.example', 'accepted', 0, received_at, received_at FROM stored`

func (p past) storeBatch(tx postgres.UnscopedTx, batch []enquiry.Enquiry) error {
	hotels, ids := enquiry.Keys(batch)
	err := tx.Exec(insertPast, hotels, ids,
		column(batch, func(e enquiry.Enquiry) uuid.UUID { return e.SubmissionKey.UUID }),
		column(batch, func(e enquiry.Enquiry) string { return e.Name }),
		column(batch, func(e enquiry.Enquiry) string { return e.Email }),
		column(batch, func(e enquiry.Enquiry) string { return e.Phone }),
		column(batch, func(e enquiry.Enquiry) string { return e.Message }),
		column(batch, func(e enquiry.Enquiry) string { return e.Arrival.String() }),
		column(batch, func(e enquiry.Enquiry) string { return e.Departure.String() }),
		column(batch, func(e enquiry.Enquiry) string { return string(e.Status) }),
		column(batch, func(e enquiry.Enquiry) time.Time { return e.ReceivedAt }),
	).Error
	if err != nil || p.unindexed {
		return err
	}
	if err := inbox.Index(tx, batch); err != nil {
		return err
	}
	// Looking for duplicates takes longer than all the rest, and only the large hotel's pages show them.
	return duplicate.Index(tx, slices.DeleteFunc(batch, func(e enquiry.Enquiry) bool { return e.HotelID.UUID != p.large[0] }))
}

func column[T any](batch []enquiry.Enquiry, of func(enquiry.Enquiry) T) any {
	values := make([]T, len(batch))
	for i, e := range batch {
		values[i] = of(e)
	}
	return postgres.Array(values)
}
