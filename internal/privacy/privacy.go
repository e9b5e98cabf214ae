// Package privacy finds everything that a hotel holds about one guest, erases it,
// and erases what has been kept for long enough.
package privacy

import (
	"context"
	"strconv"
	"time"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/spam"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Service is what an owner does about guests' data.
type Service struct {
	db  *postgres.DB
	now func() time.Time
	// unsifted is set by [Service.WithoutSieve].
	unsifted bool
}

// NewService returns the service.
func NewService(db *postgres.DB, now func() time.Time) *Service {
	return &Service{db: db, now: now}
}

// Chosen returns those of the enquiries that exist, oldest first, to be shown before they are erased.
func (s *Service) Chosen(ctx context.Context, scope tenant.Scope, ids []enquiry.ID) (chosen []enquiry.Enquiry, err error) {
	if len(ids) == 0 {
		return nil, fault.New(fault.Invalid, "privacy.none_ticked")
	}
	err = s.db.InHotel(ctx, scope, "read chosen enquiries", func(tx postgres.HotelTx) error {
		return tx.Order("id").Find(&chosen, "id = ANY(?)", postgres.Array(ids)).Error
	})
	if err == nil && len(chosen) == 0 {
		err = fault.New(fault.NotFound, "privacy.gone")
	}
	return chosen, err
}

// Erase removes the enquiries and all that belongs to them, all or none, and
// returns how many there were. It also takes their senders off the block list, the
// one place where a hotel keeps a guest's details apart from an enquiry. Repeating it is harmless.
func (s *Service) Erase(ctx context.Context, scope tenant.Scope, ids []enquiry.ID) (count int, err error) {
	err = s.db.InHotel(ctx, scope, "erase enquiries", func(tx postgres.HotelTx) error {
		former, err := enquiry.FormerContacts(tx, ids...)
		if err != nil {
			return err
		}
		erased, err := erase(tx, "guest.erased", ids)
		if count = len(erased); err != nil {
			return err
		}
		who := newIdentity()
		for _, e := range erased {
			who.learn(e.Name, e.Email, e.Phone)
			who.learnFormer(former[e.ID])
		}
		return spam.Unlist(tx, func(entry string) bool { return who.hasEmail(entry) || who.hasPhone(entry) || who.hasName(entry) })
	})
	return count, err
}

// erase audits only a count and references, since the audit log is beyond erasure's reach.
func erase(tx postgres.HotelTx, action string, ids []enquiry.ID) ([]enquiry.Enquiry, error) {
	erased, err := enquiry.Erase(tx, ids)
	if err != nil || len(erased) == 0 {
		return nil, err
	}
	return erased, audit.Record(tx, tx.Scope, action, audit.Details{"Enquiries": strconv.Itoa(len(erased)), "Concerning": enquiry.References(erased)})
}
