package hotel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Routing is a hotel with as much of its forms as says what they are called and whom they reach.
// The forms have neither closings nor definitions.
type Routing struct {
	Hotel Hotel
	Forms Forms
}

// RecipientsOf returns whom the alerts of the form with that slug go to. The zero Routing, as of a deleted hotel, reaches nobody.
func (r Routing) RecipientsOf(form string) Recipients {
	if len(r.Forms) == 0 {
		return nil
	}
	named, _ := r.Forms.Named(form)
	return r.Hotel.RecipientsOf(named)
}

// Recipients returns all who hear of any of the forms, each once.
func (r Routing) Recipients(forms ...string) (all Recipients) {
	for _, form := range forms {
		for _, address := range r.RecipientsOf(form) {
			if !all.Has(address) {
				all = append(all, address)
			}
		}
	}
	return all
}

// FormsOf returns the forms whose alerts go to an address.
func (r Routing) FormsOf(recipient string) Forms {
	return slices.DeleteFunc(slices.Clone(r.Forms), func(f Form) bool { return !r.Hotel.RecipientsOf(f).Has(recipient) })
}

// Slugs lists those of the forms.
func (all Forms) Slugs() []string {
	slugs := make([]string, len(all))
	for i, f := range all {
		slugs[i] = f.Slug
	}
	return slugs
}

// Check notes a problem under field for each slug that is not one of theirs, and says which are. An empty one is none.
func (all Forms) Check(problems *fault.Fields, field string, slugs ...string) {
	for _, slug := range slugs {
		if _, found := all.Named(slug); !found {
			problems.Add(field, "routing.no_such_form", "Value", slug, "Known", strings.Join(all.Slugs(), ", "))
		}
	}
}

// Known refuses a slug, given as the parameter "form", that is not one of theirs.
func (all Forms) Known(slug string) error {
	var problems fault.Fields
	all.Check(&problems, "form", slug)
	return problems.Err()
}

// Unarchived leaves out the forms that are no longer offered.
func (all Forms) Unarchived() Forms {
	return slices.DeleteFunc(slices.Clone(all), func(f Form) bool { return f.ArchivedAt != nil })
}

// NotAboutStay leaves out the forms that are about one.
func (all Forms) NotAboutStay() Forms { return slices.DeleteFunc(slices.Clone(all), Form.AboutStay) }

// IsRecipient is the SQL condition that an address gets the alerts of a hotel's form, or for a null form those of any.
func IsRecipient(hotel, form, address string) string {
	return `EXISTS (SELECT FROM form_recipients listed WHERE listed.hotel_id = ` + hotel + `
		AND (listed.form = ` + form + `) IS NOT FALSE AND listed.alert_emails @> to_jsonb(` + address + `))`
}

// LoadRoutings reads where some hotels' enquiries go at this moment, in one statement. It leaves out those that are deleted.
func LoadRoutings(tx postgres.Tx, hotels ...tenant.HotelID) (map[tenant.HotelID]Routing, error) {
	var found []struct {
		Hotel
		Others []Form `gorm:"serializer:json"`
	}
	err := tx.Raw(`
		SELECT `+postgres.Columns[Hotel]("h")+`, (
			SELECT jsonb_agg(jsonb_build_object('Slug', slug, 'Name', name, 'Kind', kind, 'Recipients', alert_emails,
				'Acknowledge', acknowledge, 'ArchivedAt', archived_at) ORDER BY created_at, slug)
			FROM forms WHERE hotel_id = h.id) AS others
		FROM hotels h WHERE id = ANY(?::uuid[]) AND `+NotDeleted, postgres.Array(hotels)).Find(&found).Error
	if err != nil {
		return nil, fmt.Errorf("load hotels with their forms: %w", err)
	}
	routings := make(map[tenant.HotelID]Routing, len(found))
	for _, row := range found {
		routings[row.ID] = Routing{row.Hotel, row.FormsWith(row.Others)}
	}
	return routings, nil
}

// LoadRouting reads that of the transaction's hotel.
func LoadRouting(tx postgres.HotelTx) (Routing, error) {
	routings, err := LoadRoutings(tx, tx.Scope.Hotel)
	routing, found := routings[tx.Scope.Hotel]
	if err == nil && !found {
		err = fault.Missing()
	}
	return routing, err
}
