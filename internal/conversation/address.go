package conversation

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/stale"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Domain is the one whose mail is passed to us. It is empty when no inbound mail is set up.
type Domain string

// Address takes mail for one purpose, from whoever knows it. Each is made when it is first needed.
type Address struct {
	HotelID tenant.HotelID
	// Mailbox is the part before the @, with 128 random bits.
	Mailbox string
	// EnquiryID is nil for the hotel's forwarding address.
	EnquiryID *enquiry.ID
	// Recipient is the one whose alerts have this as their Reply-To. It is empty for the guest's.
	Recipient string
}

// TableName implements GORM's Tabler.
func (Address) TableName() string { return "mail_addresses" }

// GuestAddress returns the one at which the guest's answers join the enquiry's thread.
func (d Domain) GuestAddress(tx postgres.Tx, e enquiry.Enquiry) (string, error) {
	return d.ensure(tx, "reply", Address{HotelID: e.HotelID, EnquiryID: &e.ID})
}

// HotelReplyTo is where a guest's answers go without inbound mail. It is the hotel's public
// address, and only failing that a recipient's, since an answer to our own would be lost.
func HotelReplyTo(r hotel.Routing, e enquiry.Enquiry) string {
	if r.Hotel.Contact.Email != "" {
		return r.Hotel.Contact.Email
	}
	return r.RecipientsOf(e.Form)[0]
}

// RecipientAddress returns the address at which a recipient of the enquiry's alerts answers the guest.
func (d Domain) RecipientAddress(tx postgres.Tx, e enquiry.Enquiry, recipient string) (string, error) {
	return d.ensure(tx, "answer", Address{HotelID: e.HotelID, EnquiryID: &e.ID, Recipient: recipient})
}

// ensure returns the address that has a's purpose. The word in front only helps people tell the kinds apart.
func (d Domain) ensure(tx postgres.Tx, word string, a Address) (_ string, err error) {
	defer fault.Wrap(&err, "make a mail address")
	a.Mailbox = word + "-" + strings.ToLower(rand.Text())
	// Senders of all hotels share their connections, so none waits for a hotel that is locked.
	err = tx.Exec(`
		INSERT INTO mail_addresses (hotel_id, mailbox, enquiry_id, recipient)
		SELECT id, ?, ?::uuid, ? FROM hotels WHERE id = ? AND `+hotel.NotDeleted+` FOR KEY SHARE NOWAIT
		ON CONFLICT DO NOTHING`, a.Mailbox, a.EnquiryID, a.Recipient, a.HotelID).Error
	if err != nil {
		return "", err
	}
	purpose := map[string]any{"hotel_id": a.HotelID, "enquiry_id": nil, "recipient": a.Recipient}
	if a.EnquiryID != nil {
		purpose["enquiry_id"] = *a.EnquiryID
	}
	err = tx.Where(purpose).Take(&a).Error
	return a.Mailbox + "@" + string(d), err
}

// ForwardingAddress returns the one at which the hotel's mail becomes enquiries.
func (s *Service) ForwardingAddress(ctx context.Context, scope tenant.Scope) (address string, err error) {
	err = s.config.DB.InHotel(ctx, scope, "read the forwarding address", func(tx postgres.HotelTx) error {
		address, err = s.forwardingAddress(tx)
		return err
	})
	return address, err
}

func (s *Service) forwardingAddress(tx postgres.HotelTx) (string, error) {
	if s.config.Domain == "" {
		return "", fault.New(fault.Conflict, "message.no_inbound")
	}
	return s.config.Domain.ensure(tx, "inbox", Address{HotelID: tx.Scope.Hotel})
}

// ReplaceForwardingAddress ends the present one at once. A page that showed an earlier one replaces nothing.
func (s *Service) ReplaceForwardingAddress(ctx context.Context, scope tenant.Scope) error {
	return s.config.DB.InHotel(ctx, scope, "replace the forwarding address", func(tx postgres.HotelTx) error {
		if err := hotel.Lock(tx); err != nil {
			return err
		}
		present, err := s.forwardingAddress(tx)
		if err != nil {
			return err
		}
		if err := stale.Check(scope, present); err != nil {
			return err
		}
		if err := tx.Delete(&Address{}, "enquiry_id IS NULL").Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, "forwarding.replaced", nil)
	})
}

// FindAddress returns ours for an envelope's recipient, or [fault.NotFound]. The mailbox alone
// decides, so mail that still reaches us under an earlier domain is not lost.
func (s *Service) FindAddress(ctx context.Context, recipient string) (a Address, err error) {
	mailbox, _, _ := strings.Cut(strings.ToLower(strings.Trim(plain.Line(recipient), `<>"`)), "@")
	mailbox, _, _ = strings.Cut(mailbox, "+")
	err = s.config.DB.StatementAcrossHotels(ctx, "find a mail address", func(tx postgres.UnscopedTx) error {
		return tx.Where(hotel.IsNotDeleted("hotel_id")).Take(&a, "mailbox = ?", mailbox).Error
	})
	return a, err
}
