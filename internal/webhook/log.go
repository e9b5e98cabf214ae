package webhook

import (
	"context"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// LogDays is how long a delivery stays in the log.
const LogDays = 30

// DeliveryID is the "webhook-id" of every attempt and every resend of one delivery.
type DeliveryID = id.Of[Delivery]

// State is how far a delivery has got.
type State string

// The states. Withheld means that the enquiry was held as spam before it could be sent.
const (
	Waiting   State = "waiting"
	Delivered State = "delivered"
	Failed    State = "failed"
	Withheld  State = "withheld"
)

// Delivery is one event for one endpoint, with the result of its latest attempt.
type Delivery struct {
	HotelID    tenant.HotelID `gorm:"primaryKey"`
	ID         DeliveryID     `gorm:"primaryKey"`
	EndpointID EndpointID
	// EnquiryID is nil for a test.
	EnquiryID *enquiry.ID
	Event     Event
	State     State
	// JobID is the only job that may send it.
	JobID       int64
	Attempts    int
	AttemptedAt *time.Time
	Result
	CreatedAt time.Time
}

// TableName implements GORM's Tabler.
func (Delivery) TableName() string { return "webhook_deliveries" }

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

// Resend starts a delivery afresh, at once and under the same id.
func (s *Service) Resend(ctx context.Context, scope tenant.Scope, to EndpointID, delivery DeliveryID) error {
	n, err := s.resend(ctx, scope, to, "id = ?", delivery)
	if err == nil && n == 0 {
		return fault.Missing()
	}
	return err
}

// ResendFailed is [Service.Resend] for all that have been given up. It returns their number.
func (s *Service) ResendFailed(ctx context.Context, scope tenant.Scope, to EndpointID) (int, error) {
	return s.resend(ctx, scope, to, "state = ?", Failed)
}

func (s *Service) resend(ctx context.Context, scope tenant.Scope, to EndpointID, condition string, value any) (int, error) {
	var deliveries []Delivery
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		var endpoint Endpoint
		if err := tx.Take(&endpoint, "id = ?", to).Error; err != nil {
			return err
		}
		if endpoint.State != On {
			return fault.New(fault.Conflict, "webhook.switch_on_first")
		}
		err := resendable(tx, to).Clauses(clause.Locking{Strength: "UPDATE"}).Order("id").Find(&deliveries, condition, value).Error
		if err != nil {
			return err
		}
		return s.enqueue(tx, deliveries)
	})
	return len(deliveries), err
}

// resendable leaves out tests, which are never queued.
func resendable(tx *gorm.DB, to EndpointID) *gorm.DB {
	return tx.Model(&Delivery{}).Where("endpoint_id = ? AND enquiry_id IS NOT NULL", to)
}

// Prune deletes what has been in the log for [LogDays], unless it is still being tried.
func (s *Service) Prune(ctx context.Context) error {
	const perStatement = 5000
	oldest := s.config.Now().AddDate(0, 0, -LogDays)
	return s.db.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		for {
			pruned := tx.Exec(`DELETE FROM webhook_deliveries WHERE (hotel_id, id) IN (
				SELECT hotel_id, id FROM webhook_deliveries WHERE created_at < ? AND state <> 'waiting' LIMIT ?)`, oldest, perStatement)
			if pruned.Error != nil || pruned.RowsAffected < perStatement {
				return pruned.Error
			}
		}
	})
}
