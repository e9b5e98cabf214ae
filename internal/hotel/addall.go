package hotel

import (
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// CreateAll makes up to a thousand hotels, each with the default form, in five
// statements of the caller's transaction across hotels. A hotel's first recipient
// is also the address that guests are shown, until the owner sets another.
func CreateAll(tx *gorm.DB, actor tenant.Actor, drafts []Draft) ([]Hotel, error) {
	form := DefaultForm()
	hotels := make([]Hotel, len(drafts))
	versions := make([]formVersion, len(drafts))
	added := map[tenant.HotelID]audit.Details{}
	for i, draft := range drafts {
		d, err := draft.Checked()
		if err != nil {
			return nil, err
		}
		h := Hotel{
			ID: id.New[tenant.Hotel](), Slug: d.Slug, Name: d.Name, Timezone: d.Timezone, Language: d.Language,
			Country: d.Country, Website: d.Website, AlertEmails: d.AlertEmails,
			Contact: Contact{Email: d.AlertEmails[0]}, FormVersion: form.Version,
		}
		hotels[i], versions[i] = h, formVersion{HotelID: h.ID, Version: form.Version, Definition: form}
		added[h.ID] = audit.Details{"Slug": h.Slug}
	}
	if err := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&hotels).Error; err != nil {
		return nil, err
	}
	if err := checkSlugsWon(tx, hotels); err != nil {
		return nil, err
	}
	if err := tx.Create(&versions).Error; err != nil {
		return nil, err
	}
	return hotels, audit.RecordEach(tx, actor, "hotel.added", added)
}

// checkSlugsWon comes after the insert, which waits for any deletion of a slug that is under way.
func checkSlugsWon(tx *gorm.DB, hotels []Hotel) error {
	slugs := make([]string, len(hotels))
	for i, h := range hotels {
		slugs[i] = h.Slug
	}
	var holders []tenant.HotelID
	if err := tx.Model(&Hotel{}).Where("slug = ANY(?)", postgres.Array(slugs)).Pluck("id", &holders).Error; err != nil {
		return err
	}
	retired, err := RetiredSlugs(tx, slugs)
	if err != nil {
		return err
	}
	var problems fault.Fields
	for _, h := range hotels {
		if !slices.Contains(holders, h.ID) {
			problems.Add("slug", "hotel.slug_taken", "Value", h.Slug)
		} else if slices.Contains(retired, h.Slug) {
			problems.Add("slug", "hotel.slug_retired", "Value", h.Slug)
		}
	}
	return problems.Err()
}
