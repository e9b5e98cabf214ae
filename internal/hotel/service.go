package hotel

import (
	"context"
	"reflect"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Service reads and changes hotels.
type Service struct {
	db *postgres.DB
	// lookups serves strangers' requests, so that they cannot crowd out the rest.
	lookups *postgres.DB
	now     func() time.Time

	listings sync.Map // slug → *Listing
	loading  singleflight.Group
}

// NewService returns the service.
func NewService(db, lookups *postgres.DB, now func() time.Time) *Service {
	return &Service{db: db, lookups: lookups, now: now}
}

// Load reads one hotel in the caller's transaction. A deleted
// one is not found, which ends any job that would send something for it.
func Load(tx postgres.Tx, id tenant.HotelID) (h Hotel, err error) {
	defer fault.Wrap(&err, "load the hotel")
	err = tx.Where(NotDeleted).Take(&h, "id = ?", id).Error
	return h, err
}

// Lock makes changes to the hotel's settings take turns, until the transaction ends. It does not hold up intake.
func Lock(tx postgres.HotelTx) error {
	_, err := Load(tx.Locked(postgres.ForUpdate), tx.Scope.Hotel)
	return err
}

// Get returns the scope's hotel.
func (s *Service) Get(ctx context.Context, scope tenant.Scope) (h Hotel, err error) {
	err = s.db.InHotel(ctx, scope, "read a hotel", func(tx postgres.HotelTx) error {
		h, err = Load(tx, scope.Hotel)
		return err
	})
	return h, err
}

// BySlug finds a hotel before there is a scope for it.
func (s *Service) BySlug(ctx context.Context, slug string) (h Hotel, err error) {
	if ValidSlug(slug) {
		err = s.db.StatementAcrossHotels(ctx, "find a hotel", func(tx postgres.UnscopedTx) error {
			return tx.Where(NotDeleted).Find(&h, "slug = ?", slug).Error
		})
	}
	if err == nil && h.ID.IsZero() {
		err = fault.New(fault.NotFound, "hotel.unknown", "Slug", slug)
	}
	return h, err
}

// All returns every hotel, by slug.
func (s *Service) All(ctx context.Context) (hotels []Hotel, err error) {
	err = s.db.StatementAcrossHotels(ctx, "list hotels", func(tx postgres.UnscopedTx) error {
		return tx.Where(NotDeleted).Order("slug").Find(&hotels).Error
	})
	return hotels, err
}

// change lets edit assign to the fields of the locked hotel, and stores and audits the result
// if it differs. This process sees it at once. The lock does not hold up intake's foreign key.
func (s *Service) change(ctx context.Context, scope tenant.Scope, action string, edit func(postgres.HotelTx, *Hotel) error) error {
	var before Hotel
	err := s.db.InHotel(ctx, scope, "change a hotel", func(tx postgres.HotelTx) (err error) {
		if before, err = Load(tx.Locked(postgres.ForUpdate), scope.Hotel); err != nil {
			return err
		}
		after := before
		if err := edit(tx, &after); err != nil || reflect.DeepEqual(before, after) {
			return err
		}
		if err := checkInstallersChange(scope.Actor, before, after); err != nil {
			return err
		}
		if err := tx.Select("*").Omit("id", "slug").Updates(&after).Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, action, nil)
	})
	s.listings.Delete(before.Slug)
	return err
}
