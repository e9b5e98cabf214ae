package alert

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// CountMissed counts the hotel's enquiries whose alert is missed.
func (s *Service) CountMissed(ctx context.Context, scope tenant.Scope) (count int, err error) {
	err = s.db.InHotel(ctx, scope, "count missed alerts", func(tx postgres.HotelTx) error {
		count, err = CountMissedIn(tx)
		return err
	})
	return count, err
}

// MissedRecipients lists those whom [Service.ResendMissed] may write to: the recipients of the forms with a missed alert.
func (s *Service) MissedRecipients(ctx context.Context, scope tenant.Scope) (recipients hotel.Recipients, err error) {
	err = s.db.InHotel(ctx, scope, "list the recipients of missed alerts", func(tx postgres.HotelTx) error {
		routing, err := hotel.LoadRouting(tx)
		if err != nil {
			return err
		}
		var forms []string
		err = tx.Raw(`SELECT DISTINCT form FROM enquiries WHERE id IN (SELECT enquiry_id FROM missed_enquiries) ORDER BY form`).Scan(&forms).Error
		recipients = routing.Recipients(forms...)
		return err
	})
	return recipients, err
}

// CountMissedIn is [Service.CountMissed] in the caller's transaction.
func CountMissedIn(tx postgres.HotelTx) (count int, err error) {
	err = tx.Raw(`SELECT count(*) FROM missed_enquiries`).Scan(&count).Error
	return count, err
}

// noticeMissed announces each newly missed alert once, and forgets those that were put
// right so that they can be announced again. What is not screened yet may be spam, and waits.
func (s *Service) noticeMissed(tx postgres.UnscopedTx) error {
	var missed []enquiry.Enquiry
	err := tx.Raw(`
		WITH missed AS MATERIALIZED (SELECT hotel_id, enquiry_id FROM missed_enquiries WHERE dispatched AND `+hotel.IsNotDeleted("hotel_id")+`),
		forgotten AS (
			DELETE FROM noticed_misses n
			WHERE NOT EXISTS (SELECT FROM missed WHERE hotel_id = n.hotel_id AND enquiry_id = n.enquiry_id)
			  AND `+postgres.HotelNotLocked("n.hotel_id")+`),
		noticed AS (
			INSERT INTO noticed_misses (hotel_id, enquiry_id)
			SELECT * FROM (SELECT * FROM missed EXCEPT SELECT hotel_id, enquiry_id FROM noticed_misses) fresh
			WHERE `+postgres.HotelNotLocked("fresh.hotel_id")+` ORDER BY 2 LIMIT ?
			ON CONFLICT DO NOTHING RETURNING hotel_id, enquiry_id)
		SELECT `+enquiry.Columns("e")+`
		FROM noticed n JOIN enquiries e ON e.hotel_id = n.hotel_id AND e.id = n.enquiry_id`, sweepBatch).Scan(&missed).Error
	if err != nil || len(missed) == 0 {
		return err
	}
	events := make([]enquiry.Event, len(missed))
	for i, e := range missed {
		events[i] = enquiry.NewEvent(tenant.Background(e.HotelID), e.ID, "alert_missed", nil)
	}
	if err := enquiry.Record(tx, events...); err != nil {
		return err
	}
	for _, hook := range s.onMissed {
		if err := hook(tx, missed); err != nil {
			return err
		}
	}
	return nil
}
