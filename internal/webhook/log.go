package webhook

import (
	"context"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// LogDays is how long a delivery stays in the log.
const LogDays = 30

// Line is a delivery as the log shows it.
type Line struct {
	Delivery
	SubmissionKey uuid.NullUUID `gorm:"type:uuid"`
}

// Reference is that of the enquiry. A test has none.
func (l Line) Reference() string {
	if l.EnquiryID == nil {
		return ""
	}
	return enquiry.Enquiry{ID: *l.EnquiryID, SubmissionKey: l.SubmissionKey}.Reference()
}

// Log is a page of an endpoint's deliveries, newest first.
type Log struct {
	Lines []Line
	More  bool
	// Failed counts, in the whole log, what [Service.ResendFailed] would send.
	Failed int64
}

// Log returns the deliveries that are older than before, or the newest when that is zero.
func (s *Service) Log(ctx context.Context, scope tenant.Scope, of EndpointID, before DeliveryID) (log Log, err error) {
	const perPage = 25
	if before.IsZero() {
		before.UUID = uuid.Max
	}
	err = s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		err := tx.Raw(`SELECT d.*, e.submission_key FROM webhook_deliveries d
			LEFT JOIN enquiries e ON (e.hotel_id, e.id) = (d.hotel_id, d.enquiry_id)
			WHERE d.endpoint_id = ? AND d.id < ? ORDER BY d.id DESC LIMIT ?`, of, before, perPage+1).Scan(&log.Lines).Error
		if err != nil {
			return err
		}
		return resendable(tx, of).Where("state = ?", Failed).Count(&log.Failed).Error
	})
	log.More, log.Lines = len(log.Lines) > perPage, log.Lines[:min(len(log.Lines), perPage)]
	return log, err
}
