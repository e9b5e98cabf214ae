package webhook

import (
	"context"

	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/paging"
	"github.com/hotelierkit/enquiries/internal/postgres"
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
	paging.Position[Delivery]
	// Failed counts, in the whole log, what [Service.ResendFailed] would send.
	Failed int64
}

// Log returns the deliveries that are older than before, or the newest when that is zero.
func (s *Service) Log(ctx context.Context, scope tenant.Scope, of EndpointID, before DeliveryID) (log Log, err error) {
	const perPage = 25
	err = s.db.InHotel(ctx, scope, "read the webhook log", func(tx postgres.HotelTx) error {
		lines := tx.Table("webhook_deliveries d").Select(postgres.Columns[Delivery]("d")+", e.submission_key").
			Joins("LEFT JOIN enquiries e ON (e.hotel_id, e.id) = (d.hotel_id, d.enquiry_id)").Where("d.endpoint_id = ?", of)
		log.Lines, log.Position, err = paging.Read(lines, "d.id", before, perPage, func(l Line) DeliveryID { return l.ID })
		if err != nil {
			return err
		}
		return resendable(tx, of).Where("state = ?", Failed).Count(&log.Failed).Error
	})
	return log, err
}

// Prune deletes what has been in the log for [LogDays], unless it is still being tried.
func (s *Service) Prune(ctx context.Context) error {
	const perStatement = 5000
	cutoff := s.config.Now().AddDate(0, 0, -LogDays)
	return s.db.StatementAcrossHotels(ctx, "prune the webhook log", func(tx postgres.UnscopedTx) error {
		for {
			pruned := tx.Exec(`DELETE FROM webhook_deliveries WHERE (hotel_id, id) IN (
				SELECT hotel_id, id FROM webhook_deliveries WHERE created_at < ? AND state <> 'waiting' LIMIT ? FOR UPDATE SKIP LOCKED)`, cutoff, perStatement)
			if pruned.Error != nil || pruned.RowsAffected < perStatement {
				return pruned.Error
			}
		}
	})
}
