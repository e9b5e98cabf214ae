// Package form renders a hotel's enquiry form, the same for the widget and the hosted page.
package form

import (
	"maps"
	"net/url"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/hotel"
)

// View is one showing of a hotel's form.
type View struct {
	// Hotel may hold no more than a slug, when it is unknown or could not be read.
	Hotel hotel.Hotel
	Form  hotel.Form
	Open  bool

	// Typed is what the controls hold. A name that the form lacks gets a control of its own.
	Typed url.Values
	// Errors are messages by field name. Those about no field are under "form".
	Errors map[string][]string
}

func (v View) action() string {
	return "/api/hotels/" + url.PathEscape(v.Hotel.Slug) + "/enquiries"
}

// inLanguage returns the relative address of the same page, prefilled as it is, in another language.
func (v View) inLanguage(lang string) string {
	query := url.Values{"lang": {lang}}
	maps.Copy(query, v.Typed)
	return "?" + query.Encode()
}

// reopening returns the day on which the form opens by itself, if there is one.
func (v View) reopening() (civil.Date, bool) {
	if v.Hotel.ReopensAt == nil || v.Hotel.SuspendedAt != nil {
		return civil.Date{}, false
	}
	return civil.DateOf(v.Hotel.ReopensAt.In(v.Hotel.Zone())), true
}

// Contact is a hotel's public contact details, with the links that use them.
type Contact struct {
	Name     string `json:"name"`
	Email    string `json:"email,omitempty"`
	Phone    string `json:"phone,omitempty"`
	Mailto   string `json:"mailto,omitempty"`
	Tel      string `json:"tel,omitempty"`
	WhatsApp string `json:"whatsapp,omitempty"`
}

// ContactOf returns what guests may know of how to reach h.
func ContactOf(h hotel.Hotel) Contact {
	c := Contact{
		Name:     h.Name,
		Email:    h.Contact.Email,
		Phone:    h.Contact.Phone,
		Tel:      contact.TelLink(h.Contact.Phone, h.Country),
		WhatsApp: contact.WhatsAppLink(h.Contact.WhatsApp, h.Country, ""),
	}
	if c.Email != "" {
		c.Mailto = contact.MailtoLink(c.Email, "", "")
	}
	return c
}

func (c Contact) reachable() bool { return c.Mailto != "" || c.Tel != "" || c.WhatsApp != "" }
