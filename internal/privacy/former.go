package privacy

import (
	"context"
	"slices"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// formerContacts has the names, addresses and numbers that were corrected. The history still holds them, so they find a guest too.
type formerContacts = map[enquiry.ID][]enquiry.Contact

func (s *Service) formerContacts(ctx context.Context, scope tenant.Scope) (former formerContacts, err error) {
	err = s.db.InHotel(ctx, scope, "find corrected enquiries", func(tx postgres.HotelTx) error {
		former, err = enquiry.FormerContacts(tx)
		return err
	})
	return former, err
}

func (who *identity) learnFormer(former []enquiry.Contact) {
	for _, old := range former {
		who.learn(old.Name, old.Email, old.Phone)
	}
}

func (who *identity) hadEmailOrPhone(former []enquiry.Contact) bool {
	return slices.ContainsFunc(former, func(old enquiry.Contact) bool { return who.hasEmail(old.Email) || who.hasPhone(old.Phone) })
}

func (who *identity) hadName(former []enquiry.Contact) bool {
	return slices.ContainsFunc(former, func(old enquiry.Contact) bool { return who.hasPartOfName(old.Name) })
}

// wasIn returns the enquiries that had one of the guest's details before a correction.
func (who *identity) wasIn(former formerContacts) (ids []enquiry.ID) {
	for id, contacts := range former {
		if who.hadEmailOrPhone(contacts) || who.hadName(contacts) {
			ids = append(ids, id)
		}
	}
	return ids
}
