package hotel

import (
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const maxClosedNote = 1000

// Closure says why the form is closed and for how long. Both parts are optional.
type Closure struct {
	Note string
	// ReopenOn is the day, in the hotel's zone, at whose start the form opens by itself.
	ReopenOn civil.Date
}

type pastClosure struct {
	HotelID    tenant.HotelID
	ClosedAt   time.Time
	ReopenedAt time.Time
}

// CloseForm stops the form from taking enquiries. For a form that is closed
// already, it changes the note and the reopening date.
func (s *Service) CloseForm(ctx context.Context, scope tenant.Scope, closure Closure) error {
	return s.change(ctx, scope, "form.closed", func(tx *gorm.DB, h *Hotel) error {
		now := s.now()
		note := strings.TrimSpace(closure.Note)
		var problems fault.Fields
		problems.Limit("note", note, maxClosedNote)
		var reopensAt *time.Time
		if !closure.ReopenOn.IsZero() {
			if reopensAt = new(closure.ReopenOn.In(h.Zone())); !reopensAt.After(now) {
				problems.Add("reopen_on", "hotel.reopen_in_past")
			}
		}
		if err := problems.Err(); err != nil {
			return err
		}

		if !h.ClosedByOwnerAt(now) {
			if err := endClosure(tx, h, now); err != nil {
				return err
			}
			h.ClosedAt = &now
		}
		h.ClosedNote, h.ReopensAt = note, reopensAt
		return nil
	})
}

// ReopenForm lets the form take enquiries again.
func (s *Service) ReopenForm(ctx context.Context, scope tenant.Scope) error {
	return s.change(ctx, scope, "form.reopened", func(tx *gorm.DB, h *Hotel) error {
		return endClosure(tx, h, s.now())
	})
}

// endClosure moves the hotel's closure, in force or lapsed, into the past.
func endClosure(tx *gorm.DB, h *Hotel, now time.Time) error {
	if h.ClosedAt == nil {
		return nil
	}
	past := pastClosure{HotelID: h.ID, ClosedAt: *h.ClosedAt, ReopenedAt: now}
	if !h.ClosedByOwnerAt(now) {
		past.ReopenedAt = *h.ReopensAt
	}
	h.ClosedAt, h.ClosedNote, h.ReopensAt = nil, "", nil
	return tx.Create(&past).Error
}

// WasOpenAt reports whether the form of h, which is closed now, was open at an
// earlier time. For a suspended hotel the answer is always no.
func (s *Service) WasOpenAt(ctx context.Context, h Hotel, then time.Time) (bool, error) {
	if h.SuspendedAt != nil || h.ClosedAt == nil || !then.Before(*h.ClosedAt) {
		return false, nil
	}
	var closures int64
	err := s.lookups.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		return tx.Model(&pastClosure{}).
			Where("hotel_id = ? AND closed_at <= ? AND reopened_at > ?", h.ID, then, then).
			Count(&closures).Error
	})
	return closures == 0, err
}
