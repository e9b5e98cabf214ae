package conversation

import (
	"context"
	"slices"
	"time"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// maxAttempts bounds a delivery log through a long outage. It keeps the first, and the latest.
const maxAttempts = 20

// record writes down what a mail server made of a message that was sent to sent.Address.
func (s *Service) record(ctx context.Context, sent Message, state State, answer string) error {
	err := s.config.Lane.InHotel(ctx, tenant.Background(sent.HotelID), "record a message's outcome", func(tx postgres.HotelTx) error {
		t, err := s.takeTurn(tx, sent.EnquiryID)
		if err != nil {
			return err
		}
		m := &t.thread[sent.Position-1]
		if !m.log(Attempt{At: s.config.Now(), State: state, Answer: answer}) {
			return nil
		}
		m.Address = sent.Address
		if err := tx.Model(m).Select("state", "attempts", "address").Updates(m).Error; err != nil || !m.State.Undelivered() {
			return err
		}
		if err := t.unanswer(*m); err != nil {
			return err
		}
		return s.tellWriter(t, *m)
	})
	if fault.Is(err, fault.NotFound) {
		return nil // it was erased meanwhile
	}
	return err
}

// log adds an attempt, and reports whether that was news. A bounce can overtake
// the record of the acceptance, and is not undone by it. Hearing either twice changes nothing.
func (m *Message) log(a Attempt) bool {
	switch last := m.LastAttempt(); {
	case m.State.Undelivered(), m.State == Accepted && a.State != Bounced && a.State != Delayed:
		return false
	case a.State == Delayed && last.State == Delayed && last.Answer == a.Answer:
		return false
	case a.State != Delayed:
		m.State = a.State
	}
	if m.Attempts = append(m.Attempts, a); len(m.Attempts) > maxAttempts {
		m.Attempts = slices.Delete(m.Attempts, 1, 2)
	}
	return true
}

// unanswer takes back what sending the message did to its enquiry. The guest waits again,
// unless the hotel has sent the same since.
func (t turn) unanswer(m Message) error {
	if t.enquiry.RepliedAt != nil && t.enquiry.RepliedAt.Equal(m.At) {
		t.enquiry.RepliedAt = nil
		if at := slices.IndexFunc(t.thread, Message.answers); at >= 0 {
			t.enquiry.RepliedAt = &t.thread[at].At
		}
	}
	if slices.ContainsFunc(t.thread[m.Position:], func(later Message) bool { return later.answers() && later.Text == m.Text }) {
		return t.enquiry.Revise()
	}
	return t.enquiry.Waiting(m.At)
}

// RecordReport marks the message that has bounced, or notes a delay in its log. It returns false for any other mail.
func (s *Service) RecordReport(ctx context.Context, r letter.Report) (found bool, err error) {
	if hotel, id, ok := letter.ParseToken[Message](r.MessageID); ok {
		return s.recordReportOf(ctx, r, "hotel_id = ? AND id = ?", hotel, id)
	}
	if r.MessageID != "" || r.Recipient == "" {
		return false, nil
	}
	return s.recordReportOf(ctx, r, "lower(address) = lower(?) AND subject = ? AND at < ?", plain.Line(r.Recipient), plain.Line(r.Subject), r.At)
}

// RecordReportFor is [Service.RecordReport] for a report that came to an enquiry's address and names
// no mail. It is taken to be of the last message to its recipient, if that is recent.
func (s *Service) RecordReportFor(ctx context.Context, hotel tenant.HotelID, of enquiry.ID, r letter.Report) (found bool, err error) {
	const maxAge = 7 * 24 * time.Hour
	return s.recordReportOf(ctx, r, "hotel_id = ? AND enquiry_id = ? AND lower(address) = lower(?) AND at > ?",
		hotel, of, plain.Line(r.Recipient), s.config.Now().Add(-maxAge))
}

func (s *Service) recordReportOf(ctx context.Context, r letter.Report, condition string, values ...any) (found bool, err error) {
	var match []Message
	err = s.config.DB.StatementAcrossHotels(ctx, "find a reported message", func(tx postgres.UnscopedTx) error {
		return tx.Where(condition, values...).Where(hotel.IsNotDeleted("hotel_id")).
			Where("state NOT IN ('', 'held', 'unmailed')").Order("at DESC").Limit(1).Find(&match).Error
	})
	if err != nil || len(match) == 0 {
		return false, err
	}
	state := Bounced
	if r.Delayed {
		state = Delayed
	}
	return true, s.record(ctx, match[0], state, r.Answer())
}
