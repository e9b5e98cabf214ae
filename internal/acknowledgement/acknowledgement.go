// Package acknowledgement tells a guest by email that the enquiry has arrived, where the hotel wants that.
package acknowledgement

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/email"
)

// Anyone can type anyone's address into a form, so acknowledgements are capped a day.
// An address has one cap across all hotels.
const (
	MaxPerAddress = 3
	MaxPerHotel   = 200
)

// maxAge is how late an acknowledgement may still go.
const maxAge = 12 * time.Hour

// Service sends acknowledgements.
type Service struct {
	db      *postgres.DB
	queue   *queue.Queue
	inbound conversation.Domain
}

// NewService returns the service, with its worker added.
func NewService(db *postgres.DB, jobs *queue.Queue, letters *letter.Sender, inbound conversation.Domain) *Service {
	s := &Service{db: db, queue: jobs, inbound: inbound}
	letter.Handle(letters, s.write)
	return s
}

// Enqueue is the dispatch step that has each guest written to whose form asks for that. An enquiry
// that comes round again was released from spam, too late for that. In a flood most addresses are other people's, so none is written to.
func (s *Service) Enqueue(tx postgres.Tx, batch []enquiry.Enquiry) (err error) {
	defer fault.Wrap(&err, "queue acknowledgements")
	settings, err := hotel.LoadMailSettings(tx, enquiry.Hotels(batch)...)
	if err != nil {
		return err
	}
	var others map[tenant.HotelID][]hotel.Form
	if slices.ContainsFunc(batch, func(e enquiry.Enquiry) bool { return e.Form != hotel.Main }) {
		if others, err = hotel.LoadOtherForms(tx, enquiry.Hotels(batch)...); err != nil {
			return err
		}
	}
	var jobs []river.JobArgs
	for _, e := range batch {
		wanted := e.Form == hotel.Main && settings[e.HotelID].Acknowledge ||
			slices.ContainsFunc(others[e.HotelID], func(f hotel.Form) bool { return f.Slug == e.Form && f.Acknowledge })
		if wanted && e.Source == enquiry.FromForm && e.OwedAlert() && e.Email != "" && e.ReleasedAt == nil && !e.PastBudget {
			jobs = append(jobs, sendJob{Hotel: e.HotelID, Enquiry: e.ID})
		}
	}
	return s.queue.Enqueue(tx, jobs...)
}

type sendJob struct {
	Hotel   tenant.HotelID `json:"hotel"`
	Enquiry enquiry.ID     `json:"enquiry"`
}

func (sendJob) Kind() string { return "alert_acknowledge" }

func (sendJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityGuest}
}

// write repeats nothing that the guest typed, not even the name, so the
// form cannot carry a message to a third party.
func (s *Service) write(ctx context.Context, job *river.Job[sendJob]) (letter.Letter, error) {
	var h hotel.Hotel
	var e enquiry.Enquiry
	var allowed bool
	var replyTo string
	err := s.db.AcrossHotels(ctx, "reserve an acknowledgement", func(tx postgres.UnscopedTx) (err error) {
		if err = tx.Take(&e, "hotel_id = ? AND id = ?", job.Args.Hotel, job.Args.Enquiry).Error; err != nil || !e.OwedAlert() {
			return err
		}
		if h, err = hotel.Load(tx, e.HotelID); err != nil {
			return err
		}
		if allowed, err = reserve(tx, e); err != nil || !allowed {
			return err
		}
		if replyTo = h.Contact.Email; s.inbound != "" {
			replyTo, err = s.inbound.GuestAddress(tx, e)
		}
		return err
	})
	if err != nil || !allowed {
		return letter.Letter{}, err
	}

	say, about := i18n.For(cmp.Or(e.Language, h.Language)), []any{"Hotel", h.Name, "Reference", e.Reference()}
	paragraphs := []string{say.T("mail.acknowledgement_body", about...)}
	if e.AboutStay() {
		paragraphs = append(paragraphs, say.T("mail.footer"))
	}
	return letter.Letter{
		To: e.Email, FromName: h.Name, ReplyTo: replyTo, ReplyToName: h.Name, Subject: say.T("mail.acknowledgement_subject", about...),
		Body: email.Letter{
			Language:   say.Language(),
			Heading:    say.T("mail.acknowledgement_heading"),
			Paragraphs: paragraphs,
			Footer:     say.T("mail.acknowledgement_footer"),
		},
		ID: letter.IDOf(job.JobRow), Age: queue.Age(job.JobRow), MaxAge: maxAge, DropLate: true,
		Record: letter.WhenAccepted(func(ctx context.Context) error {
			return s.db.InHotel(ctx, tenant.Background(h.ID), "record an acknowledgement", func(tx postgres.HotelTx) error {
				return enquiry.Record(tx, enquiry.NewEvent(tx.Scope, e.ID, "acknowledged", nil))
			})
		}),
	}, nil
}

// reserve takes a place under both caps, or finds the one that an earlier attempt took.
func reserve(tx postgres.UnscopedTx, e enquiry.Enquiry) (reserved bool, err error) {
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
			"per_hotel": MaxPerHotel, "per_address": MaxPerAddress,
		}).Scan(&reserved).Error
	return reserved, err
}

// mailboxHash ignores a +tag, which reaches the same person.
func mailboxHash(address string) string {
	local, domain, _ := strings.Cut(address, "@")
	local, _, _ = strings.Cut(local, "+")
	return fmt.Sprintf("%x", sha256.Sum256([]byte(local+"@"+domain)))
}
