package hotel

import (
	"cmp"
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// listingLife is how long another process's change can go unseen.
	listingLife = time.Second
	// graceLife is how long a listing serves when it cannot be refreshed. A flood of
	// junk can fill the look-ups' pool, and must not stop enquiries that need none of it.
	graceLife   = time.Minute
	loadTimeout = 3 * time.Second
)

// Listing is a hotel with its forms as they are now: all that a guest's request needs.
// It is shared between requests, and must not be changed.
type Listing struct {
	Hotel Hotel
	Forms Forms

	loadedAt time.Time
}

// Directory is what guests' requests need to know of hotels. It is the [Service], or a standby's mirror.
type Directory interface {
	Listing(ctx context.Context, slug string) (*Listing, error)
	FormAsSeen(ctx context.Context, h Hotel, f Form, version int) (Form, error)
	WasOpenAt(ctx context.Context, h Hotel, f Form, then time.Time) (bool, error)
}

// Listing returns the hotel with this slug as it was at most a second ago, or a
// minute when the database is too busy to say.
// Unknown slugs are not remembered, so the cache is no larger than the table.
func (s *Service) Listing(ctx context.Context, slug string) (*Listing, error) {
	cached := s.cached(slug)
	if cached != nil && time.Since(cached.loadedAt) < listingLife {
		return cached, nil
	}
	loaded := s.loading.DoChan(slug, func() (any, error) {
		// Others wait for this answer, so it outlives the request that asked first.
		shared, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		return s.FreshListing(shared, slug)
	})
	select {
	case result := <-loaded:
		if fault.Is(result.Err, fault.Unavailable) && cached != nil && time.Since(cached.loadedAt) < graceLife {
			return cached, nil
		}
		listing, _ := result.Val.(*Listing)
		return listing, result.Err
	case <-ctx.Done():
		return nil, postgres.Unavailable(ctx.Err())
	}
}

// FreshListing is [Service.Listing] straight from the database.
func (s *Service) FreshListing(ctx context.Context, slug string) (*Listing, error) {
	if !ValidSlug(slug) {
		return nil, unknownHotel()
	}
	fresh := &Listing{loadedAt: time.Now()}
	err := s.lookups.StatementAcrossHotels(ctx, "load a hotel", func(tx postgres.UnscopedTx) (err error) {
		if err := tx.Where(NotDeleted).Take(&fresh.Hotel, "slug = ?", slug).Error; err != nil {
			return err
		}
		if fresh.Forms, err = LoadForms(tx, fresh.Hotel); err != nil {
			return err
		}
		return fresh.Forms.define(tx, cmp.Or(s.cached(slug), &Listing{}).Forms)
	})
	if fault.Is(err, fault.NotFound) {
		s.listings.Delete(slug)
		return nil, unknownHotel()
	}
	if err != nil {
		return nil, err
	}
	s.listings.Store(slug, fresh)
	return fresh, nil
}

func (s *Service) cached(slug string) *Listing {
	value, _ := s.listings.Load(slug)
	listing, _ := value.(*Listing)
	return listing
}

func unknownHotel() error { return fault.New(fault.UnknownHotel, "intake.unknown_hotel") }

// FormAsSeen returns the form with the version that a guest saw, or as it is when the hotel has no such version.
func (s *Service) FormAsSeen(ctx context.Context, h Hotel, f Form, version int) (Form, error) {
	if version < 1 || version == f.Version {
		return f, nil
	}
	err := s.lookups.StatementAcrossHotels(ctx, "load a form", func(tx postgres.UnscopedTx) error {
		definitions, err := loadVersions(tx, h.ID, version)
		if seen, found := definitions[version]; found {
			f.Definition = seen
		}
		return err
	})
	return f, err
}

// NoteFormSeen records that the form was just loaded on a site. A hotel that is locked is left to the next time.
func (s *Service) NoteFormSeen(ctx context.Context, hotel tenant.HotelID, site string) error {
	return s.lookups.StatementAcrossHotels(ctx, "note a form as seen", func(tx postgres.UnscopedTx) error {
		return tx.Model(&Hotel{}).Where("id IN (SELECT id FROM hotels WHERE id = ? FOR NO KEY UPDATE SKIP LOCKED)", hotel).
			Updates(Hotel{FormSeenAt: new(s.now()), FormSeenOn: plain.Line(site)}).Error
	})
}
