// Package hotel keeps the hotels, their settings and their forms.
package hotel

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a hotel's zone must not depend on the server's files

	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Hotel is one tenant.
type Hotel struct {
	ID       tenant.HotelID
	Slug     string
	Name     string
	Timezone string
	Language string
	// Country (ISO 3166) says how to read a phone number that has no country code.
	Country string
	Website string
	// AlertEmails are the recipients of alerts. There is always at least one.
	AlertEmails []string `gorm:"serializer:json"`
	Contact     Contact  `gorm:"embedded;embeddedPrefix:contact_"`

	// Colour is the form's accent as #rrggbb, or empty for ours.
	Colour string
	// Languages are those that the form is offered in. None means all.
	Languages []string `gorm:"serializer:json"`
	// Sites are the host names of the hotel's sites besides Website.
	Sites []string `gorm:"serializer:json"`
	// FieldMap takes the lower-case field names of the hotel's own form to ours.
	FieldMap    map[string]string `gorm:"serializer:json"`
	FormVersion int

	ClosedAt    *time.Time
	ClosedNote  string
	ReopensAt   *time.Time
	SuspendedAt *time.Time

	// FormSeenAt is when the form was last loaded by another site, and FormSeenOn that site.
	FormSeenAt *time.Time
	FormSeenOn string
	CreatedAt  time.Time
}

// Contact is how guests can reach the hotel without the form. It is public.
type Contact struct {
	Email    string
	Phone    string
	WhatsApp string `gorm:"column:whatsapp"`
}

// Zone returns the hotel's time zone.
func (h Hotel) Zone() *time.Location {
	zone, err := time.LoadLocation(h.Timezone)
	if err != nil {
		return time.UTC // only for a row that was edited by hand
	}
	return zone
}

// OpenAt reports whether the form takes enquiries. A reopening date needs no job to act.
func (h Hotel) OpenAt(now time.Time) bool { return h.SuspendedAt == nil && !h.ClosedByOwnerAt(now) }

// ClosedByOwnerAt reports whether the hotel's own closure is in force, suspended or not.
func (h Hotel) ClosedByOwnerAt(now time.Time) bool {
	return h.ClosedAt != nil && (h.ReopensAt == nil || now.Before(*h.ReopensAt))
}

// FormLanguages returns those that the form is offered in.
func (h Hotel) FormLanguages() []string {
	if len(h.Languages) == 0 {
		return i18n.Languages()
	}
	return h.Languages
}

// FormLanguage returns the first wish (see [i18n.Choose]) that the form is
// offered in, or else the hotel's own language.
func (h Hotel) FormLanguage(wishes ...string) string {
	return cmp.Or(i18n.Choose(h.FormLanguages(), wishes...), h.Language, i18n.English)
}

// NamesFor returns what the hotel's own form calls one of our fields.
func (h Hotel) NamesFor(ours string) (theirs []string) {
	for name, mapped := range h.FieldMap {
		if mapped == ours {
			theirs = append(theirs, name)
		}
	}
	slices.Sort(theirs)
	return theirs
}

// OwnsSite reports whether address is a web page on one of the hotel's sites, with or without "www.".
func (h Hotel) OwnsSite(address string) bool {
	site, ok := siteOf(address)
	own, _ := siteOf(h.Website)
	return ok && (site == own || slices.Contains(h.Sites, site))
}

func siteOf(address string) (string, bool) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.User != nil || parsed.Hostname() == "" {
		return "", false
	}
	return strings.TrimPrefix(strings.ToLower(parsed.Hostname()), "www."), true
}
