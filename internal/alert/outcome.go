package alert

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// outcome is what a mail server made of one copy.
type outcome struct {
	of         Alert
	state      State
	answer     string
	relayFault bool
	retryIn    time.Duration
}

// resolves reports whether the outcome can make good the failure of another copy.
func (o outcome) resolves() bool { return o.state == Accepted && o.of.Resent }

// standsAlone reports whether the outcome needs no job, and means the same whatever has become of the enquiry's other copies.
func (o outcome) standsAlone() bool {
	return o.state == Accepted && !o.resolves()
}

// record writes an outcome to the delivery log and, for a real alert, to its enquiry. Most share a
// statement with others. Any other, and one that finds its enquiry locked, waits for the lock by itself.
func (s *Service) record(ctx context.Context, o outcome) error {
	if o.standsAlone() {
		if written, err := s.recordShared(ctx, o); written || err != nil {
			return err
		}
	}
	return s.lane.AcrossHotels(ctx, "record an alert's outcome", func(tx postgres.UnscopedTx) error {
		if err := lockEnquiryOf(tx, o.of); err != nil {
			return err
		}
		switch _, err := writeOutcomes(tx, []outcome{o}); {
		case err == nil && o.state == Retrying:
			return s.scheduleRetry(tx, o.of, o.retryIn)
		case err == nil && o.resolves():
			return resolve(tx, o.of)
		default:
			return err
		}
	})
}

// recordAll is one statement that commits by itself, so once it is sent a kill of this process cannot undo it.
func (s *Service) recordAll(ctx context.Context, outcomes []outcome) (written []bool, err error) {
	err = s.lane.StatementAcrossHotels(ctx, "record alerts' outcomes", func(tx postgres.UnscopedTx) error {
		written, err = writeOutcomes(tx, outcomes)
		return err
	})
	return written, err
}

func lockEnquiryOf(tx postgres.UnscopedTx, a Alert) error {
	return tx.Locked(postgres.ForUpdate).Select("id").Find(&enquiry.Enquiry{}, "hotel_id = ? AND id = ?", a.HotelID, a.EnquiryID).Error
}

// writeOutcomes passes over an outcome whose enquiry is locked or gone, so that it waits for nobody.
// The enquiry is stamped here: after a mail server's acceptance, never before.
//
// An acceptance counts even for a copy that was withdrawn meanwhile, since the email did go. A bounce can
// overtake the record of the acceptance, and is not undone by it. Writing either a second time changes nothing.
func writeOutcomes(tx postgres.UnscopedTx, outcomes []outcome) (written []bool, err error) {
	err = tx.Raw(`
		WITH given AS MATERIALIZED (
			SELECT *, enquiry_id IS NULL OR EXISTS (
				SELECT FROM enquiries WHERE hotel_id = o.hotel_id AND id = o.enquiry_id FOR NO KEY UPDATE SKIP LOCKED) AS held
			FROM unnest(?::uuid[], ?::uuid[], ?::uuid[], ?::text[], ?::text[], ?::text[], ?::boolean[], ?::uuid[], ?::boolean[])
				WITH ORDINALITY AS o (hotel_id, id, enquiry_id, was, state, answer, relay_fault, event_id, of_message, place)
		), stamped AS (
			UPDATE enquiries e SET hotel_alerted_at = now() FROM given o
			WHERE o.held AND o.state = 'accepted' AND NOT o.of_message AND e.hotel_id = o.hotel_id AND e.id = o.enquiry_id
			  AND (e.hotel_alerted_at IS NULL AND e.status <> 'erased') IS TRUE
		), changed AS (
			UPDATE alerts a
			SET state = o.state, answer = o.answer, relay_fault = o.relay_fault,
			    changed_at = now(), first_tried_at = coalesce(a.first_tried_at, now()),
			    unresolved = o.state IN ('failed', 'bounced') AND a.enquiry_id IS NOT NULL AND `+noLaterCopyAccepted+`
			FROM given o
			WHERE o.held AND a.hotel_id = o.hotel_id AND a.id = o.id AND CASE o.state
				WHEN 'accepted' THEN a.state NOT IN ('accepted', 'bounced')
				WHEN 'bounced' THEN a.state <> 'bounced'
				ELSE a.`+unsent+` END
			RETURNING o.*, a.recipient
		), attempts AS (
			INSERT INTO alert_attempts (hotel_id, alert_id, state, answer) SELECT hotel_id, id, state, answer FROM changed
		), history AS (
			INSERT INTO enquiry_events (hotel_id, enquiry_id, id, kind, actor_kind, details)
			SELECT hotel_id, enquiry_id, event_id, 'alert_' || state, ?, jsonb_build_object('Recipient', recipient)
			FROM changed WHERE enquiry_id IS NOT NULL AND state <> was AND NOT (of_message AND state = 'accepted')
		)
		SELECT held FROM given ORDER BY place`,
		postgres.Column(outcomes, func(o outcome) tenant.HotelID { return o.of.HotelID }),
		postgres.Column(outcomes, func(o outcome) ID { return o.of.ID }),
		postgres.Column(outcomes, func(o outcome) *enquiry.ID { return o.of.EnquiryID }),
		postgres.Column(outcomes, func(o outcome) string { return string(o.of.State) }),
		postgres.Column(outcomes, func(o outcome) string { return string(o.state) }),
		postgres.Column(outcomes, func(o outcome) string { return o.answer }),
		postgres.Column(outcomes, func(o outcome) bool { return o.relayFault }),
		postgres.Column(outcomes, func(outcome) id.Of[enquiry.Event] { return id.New[enquiry.Event]() }),
		postgres.Column(outcomes, func(o outcome) bool { return o.of.MessageID != nil }),
		tenant.System).Find(&written).Error
	return written, err
}

// noLaterCopyAccepted hides its state from the planner, which would otherwise read the index of all accepted copies.
const noLaterCopyAccepted = `NOT EXISTS (
	SELECT FROM alerts later
	WHERE later.hotel_id = a.hotel_id AND later.enquiry_id = a.enquiry_id AND later.recipient = a.recipient
	  AND later.message_id IS NOT DISTINCT FROM a.message_id AND later.created_at > a.created_at AND later.state || '' = 'accepted')`

// resolve clears the failures that an accepted copy makes good: its own recipient's, and those of
// addresses that are no longer recipients. A copy whose bounce came first makes nothing good.
func resolve(tx postgres.UnscopedTx, a Alert) error {
	return tx.Model(&Alert{}).Where("hotel_id = ? AND enquiry_id = ? AND unresolved", a.HotelID, a.EnquiryID).
		Where("message_id IS NOT DISTINCT FROM ?::uuid", a.MessageID).
		Where("recipient = ? OR NOT "+stillRecipient("alerts"), a.Recipient).
		Where("(SELECT state FROM alerts own WHERE own.hotel_id = ? AND own.id = ?) = 'accepted'", a.HotelID, a.ID).
		Update("unresolved", false).Error
}
