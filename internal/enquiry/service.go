package enquiry

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Watcher hears, inside the transaction, that a stored enquiry's status or spam
// mark has changed. One that is released from spam goes through dispatch again as well.
type Watcher func(tx *gorm.DB, scope tenant.Scope, changed []Enquiry) error

// Service is what a hotel does with its enquiries.
type Service struct {
	db       *postgres.DB
	now      func() time.Time
	dispatch func()
	watchers []Watcher
}

// NewService returns the service, which calls dispatch when it has left work for it.
func NewService(db *postgres.DB, dispatch func(), now func() time.Time) *Service {
	return &Service{db: db, dispatch: dispatch, now: now}
}

// Watch adds a watcher. It is for start-up, before the service is used.
func (s *Service) Watch(watcher Watcher) { s.watchers = append(s.watchers, watcher) }

// Load reads one enquiry in the caller's transaction in a hotel.
func Load(tx *gorm.DB, id ID) (e Enquiry, err error) {
	err = tx.Take(&e, "id = ?", id).Error
	return e, err
}

// Get returns one of the hotel's enquiries.
func (s *Service) Get(ctx context.Context, scope tenant.Scope, id ID) (e Enquiry, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		e, err = Load(tx, id)
		return err
	})
	return e, err
}
