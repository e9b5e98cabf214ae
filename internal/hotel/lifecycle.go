package hotel

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Suspend shows guests a closed form that the owner cannot reopen. Replays still succeed.
func (s *Service) Suspend(ctx context.Context, scope tenant.Scope) error {
	return s.change(ctx, scope, "hotel.suspended", func(_ *gorm.DB, h *Hotel) error {
		if h.SuspendedAt == nil {
			h.SuspendedAt = new(s.now())
		}
		return nil
	})
}

// Reinstate ends a suspension.
func (s *Service) Reinstate(ctx context.Context, scope tenant.Scope) error {
	return s.change(ctx, scope, "hotel.reinstated", func(_ *gorm.DB, h *Hotel) error {
		h.SuspendedAt = nil
		return nil
	})
}

// Delete removes the hotel with all that it owns, and retires its slug: an old
// snippet or outbox must never deliver to another hotel.
func (s *Service) Delete(ctx context.Context, scope tenant.Scope) error {
	var slug string
	err := s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		h, err := Load(tx, scope.Hotel)
		if err != nil {
			return err
		}
		slug = h.Slug
		if err := tx.Exec(`INSERT INTO retired_slugs VALUES (?) ON CONFLICT DO NOTHING`, slug).Error; err != nil {
			return err
		}
		if err := tx.Delete(&h).Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, "hotel.deleted", audit.Details{"Slug": slug})
	})
	s.listings.Delete(slug)
	return err
}

// RetiredSlugs returns those of slugs that belonged to deleted hotels.
func RetiredSlugs(tx *gorm.DB, slugs []string) (retired []string, err error) {
	err = tx.Raw(`SELECT slug FROM retired_slugs WHERE slug = ANY(?)`, postgres.Array(slugs)).Scan(&retired).Error
	return retired, err
}
