// Package reply keeps the texts that a hotel answers guests with. We send none
// of them: they open, filled in, in the user's own mail app or WhatsApp.
package reply

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	maxTitle = 60
	// maxBody keeps a link within what mail apps accept.
	maxBody  = 1500
	maxTexts = 60
)

// ID identifies a saved text.
type ID = id.Of[Text]

// Text is a saved reply in one language, with [Placeholders] in its body.
type Text struct {
	HotelID  tenant.HotelID `gorm:"primaryKey"`
	ID       ID             `gorm:"primaryKey"`
	Language string
	Title    string
	Body     string
}

// TableName implements GORM's Tabler.
func (Text) TableName() string { return "saved_replies" }

// Placeholders lists what a text can have filled in.
func Placeholders() []string {
	return []string{"{name}", "{arrival}", "{departure}", "{nights}", "{reference}", "{hotel}"}
}

// Service keeps the saved texts.
type Service struct{ db *postgres.DB }

// NewService returns the service.
func NewService(db *postgres.DB) *Service { return &Service{db: db} }

// All returns the hotel's texts, by language and then oldest first.
func (s *Service) All(ctx context.Context, scope tenant.Scope) (texts []Text, err error) {
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error { return tx.Order("language, id").Find(&texts).Error })
	return texts, err
}

// Save replaces the text with the same id, or adds one that has none.
func (s *Service) Save(ctx context.Context, scope tenant.Scope, text Text) error {
	text.HotelID = scope.Hotel
	text.Title, text.Body = strings.TrimSpace(plain.Text(text.Title)), strings.TrimSpace(plain.Text(text.Body))
	var problems fault.Fields
	problems.Require("title", text.Title, maxTitle)
	problems.Require("body", text.Body, maxBody)
	if !slices.Contains(i18n.Languages(), text.Language) {
		problems.Add("language", "fault.not_a_choice", "Value", text.Language)
	}
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if text.ID.IsZero() {
			var saved int64
			if err := tx.Model(&Text{}).Count(&saved).Error; err != nil {
				return err
			}
			if text.ID = id.New[Text](); saved >= maxTexts {
				problems.Add("form", "hotel.too_many", "Max", maxTexts)
			}
		}
		if err := problems.Err(); err != nil {
			return err
		}
		if err := tx.Save(&text).Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, "replies.changed", nil)
	})
}

// Delete removes a text, if it is still there.
func (s *Service) Delete(ctx context.Context, scope tenant.Scope, id ID) error {
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if deleted := tx.Delete(&Text{}, "id = ?", id); deleted.Error != nil || deleted.RowsAffected == 0 {
			return deleted.Error
		}
		return audit.Record(tx, scope, "replies.changed", nil)
	})
}

// Draft is a reply that is ready to open. A link is empty when the guest cannot be reached that way.
type Draft struct {
	Title    string
	Email    string
	WhatsApp string
}

// Drafts returns the replies to e: first our plain greeting, which has no title,
// and then the hotel's texts in the guest's language, or failing that in its own.
func (s *Service) Drafts(ctx context.Context, scope tenant.Scope, h hotel.Hotel, e enquiry.Enquiry) ([]Draft, error) {
	texts, err := s.All(ctx, scope)
	if err != nil {
		return nil, err
	}
	lang := cmp.Or(e.Language, h.Language)
	greeting := Text{Language: lang, Body: i18n.For(lang).T("reply.greeting")}
	if e.Nights() > 0 {
		greeting.Body = i18n.For(lang).T("reply.greeting_with_dates")
	}
	if !slices.ContainsFunc(texts, func(t Text) bool { return t.Language == lang }) {
		lang = h.Language
	}

	drafts := []Draft{greeting.draft(h, e)}
	for _, text := range texts {
		if text.Language == lang {
			drafts = append(drafts, text.draft(h, e))
		}
	}
	return drafts, nil
}

func (t Text) draft(h hotel.Hotel, e enquiry.Enquiry) Draft {
	// What is not known leaves a gap that catches the eye before the reply is sent.
	const gap = "…"
	p, nights := i18n.For(t.Language), gap
	if e.Nights() > 0 {
		nights = strconv.Itoa(e.Nights())
	}
	// One pass, so that a guest's name is never read as a placeholder.
	body := strings.NewReplacer(
		"{name}", e.Name, "{arrival}", cmp.Or(p.Date(e.Arrival), gap), "{departure}", cmp.Or(p.Date(e.Departure), gap),
		"{nights}", nights, "{reference}", e.Reference(), "{hotel}", h.Name,
	).Replace(t.Body)

	draft := Draft{Title: t.Title, WhatsApp: contact.WhatsAppLink(e.Phone, h.Country, body)}
	if e.Email != "" {
		draft.Email = contact.MailtoLink(e.Email, p.T("reply.subject", "Hotel", h.Name, "Reference", e.Reference()), body)
	}
	return draft
}
