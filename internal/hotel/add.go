package hotel

import (
	"cmp"
	"context"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Draft is a new hotel as it was typed. Only the name and a recipient are needed.
type Draft struct {
	Slug        string
	Name        string
	AlertEmails []string
	Timezone    string
	Language    string
	Country     string
	Website     string
}

// Checked returns the draft as it would be stored, with its defaults filled in.
// Its problems are under slug, name, alert_emails, timezone, language, country and website.
func (d Draft) Checked() (Draft, error) {
	var problems fault.Fields
	d.Name = oneLine(d.Name)
	problems.Require("name", d.Name, maxName)

	switch d.Slug = cmp.Or(strings.TrimSpace(d.Slug), SlugFor(d.Name)); {
	case d.Slug == "" && d.Name != "":
		problems.Add("slug", "hotel.slug_needed")
	case d.Slug != "" && !ValidSlug(d.Slug):
		problems.Add("slug", "hotel.bad_slug", "Value", d.Slug)
	}
	d.AlertEmails = checkRecipients(&problems, d.AlertEmails)
	d.Timezone = checkZone(&problems, d.Timezone)
	d.Language = checkLanguage(&problems, d.Language)
	d.Country = checkCountry(&problems, d.Country)
	d.Website = checkAddress(&problems, "website", d.Website)
	return d, problems.Err()
}

// Add makes a hotel with the default form.
func (s *Service) Add(ctx context.Context, actor tenant.Actor, draft Draft) (h Hotel, err error) {
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		h, err = Create(tx, actor, draft)
		return err
	})
	return h, err
}

// Create is [Service.Add] in the caller's transaction across hotels. The first
// recipient is also the address that guests are shown, until the owner sets another.
func Create(tx *gorm.DB, actor tenant.Actor, draft Draft) (Hotel, error) {
	d, err := draft.Checked()
	if err != nil {
		return Hotel{}, err
	}
	form := DefaultForm()
	h := Hotel{
		ID: id.New[tenant.Hotel](), Slug: d.Slug, Name: d.Name, Timezone: d.Timezone, Language: d.Language,
		Country: d.Country, Website: d.Website, AlertEmails: d.AlertEmails,
		Contact: Contact{Email: d.AlertEmails[0]}, FormVersion: form.Version,
	}
	inserted := tx.Clauses(clause.OnConflict{DoNothing: true}).Create(&h)
	if inserted.Error != nil {
		return Hotel{}, inserted.Error
	}
	// Asked after the insert, which waits for any deletion of the slug that is under way.
	retired, err := RetiredSlugs(tx, []string{h.Slug})
	if err != nil {
		return Hotel{}, err
	}
	var problems fault.Fields
	if inserted.RowsAffected == 0 {
		problems.Add("slug", "hotel.slug_taken", "Value", h.Slug)
	} else if len(retired) > 0 {
		problems.Add("slug", "hotel.slug_retired", "Value", h.Slug)
	}
	if err := problems.Err(); err != nil {
		return Hotel{}, err
	}

	if err := tx.Create(&formVersion{HotelID: h.ID, Version: form.Version, Definition: form}).Error; err != nil {
		return Hotel{}, err
	}
	return h, audit.Record(tx, actor.In(h.ID), "hotel.added", audit.Details{"Slug": h.Slug})
}
