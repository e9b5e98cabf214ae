package enquiry

import (
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Keys returns the batch's hotel ids and enquiry ids as two arrays, for
// unnest(?::uuid[], ?::uuid[]) in a query across hotels.
func Keys(batch []Enquiry) (hotels, ids any) {
	return postgres.Column(batch, func(e Enquiry) tenant.HotelID { return e.HotelID }),
		postgres.Column(batch, func(e Enquiry) ID { return e.ID })
}

// MarkDispatched takes the batch out of the outbox, and stores its spam verdicts.
func MarkDispatched(tx *gorm.DB, batch []Enquiry, now time.Time) error {
	for i := range batch {
		batch[i].DispatchedAt = &now
	}
	hotels, ids := Keys(batch)
	return tx.Exec(`
		UPDATE enquiries e SET dispatched_at = ?, spam = b.spam, spam_reasons = b.reasons
		FROM unnest(?::uuid[], ?::uuid[], ?::bool[], ?::jsonb[]) b (hotel_id, id, spam, reasons)
		WHERE (e.hotel_id, e.id) = (b.hotel_id, b.id)`, now, hotels, ids,
		postgres.Column(batch, func(e Enquiry) bool { return e.Spam }),
		postgres.Column(batch, func(e Enquiry) []byte { return sqlJSON(e.SpamReasons) })).Error
}
