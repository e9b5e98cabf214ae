package onboarding

import (
	"context"
	"strings"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Support answers "we never got it" across hotels.
type Support struct {
	DB       *postgres.DB
	Inbox    *inbox.Service
	Refusals *Refusals
}

// Findings are all that became of what a guest sent.
type Findings struct {
	Enquiries []inbox.Hit
	Refusals  []Refusal
}

// Search finds enquiries, held spam included, and refused attempts. It returns none
// unless the look is on record with each hotel. What was typed names a guest, and is not recorded.
func (s Support) Search(ctx context.Context, actor tenant.Actor, typed string) (found Findings, err error) {
	if found.Enquiries, err = s.Inbox.SearchAcrossHotels(ctx, typed); err != nil {
		return Findings{}, err
	}
	if found.Refusals, err = s.Refusals.Find(ctx, typed); err != nil {
		return Findings{}, err
	}
	seen := map[tenant.HotelID]audit.Details{}
	for _, hit := range found.Enquiries {
		references := seen[hit.HotelID]["References"] + ", " + hit.Reference()
		seen[hit.HotelID] = audit.Details{"References": strings.TrimPrefix(references, ", ")}
	}
	err = s.DB.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if err := audit.Record(tx, tenant.Scope{Actor: actor}, "console.searched", nil); err != nil {
			return err
		}
		return audit.RecordEach(tx, actor, "console.found", seen)
	})
	if err != nil {
		return Findings{}, err
	}
	return found, nil
}
