// Package mirror is what a standby knows of the hotels: enough to show their forms,
// read what is sent through them, and tell a hotel. It holds no enquiry, user or key.
package mirror

import (
	"context"
	"encoding/json"
	"time"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/reading"
	"github.com/hotelierkit/enquiries/internal/spam"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// document is a mirror as it travels and is stored. The two ends
// may be of different releases, so members are only ever added.
type document struct {
	Servers hotel.Servers `json:"servers"`
	Hotels  []entry       `json:"hotels"`
}

type entry struct {
	ID       tenant.HotelID `json:"id"`
	Slug     string         `json:"slug"`
	Name     string         `json:"name"`
	Timezone string         `json:"timezone"`
	Language string         `json:"language"`
	Country  string         `json:"country,omitempty"`
	Website  string         `json:"website,omitempty"`
	Email    string         `json:"email,omitempty"`
	Phone    string         `json:"phone,omitempty"`
	WhatsApp string         `json:"whatsapp,omitempty"`

	Colour    string                  `json:"colour,omitempty"`
	Languages []string                `json:"languages,omitempty"`
	Sites     []string                `json:"sites,omitempty"`
	FieldMap  map[string]reading.Role `json:"field_map,omitempty"`
	// Forms begins with the main one.
	Forms    []form            `json:"forms"`
	Versions hotel.Definitions `json:"versions"`

	SuspendedAt *time.Time `json:"suspended_at,omitempty"`

	Recipients   hotel.Recipients `json:"recipients"`
	AwaitedOwner string           `json:"awaited_owner,omitempty"`
	MailRules
}

type form struct {
	Slug       string           `json:"slug"`
	Name       string           `json:"name,omitempty"`
	Kind       hotel.FormKind   `json:"kind"`
	Recipients hotel.Recipients `json:"recipients,omitempty"`
	Version    int              `json:"version"`
	ClosedAt   *time.Time       `json:"closed_at,omitempty"`
	ClosedNote string           `json:"closed_note,omitempty"`
	ReopensAt  *time.Time       `json:"reopens_at,omitempty"`
	ArchivedAt *time.Time       `json:"archived_at,omitempty"`
}

// MailRules are a hotel's wishes for the emails about its enquiries.
type MailRules struct {
	ReplyToGuest bool           `json:"reply_to_guest,omitempty"`
	Blocked      spam.BlockList `json:"blocked,omitempty"`
}

func entryOf(h hotel.Hotel, forms hotel.Forms, versions hotel.Definitions, rules MailRules) entry {
	e := entry{
		ID: h.ID, Slug: h.Slug, Name: h.Name, Timezone: h.Timezone, Language: h.Language, Country: h.Country, Website: h.Website,
		Email: h.Contact.Email, Phone: h.Contact.Phone, WhatsApp: h.Contact.WhatsApp,
		Colour: h.Colour, Languages: h.Languages, Sites: h.Sites, FieldMap: h.FieldMap, Versions: versions,
		SuspendedAt: h.SuspendedAt, Recipients: h.Recipients, AwaitedOwner: h.AwaitedOwner, MailRules: rules,
	}
	for _, f := range forms {
		e.Forms = append(e.Forms, form{f.Slug, f.Name, f.Kind, f.Recipients, f.PresentVersion, f.ClosedAt, f.ClosedNote, f.ReopensAt, f.ArchivedAt})
	}
	return e
}

func (e *entry) listing() *hotel.Listing {
	listing := &hotel.Listing{Hotel: hotel.Hotel{
		ID: e.ID, Slug: e.Slug, Name: e.Name, Timezone: e.Timezone, Language: e.Language, Country: e.Country, Website: e.Website,
		Contact: hotel.Contact{Email: e.Email, Phone: e.Phone, WhatsApp: e.WhatsApp},
		Colour:  e.Colour, Languages: e.Languages, Sites: e.Sites, FieldMap: e.FieldMap,
		SuspendedAt: e.SuspendedAt, Recipients: e.Recipients, AwaitedOwner: e.AwaitedOwner,
	}}
	for _, f := range e.Forms {
		listing.Forms = append(listing.Forms, e.asSeen(hotel.Form{
			HotelID: e.ID, Slug: f.Slug, Name: f.Name, Kind: f.Kind, Recipients: f.Recipients, PresentVersion: f.Version,
			Closing: hotel.Closing{ClosedAt: f.ClosedAt, ClosedNote: f.ClosedNote, ReopensAt: f.ReopensAt}, ArchivedAt: f.ArchivedAt,
		}, f.Version))
	}
	return listing
}

func (e *entry) asSeen(f hotel.Form, version int) hotel.Form {
	if definition, found := e.Versions[version]; found {
		f.Definition = definition
		f.Version = version
	}
	return f
}

// Take writes the mirror of a primary's hotels. The bytes change only when something in it does.
func Take(ctx context.Context, db *postgres.DB, servers hotel.Servers) ([]byte, error) {
	taken := document{Servers: servers}
	err := db.StatementAcrossHotels(ctx, "take the mirror", func(tx postgres.UnscopedTx) (err error) {
		taken.Hotels, err = loadEntries(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(taken)
}

// loadEntries reads the versions last, so that each form's present one is among them.
func loadEntries(tx postgres.UnscopedTx) ([]entry, error) {
	var hotels []hotel.Hotel
	if err := tx.Where(hotel.NotDeleted).Order("slug").Find(&hotels).Error; err != nil {
		return nil, err
	}
	ids := make([]tenant.HotelID, len(hotels))
	for i, h := range hotels {
		ids[i] = h.ID
	}
	others, err := hotel.LoadOtherForms(tx, ids...)
	if err != nil {
		return nil, err
	}
	versions, err := hotel.LoadAllDefinitions(tx)
	if err != nil {
		return nil, err
	}
	settings, err := hotel.LoadMailSettings(tx, ids...)
	if err != nil {
		return nil, err
	}
	blocked, err := spam.LoadBlockLists(tx, ids...)
	if err != nil {
		return nil, err
	}
	entries := make([]entry, len(hotels))
	for i, h := range hotels {
		entries[i] = entryOf(h, h.FormsWith(others[h.ID]), versions[h.ID], MailRules{settings[h.ID].ReplyToGuest, blocked[h.ID]})
	}
	return entries, nil
}
