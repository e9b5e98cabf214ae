package hotel

import (
	"cmp"
	"context"
	"strings"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/plain"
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
	d.Name = plain.Line(d.Name)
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

// Create is [Service.Add] in the caller's transaction across hotels.
func Create(tx *gorm.DB, actor tenant.Actor, draft Draft) (Hotel, error) {
	hotels, err := CreateAll(tx, actor, []Draft{draft})
	if err != nil {
		return Hotel{}, err
	}
	return hotels[0], nil
}
