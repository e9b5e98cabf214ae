package alert

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/email"
)

// Anyone can type anyone's address into a form, so acknowledgements are capped a day.
// An address has one cap across all hotels.
const (
	AcknowledgementsPerAddress = 3
	AcknowledgementsPerHotel   = 200

	acknowledgementWorth = 12 * time.Hour
)

type acknowledgeJob struct {
	Hotel   tenant.HotelID `json:"hotel"`
	Enquiry enquiry.ID     `json:"enquiry"`
}

func (acknowledgeJob) Kind() string { return "alert_acknowledge" }

func (acknowledgeJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityGuest}
}

// sendAcknowledgement repeats nothing that the guest typed, not even the name, so the
// form cannot carry a message to a third party.
func (s *Service) sendAcknowledgement(ctx context.Context, job *river.Job[acknowledgeJob]) error {
	var h hotel.Hotel
	var e enquiry.Enquiry
	var allowed bool
	err := s.lane.AcrossHotels(ctx, func(tx *gorm.DB) (err error) {
		if err = tx.Take(&e, "hotel_id = ? AND id = ?", job.Args.Hotel, job.Args.Enquiry).Error; err != nil || !e.OwedAlert() {
			return err
		}
		if h, err = hotel.Load(tx, e.HotelID); err != nil {
			return err
		}
		allowed, err = reserveAcknowledgement(tx, e)
		return err
	})
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	if err != nil || !allowed {
		return err
	}

	say, about := i18n.For(cmp.Or(e.Language, h.Language)), []any{"Hotel", h.Name, "Reference", e.Reference()}
	sent, err := s.sendLetter(ctx, mailer.Message{
		To: e.Email, ReplyTo: h.Contact.Email, ReplyToName: h.Name,
		Subject: say.T("mail.acknowledgement_subject", about...), MessageID: s.letterID(job.JobRow),
	}, email.Letter{
		Language:   say.Language(),
		Heading:    say.T("mail.acknowledgement_heading"),
		Paragraphs: []string{say.T("mail.acknowledgement_body", about...), say.T("mail.footer")},
		Footer:     say.T("mail.acknowledgement_footer"),
	}, job.CreatedAt, acknowledgementWorth)
	if !sent {
		return err
	}
	scope := tenant.Background(h.ID)
	return s.lane.InHotel(ctx, scope, func(tx *gorm.DB) error {
		return enquiry.Record(tx, enquiry.NewEvent(scope, e.ID, "acknowledged", nil))
	})
}

// reserveAcknowledgement takes a place under both caps, or finds the one that an earlier attempt took.
func reserveAcknowledgement(tx *gorm.DB, e enquiry.Enquiry) (reserved bool, err error) {
	address, ok := contact.Mailbox(e.Email)
	if !ok {
		return false, nil
	}
	if err := tx.Exec(`SELECT pg_advisory_xact_lock(hashtext('hotelierkit acknowledgements'))`).Error; err != nil {
		return false, err
	}
	err = tx.Raw(`
		WITH taken AS (
			INSERT INTO acknowledgements (hotel_id, enquiry_id, address_hash)
			SELECT @hotel, @enquiry, decode(@address, 'hex')
			WHERE (SELECT count(*) FROM acknowledgements WHERE hotel_id = @hotel AND at > now() - interval '24 hours') < @per_hotel
			  AND (SELECT count(*) FROM acknowledgements
			       WHERE address_hash = decode(@address, 'hex') AND at > now() - interval '24 hours') < @per_address
			ON CONFLICT DO NOTHING RETURNING true)
		SELECT EXISTS (SELECT FROM taken) OR EXISTS (SELECT FROM acknowledgements WHERE hotel_id = @hotel AND enquiry_id = @enquiry)`,
		map[string]any{
			"hotel": e.HotelID, "enquiry": e.ID, "address": mailboxHash(address),
			"per_hotel": AcknowledgementsPerHotel, "per_address": AcknowledgementsPerAddress,
		}).Scan(&reserved).Error
	return reserved, err
}

// mailboxHash ignores a +tag, which reaches the same person.
func mailboxHash(address string) string {
	local, domain, _ := strings.Cut(address, "@")
	local, _, _ = strings.Cut(local, "+")
	return fmt.Sprintf("%x", sha256.Sum256([]byte(local+"@"+domain)))
}
