package hotel

import (
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// PurgeEvery is how often [Service.Purge] is to run, and how long one run works.
	PurgeEvery = 10 * time.Second
	purgeBatch = 200

	// NotDeleted is the condition on a row of hotels that does not wait for [Service.Purge].
	NotDeleted = "deleted_at IS NULL"
)

// IsNotDeleted is [NotDeleted] for a row that has a hotel's id. It reads the few deleted hotels once for a statement.
func IsNotDeleted(hotel string) string {
	return hotel + " <> ALL(ARRAY(SELECT deleted.id FROM hotels deleted WHERE deleted.deleted_at IS NOT NULL))"
}

type retiredSlug struct{ Slug string }

// Delete ends the hotel at once for guests, its people, its programs and all that waits to be sent, and retires its slug: an old snippet
// or outbox must never deliver to another hotel. A small hotel's data is gone when it returns, and [Service.Purge] removes any other's.
func (s *Service) Delete(ctx context.Context, scope tenant.Scope) error {
	var h Hotel
	err := s.db.AcrossHotels(ctx, "delete a hotel", func(tx postgres.UnscopedTx) (err error) {
		if err := tx.Locked(postgres.ForUpdate).Where(NotDeleted).Take(&h, "id = ?", scope.Hotel).Error; err != nil {
			return err
		}
		if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&retiredSlug{h.Slug}).Error; err != nil {
			return err
		}
		// The suspension stops a server of the previous release from serving it.
		if err := tx.Exec(`UPDATE hotels SET deleted_at = now(), suspended_at = now() WHERE id = ?`, h.ID).Error; err != nil {
			return err
		}
		for _, access := range []string{"memberships", "installers", "invitations", "api_keys", "mail_addresses"} {
			if err := tx.Exec(`DELETE FROM `+access+` WHERE hotel_id = ?`, h.ID).Error; err != nil {
				return err
			}
		}
		return audit.Record(tx, scope, "hotel.deleted", audit.Details{"Slug": h.Slug, "Name": h.Name})
	})
	s.listings.Delete(h.Slug)
	if err == nil {
		_, _ = s.purgeSome(ctx, h.ID) // The deletion stands, and Purge meets and reports any failure of this.
	}
	return err
}

// IsPurged reports whether nothing is left of a deleted hotel.
func (s *Service) IsPurged(ctx context.Context, scope tenant.Scope) (purged bool, err error) {
	err = s.db.StatementAcrossHotels(ctx, "look for a deleted hotel", func(tx postgres.UnscopedTx) error {
		return tx.Raw(`SELECT NOT EXISTS (SELECT FROM hotels WHERE id = ?)`, scope.Hotel).Scan(&purged).Error
	})
	return purged, err
}

// Purge removes the data of deleted hotels, which take turns. It commits batch by batch, so no lock
// is held for long and a crash loses no progress. It rests for as long as it works, which leaves the database to guests.
func (s *Service) Purge(ctx context.Context) error {
	var hotels []tenant.HotelID
	err := s.db.StatementAcrossHotels(ctx, "find deleted hotels", func(tx postgres.UnscopedTx) error {
		return tx.Raw(`SELECT id FROM hotels WHERE deleted_at IS NOT NULL ORDER BY deleted_at`).Scan(&hotels).Error
	})
	for end := time.Now().Add(PurgeEvery); len(hotels) > 0 && time.Now().Before(end); {
		hotels = slices.DeleteFunc(hotels, func(hotel tenant.HotelID) bool {
			began := time.Now()
			more, failed := s.purgeSome(ctx, hotel)
			err = errors.Join(err, failed)
			time.Sleep(min(time.Since(began), time.Second))
			return !more
		})
	}
	return err
}

// purgeSome removes a batch of enquiries, or with the last of them the hotel.
// A lock leaves the rest to the next run.
func (s *Service) purgeSome(ctx context.Context, hotel tenant.HotelID) (more bool, err error) {
	err = s.db.AcrossHotels(ctx, "remove a deleted hotel's data", func(tx postgres.UnscopedTx) error {
		if err := tx.Exec(`SET LOCAL lock_timeout = '1s'`).Error; err != nil {
			return err
		}
		removed := tx.Exec(`
			DELETE FROM enquiries WHERE hotel_id = ? AND id = ANY(ARRAY(
				SELECT id FROM enquiries WHERE hotel_id = ? ORDER BY id DESC LIMIT ? FOR UPDATE SKIP LOCKED))`, hotel, hotel, purgeBatch)
		if more = removed.RowsAffected == purgeBatch; more || removed.Error != nil {
			return removed.Error
		}
		return tx.Delete(&Hotel{ID: hotel}).Error
	})
	if postgres.MetLock(err) {
		return false, nil
	}
	return more && err == nil, err
}

// RetiredSlugs returns those of slugs that belonged to deleted hotels.
func RetiredSlugs(tx postgres.UnscopedTx, slugs []string) (retired []string, err error) {
	defer fault.Wrap(&err, "load retired slugs")
	err = tx.Model(&retiredSlug{}).Where("slug = ANY(?)", postgres.Array(slugs)).Pluck("slug", &retired).Error
	return retired, err
}
