// Package feed is the view that other programs have of a hotel's enquiries:
// which of them they may see, and in what order they changed.
//
// Each change takes a stamp from its hotel's clock, a row that stays locked until
// the commit. Stamps therefore become visible in order, and a reader who has seen
// one can never be passed by an earlier one. A stamp is also never behind the real
// time, so a cursor stays good even after an older backup has been restored.
package feed

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// MayLeave reports whether an enquiry may go to another program: it is screened and not held.
func MayLeave(e enquiry.Enquiry) bool { return e.DispatchedAt != nil && !e.Spam }

// Leaving starts a query, inside a hotel, for the enquiries that [MayLeave].
func Leaving(tx *gorm.DB) *gorm.DB {
	return tx.Table("enquiries").Where("enquiries.dispatched_at IS NOT NULL AND NOT enquiries.spam")
}

// Stamp moves the enquiries to the end of their hotels' feeds, in one statement.
// Others in those hotels wait until tx ends, so it should be the last thing done.
// Clocks are locked in one order, so two batches cannot deadlock.
func Stamp(tx *gorm.DB, batch []enquiry.Enquiry) error {
	batch = slices.DeleteFunc(slices.Clone(batch), func(e enquiry.Enquiry) bool { return !MayLeave(e) })
	if len(batch) == 0 {
		return nil
	}
	hotels, ids := enquiry.Keys(batch)
	return tx.Exec(`
		WITH batch AS (
			SELECT hotel_id, id,
				row_number() OVER (PARTITION BY hotel_id ORDER BY id DESC) * interval '1 microsecond' AS early
			FROM unnest(?::uuid[], ?::uuid[]) b (hotel_id, id)
		), clocks AS (
			INSERT INTO feed_clocks AS c (hotel_id, latest)
			SELECT hotel_id, statement_timestamp() + max(early) FROM batch GROUP BY hotel_id ORDER BY hotel_id
			ON CONFLICT (hotel_id) DO UPDATE
				SET latest = greatest(c.latest, clock_timestamp()) + (excluded.latest - statement_timestamp())
			RETURNING hotel_id, latest
		)
		INSERT INTO feed_entries (hotel_id, enquiry_id, changed_at)
		SELECT hotel_id, id, latest - early FROM batch JOIN clocks USING (hotel_id)
		ON CONFLICT (hotel_id, enquiry_id) DO UPDATE SET changed_at = excluded.changed_at`, hotels, ids).Error
}

// Service reads and changes enquiries for other programs.
type Service struct {
	db        *postgres.DB
	enquiries *enquiry.Service
}

// NewService returns the service.
func NewService(db *postgres.DB, enquiries *enquiry.Service) *Service {
	return &Service{db: db, enquiries: enquiries}
}

// Page is a stretch of the feed.
type Page struct {
	Enquiries []enquiry.Enquiry
	// End is where to go on from: at once if there is More, and otherwise at the next poll.
	End  Cursor
	More bool
}

// List returns up to limit enquiries from the cursor on, each at its latest change.
func (s *Service) List(ctx context.Context, scope tenant.Scope, from Cursor, limit int) (Page, error) {
	var entries []struct {
		enquiry.Enquiry
		ChangedAt time.Time
	}
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		return Leaving(tx).Select("enquiries.*, f.changed_at").
			Joins("JOIN feed_entries f ON (f.hotel_id, f.enquiry_id) = (enquiries.hotel_id, enquiries.id)").
			Where("f.changed_at >= ?", from.Since).Where(&enquiry.Enquiry{Status: from.Status}).
			Order("f.changed_at").Limit(limit + 1).Find(&entries).Error
	})
	page := Page{End: from, More: len(entries) > limit}
	for _, entry := range entries[:min(len(entries), limit)] {
		page.Enquiries = append(page.Enquiries, entry.Enquiry)
		page.End.Since = entry.ChangedAt.Add(time.Microsecond)
	}
	return page, err
}

// Get returns one enquiry. One that may not leave is not found.
func (s *Service) Get(ctx context.Context, scope tenant.Scope, id enquiry.ID) (e enquiry.Enquiry, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error { return Leaving(tx).Take(&e, "id = ?", id).Error })
	return e, err
}

// SetStatus changes the status of an enquiry that [Service.Get] would return.
func (s *Service) SetStatus(ctx context.Context, scope tenant.Scope, id enquiry.ID, status enquiry.Status) (enquiry.Enquiry, error) {
	if _, err := s.Get(ctx, scope, id); err != nil {
		return enquiry.Enquiry{}, err
	}
	changed, err := s.enquiries.Apply(ctx, scope, enquiry.Change{Status: status}, id)
	if err != nil {
		return enquiry.Enquiry{}, err
	}
	if !MayLeave(changed[0]) { // someone held it this instant
		return enquiry.Enquiry{}, fault.Missing()
	}
	return changed[0], nil
}
