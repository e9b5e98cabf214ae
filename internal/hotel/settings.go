package hotel

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	maxPhone = 40
	maxSites = 20
	maxMaps  = 50
)

// Details describe the hotel to its guests and to us.
type Details struct {
	Name     string
	Timezone string
	Language string
	Country  string
	Website  string
	Contact  Contact
	Colour   string
	// Languages are those that the form is offered in, besides the hotel's own. None means all.
	Languages []string
}

// Details returns what [Service.SetDetails] takes.
func (h Hotel) Details() Details {
	return Details{h.Name, h.Timezone, h.Language, h.Country, h.Website, h.Contact, h.Colour, h.Languages}
}

var colourPattern = regexp.MustCompile(`^(#[0-9a-f]{6})?$`)

// SetDetails replaces the hotel's details.
func (s *Service) SetDetails(ctx context.Context, scope tenant.Scope, d Details) error {
	return s.change(ctx, scope, "hotel.details_changed", func(_ *gorm.DB, h *Hotel) error {
		var problems fault.Fields
		h.Name = plain.Line(d.Name)
		problems.Require("name", h.Name, maxName)
		h.Timezone = checkZone(&problems, d.Timezone)
		h.Language = checkLanguage(&problems, d.Language)
		h.Country = checkCountry(&problems, d.Country)
		h.Website = checkAddress(&problems, "website", d.Website)
		h.Contact = checkContact(&problems, d.Contact, h.Country)
		if h.Colour = strings.ToLower(d.Colour); !colourPattern.MatchString(h.Colour) {
			problems.Add("colour", "hotel.not_a_colour", "Value", d.Colour)
		}
		h.Languages = slices.DeleteFunc(i18n.Languages(), func(lang string) bool {
			return lang != h.Language && !slices.Contains(d.Languages, lang)
		})
		if len(d.Languages) == 0 || len(h.Languages) == len(i18n.Languages()) {
			h.Languages = nil
		}
		return problems.Err()
	})
}

func checkContact(problems *fault.Fields, typed Contact, country string) Contact {
	checked := Contact{Phone: contact.Phone(plain.Line(typed.Phone)), WhatsApp: contact.Phone(plain.Line(typed.WhatsApp))}
	var ok bool
	if checked.Email, ok = contact.Mailbox(typed.Email); !ok {
		problems.Add("contact_email", "fault.not_an_email", "Value", typed.Email)
	}
	problems.Limit("contact_phone", checked.Phone, maxPhone)
	problems.Limit("contact_whatsapp", checked.WhatsApp, maxPhone)
	if _, ok := contact.International(checked.WhatsApp, country); !ok && checked.WhatsApp != "" {
		problems.Add("contact_whatsapp", "hotel.needs_country_code")
	}
	return checked
}

// SetSites replaces the hotel's other sites, and the map from its own form's field names to ours.
func (s *Service) SetSites(ctx context.Context, scope tenant.Scope, sites []string, fieldMap map[string]string) error {
	return s.change(ctx, scope, "hotel.sites_changed", func(_ *gorm.DB, h *Hotel) error {
		var problems fault.Fields
		h.Sites, h.FieldMap = nil, map[string]string{}
		for _, typed := range sites {
			if site, ok := siteOf(checkAddress(&problems, "sites", typed)); ok && !slices.Contains(h.Sites, site) {
				h.Sites = append(h.Sites, site)
			}
		}
		for theirs, ours := range fieldMap {
			if !slices.Contains(StandardFields(), ours) {
				problems.Add("field_map", "fault.not_a_choice", "Value", ours)
			}
			problems.Require("field_map", plain.Line(theirs), maxName)
			h.FieldMap[strings.ToLower(plain.Line(theirs))] = ours
		}
		if len(h.Sites) > maxSites {
			problems.Add("sites", "hotel.too_many", "Max", maxSites)
		}
		if len(h.FieldMap) > maxMaps {
			problems.Add("field_map", "hotel.too_many", "Max", maxMaps)
		}
		return problems.Err()
	})
}

// SetRecipients replaces the addresses that alerts go to. There must be at least one.
func (s *Service) SetRecipients(ctx context.Context, scope tenant.Scope, addresses []string) error {
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		return ChangeRecipients(tx, scope, func([]string) []string { return addresses })
	})
}

// ChangeRecipients replaces the recipients with what edit makes of them, in the caller's transaction.
func ChangeRecipients(tx *gorm.DB, scope tenant.Scope, edit func(present []string) []string) error {
	return change(tx, scope, "hotel.recipients_changed", func(_ *gorm.DB, h *Hotel) error {
		var problems fault.Fields
		before := h.AlertEmails
		h.AlertEmails = checkRecipients(&problems, edit(slices.Clone(before)))
		// Guests are shown the first recipient by default, so a corrected typo is corrected for them too.
		if len(problems) == 0 && slices.Contains(before, h.Contact.Email) && !slices.Contains(h.AlertEmails, h.Contact.Email) {
			h.Contact.Email = h.AlertEmails[0]
		}
		return problems.Err()
	})
}
