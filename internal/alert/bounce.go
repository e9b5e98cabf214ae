package alert

import (
	"context"
	"regexp"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// RecordReport marks the copy that has bounced, which makes its alert missed, or notes a delay
// in its log. It returns false for any other mail. Hearing a report twice changes nothing.
func (s *Service) RecordReport(ctx context.Context, r letter.Report) (found bool, err error) {
	find := s.findByToken
	if r.MessageID == "" {
		find = s.findBySubject
	}
	match, err := find(ctx, r)
	if err != nil || len(match) == 0 {
		return false, err
	}
	if match[0].Digest {
		return true, s.recordDigestReport(ctx, match[0], r)
	}
	if r.Delayed {
		return true, s.recordDelay(ctx, match[0], r.Answer())
	}
	return true, s.record(ctx, outcome{of: match[0], state: Bounced, answer: r.Answer()})
}

func (s *Service) findByToken(ctx context.Context, r letter.Report) (match []Alert, err error) {
	hotel, id, ok := letter.ParseToken[Alert](r.MessageID)
	if !ok {
		return nil, nil
	}
	err = s.db.InHotel(ctx, tenant.Background(hotel), "find a reported alert", func(tx postgres.HotelTx) error {
		return tx.Find(&match, "id = ?", id).Error
	})
	return match, err
}

// subjectReference finds the reference with which an alert's subject ends.
var subjectReference = regexp.MustCompile(`\[(\w{4}-\w{4})\]\W*$`)

// findBySubject looks among the unsent copies too, since a report can overtake the record of the acceptance.
func (s *Service) findBySubject(ctx context.Context, r letter.Report) ([]Alert, error) {
	reference := subjectReference.FindStringSubmatch(r.Subject)
	if reference == nil {
		return nil, nil
	}
	var recent []struct {
		Alert
		Key enquiry.ID
	}
	err := s.db.StatementAcrossHotels(ctx, "find a reported alert", func(tx postgres.UnscopedTx) error {
		columns := postgres.Columns[Alert]("alerts")
		return tx.Raw(`
			SELECT `+postgres.Columns[Alert]("a")+`, coalesce(e.submission_key, e.id, a.id) AS key
			FROM (SELECT `+columns+` FROM alerts WHERE state = 'accepted' AND changed_at > ?
			      UNION ALL SELECT `+columns+` FROM alerts WHERE unresolved
			      UNION ALL SELECT `+columns+` FROM alerts WHERE `+unsent+`) AS a
			LEFT JOIN enquiries e ON e.hotel_id = a.hotel_id AND e.id = a.enquiry_id
			WHERE a.recipient = ? AND a.created_at < ? ORDER BY a.created_at DESC`,
			r.At.Add(-time.Hour), strings.ToLower(plain.Line(r.Recipient)), r.At).Scan(&recent).Error
	})
	for _, a := range recent {
		if enquiry.Reference(a.Key.UUID) == reference[1] {
			return []Alert{a.Alert}, err
		}
	}
	return nil, err
}

// recordDelay leaves the copy's state alone: the relay has the message, and a resend would double it.
func (s *Service) recordDelay(ctx context.Context, a Alert, reason string) error {
	return s.lane.AcrossHotels(ctx, "record an alert's delay", func(tx postgres.UnscopedTx) error {
		if err := lockEnquiryOf(tx, a); err != nil {
			return err
		}
		var heard int64
		delay := Attempt{HotelID: a.HotelID, AlertID: a.ID, State: Delayed, Answer: reason}
		if err := tx.Model(&Attempt{}).Where(&delay).Count(&heard).Error; err != nil || heard > 0 {
			return err
		}
		if err := tx.Create(&delay).Error; err != nil || a.EnquiryID == nil {
			return err
		}
		details := enquiry.Details{"Recipient": a.Recipient}
		return enquiry.Record(tx, enquiry.NewEvent(tenant.Background(a.HotelID), *a.EnquiryID, "alert_retrying", details))
	})
}
