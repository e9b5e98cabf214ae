package alert

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// outcome is what a mail server made of one copy.
type outcome struct {
	state      State
	answer     string
	relayFault bool
}

// changesFrom is the condition on a copy that the outcome can change. An acceptance
// counts even for a copy that was withdrawn meanwhile, since the email did go. A bounce
// can overtake the record of the acceptance, and must not be undone by it.
func (o outcome) changesFrom() string {
	switch o.state {
	case Accepted:
		return `state NOT IN ('accepted', 'bounced')`
	case Bounced:
		return `state <> 'bounced'`
	default:
		return unsent
	}
}

// record writes an outcome to the delivery log and, for a real alert, to its enquiry.
func (s *Service) record(ctx context.Context, a Alert, o outcome) error {
	return s.lane.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if err := lockEnquiryOf(tx, a, o.state == Accepted); err != nil {
			return err
		}
		changed, err := logAttempt(tx, a, o)
		if err != nil || !changed || a.EnquiryID == nil || o.state == a.State {
			return err
		}
		if o.state == Accepted && a.Resent {
			if err := resolve(tx, a); err != nil {
				return err
			}
		}
		details := enquiry.Details{"Recipient": a.Recipient}
		return enquiry.Record(tx, enquiry.NewEvent(tenant.Background(a.HotelID), *a.EnquiryID, "alert_"+string(o.state), details))
	})
}

// lockEnquiryOf also stamps the enquiry when asked: after a mail server's acceptance, never before.
func lockEnquiryOf(tx *gorm.DB, a Alert, stamp bool) error {
	if stamp {
		return tx.Exec(`
			UPDATE enquiries SET hotel_alerted_at = coalesce(hotel_alerted_at, now())
			WHERE hotel_id = ? AND id = ? AND status <> 'erased'`, a.HotelID, a.EnquiryID).Error
	}
	return tx.Exec(`SELECT FROM enquiries WHERE hotel_id = ? AND id = ? FOR NO KEY UPDATE`, a.HotelID, a.EnquiryID).Error
}

func logAttempt(tx *gorm.DB, a Alert, o outcome) (changed bool, err error) {
	refused := a.EnquiryID != nil && (o.state == Failed || o.state == Bounced)
	result := tx.Exec(`
		WITH changed AS (
			UPDATE alerts a
			SET state = ?, answer = ?, relay_fault = ?, changed_at = now(), first_tried_at = coalesce(first_tried_at, now()),
			    unresolved = ? AND NOT EXISTS (
			        SELECT FROM alerts later
			        WHERE later.hotel_id = a.hotel_id AND later.enquiry_id = a.enquiry_id AND later.recipient = a.recipient
			          AND later.created_at > a.created_at AND later.state || '' = 'accepted')
			WHERE hotel_id = ? AND id = ? AND (`+o.changesFrom()+`) IS TRUE -- by key, not by a partial index
			RETURNING hotel_id, id, state, answer)
		INSERT INTO alert_attempts (hotel_id, alert_id, state, answer) SELECT * FROM changed`,
		o.state, o.answer, o.relayFault, refused, a.HotelID, a.ID)
	return result.RowsAffected > 0, result.Error
}

// resolve clears the failures that an accepted copy makes good: its own recipient's,
// and those of addresses that are no longer recipients.
func resolve(tx *gorm.DB, a Alert) error {
	return tx.Exec(`
		UPDATE alerts SET unresolved = false
		WHERE hotel_id = ? AND enquiry_id = ? AND unresolved
		  AND (recipient = ? OR NOT (SELECT alert_emails @> to_jsonb(recipient) FROM hotels WHERE id = alerts.hotel_id))`,
		a.HotelID, a.EnquiryID, a.Recipient).Error
}
