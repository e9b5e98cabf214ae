package conversation

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/riverqueue/river"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/email"
)

type sendJob struct {
	Hotel   tenant.HotelID `json:"hotel"`
	Message ID             `json:"message"`
}

func (sendJob) Kind() string { return "message_send" }

func (sendJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityNotice}
}

// surroundings are a message with its enquiry and its hotel.
type surroundings struct {
	message Message
	enquiry enquiry.Enquiry
	routing hotel.Routing
}

func load(tx postgres.HotelTx, id ID) (about surroundings, err error) {
	if err = tx.Take(&about.message, "id = ?", id).Error; err != nil {
		return about, err
	}
	if about.enquiry, err = enquiry.Load(tx, about.message.EnquiryID); err != nil {
		return about, err
	}
	about.routing, err = hotel.LoadRouting(tx)
	return about, err
}

// writeMessage makes the email, if the message is still this job's to send. It goes
// to the enquiry's address of this moment, so correcting a typo saves one that is being retried.
func (s *Service) writeMessage(ctx context.Context, job *river.Job[sendJob]) (l letter.Letter, err error) {
	scope := tenant.Background(job.Args.Hotel)
	var about surroundings
	err = s.config.Lane.InHotel(ctx, scope, "load a message", func(tx postgres.HotelTx) error {
		if about, err = load(tx, job.Args.Message); err != nil {
			return err
		}
		if l.References, err = references(tx, about.enquiry, about.message); err != nil {
			return err
		}
		if l.ReplyTo = HotelReplyTo(about.routing, about.enquiry); s.config.Domain != "" {
			l.ReplyTo, err = s.config.Domain.GuestAddress(tx, about.enquiry)
		}
		return err
	})
	m, e, h := about.message, about.enquiry, about.routing.Hotel
	if err != nil || !m.State.Unsent() || m.JobID != job.ID {
		return letter.Letter{}, err
	}
	if e.Email == "" {
		return letter.Letter{}, s.record(ctx, m, Failed, NoAddress.In(i18n.For(h.Language)))
	}

	l.To, l.FromName, l.ReplyToName, l.Personal = e.Email, h.Name, h.Name, true
	language := cmp.Or(e.Language, h.Language)
	l.Subject, l.Body = m.Subject, email.Message{Language: language, Text: m.Text, Button: m.Button(s.config.BaseURL, language)}
	l.ID = letter.Token(m.HotelID, m.ID)
	l.Headers, l.MaxAge = letter.TokenHeaders(l.ID), letter.GiveUpAfter
	if len(m.Attempts) > 0 {
		l.Age = s.config.Now().Sub(m.Attempts[0].At)
	}
	l.Files = func(ctx context.Context) ([]mailer.File, error) { return s.readFiles(ctx, scope, m) }
	m.Address = l.To
	l.Record = func(ctx context.Context, o letter.Outcome) error { return s.record(ctx, m, State(o.State), o.Answer) }
	return l, nil
}

// references lists the earlier mails of the thread that the guest has: the first, and the last few.
func references(tx postgres.HotelTx, e enquiry.Enquiry, m Message) (ids []string, err error) {
	const maxReferences = 10
	err = tx.Model(&Message{}).Order("position").
		Where("enquiry_id = ? AND position < ? AND mail_id <> '' AND NOT automatic AND NOT stranger", e.ID, m.Position).
		Where("state NOT IN ?", []State{Bounced, Failed, Held}).Pluck("mail_id", &ids).Error
	if e.Mail != nil && e.Mail.MessageID != "" {
		ids = slices.Insert(ids, 0, e.Mail.MessageID)
	}
	if len(ids) > maxReferences {
		ids = slices.Delete(ids, 1, len(ids)-maxReferences+1)
	}
	return ids, err
}

func (s *Service) readFiles(ctx context.Context, scope tenant.Scope, m Message) (files []mailer.File, err error) {
	for _, file := range m.Files {
		content := make([]byte, file.Size)
		if _, err := io.ReadFull(s.config.Enquiries.ReadFile(ctx, scope, m.EnquiryID, file), content); err != nil {
			return nil, err
		}
		files = append(files, mailer.File{Name: file.Name, Type: file.Type, Content: content})
	}
	return files, nil
}

// Sweep gives a new job to each unsent message that has no live one. Only the job
// that a message names may send it, so even a wrong guess here doubles nothing.
func (s *Service) Sweep(ctx context.Context) error {
	const maxRevived = 200
	return s.config.DB.AcrossHotels(ctx, "revive messages", func(tx postgres.UnscopedTx) error {
		var orphans []Message
		err := tx.Raw(`SELECT hotel_id, id FROM messages WHERE `+unsent+` AND `+queue.Orphaned+` AND `+hotel.IsNotDeleted("hotel_id")+`
			LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, maxRevived).Scan(&orphans).Error
		for i := 0; err == nil && i < len(orphans); i++ {
			if err = s.enqueue(tx, &orphans[i]); err == nil {
				err = tx.Model(&orphans[i]).Update("job_id", orphans[i].JobID).Error
			}
		}
		return err
	})
}

// enqueue adds the job that sends m, and names it there.
func (s *Service) enqueue(tx postgres.Tx, m *Message) error {
	jobs, err := s.config.Queue.EnqueueWith(tx, []river.InsertManyParams{{Args: sendJob{Hotel: m.HotelID, Message: m.ID}}})
	if err == nil {
		m.JobID = jobs[0]
	}
	return err
}
