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
	hotelIDs, enquiryIDs := make([]tenant.HotelID, len(batch)), make([]ID, len(batch))
	for i, e := range batch {
		hotelIDs[i], enquiryIDs[i] = e.HotelID, e.ID
	}
	return postgres.Array(hotelIDs), postgres.Array(enquiryIDs)
}

// MarkDispatched takes the batch out of the outbox, and stores its spam verdicts.
func MarkDispatched(tx *gorm.DB, batch []Enquiry, now time.Time) error {
	spam, reasons := make([]bool, len(batch)), make([][]byte, len(batch))
	for i := range batch {
		batch[i].DispatchedAt = &now
		spam[i], reasons[i] = batch[i].Spam, sqlJSON(batch[i].SpamReasons)
	}
	hotels, ids := Keys(batch)
	return tx.Exec(`
		UPDATE enquiries e SET dispatched_at = ?, spam = b.spam, spam_reasons = b.reasons
		FROM unnest(?::uuid[], ?::uuid[], ?::bool[], ?::jsonb[]) b (hotel_id, id, spam, reasons)
		WHERE (e.hotel_id, e.id) = (b.hotel_id, b.id)`,
		now, hotels, ids, postgres.Array(spam), postgres.Array(reasons)).Error
}
