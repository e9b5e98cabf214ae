package alert

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Log answers "was the hotel told, when, and if not, why?" for one enquiry.
type Log struct {
	// Owed is false for held and manual enquiries.
	Owed   bool
	Missed bool
	// Copies are newest first.
	Copies []Copy
}

// Copy is an Alert with its attempts, oldest first.
type Copy struct {
	Alert
	Attempts []Attempt
}

// Attempt is one answer of a mail server about one copy.
type Attempt struct {
	AlertID ID
	At      time.Time
	State   State
	Answer  string
}

// Log returns an enquiry's delivery log.
func (s *Service) Log(ctx context.Context, scope tenant.Scope, e enquiry.Enquiry) (Log, error) {
	log := Log{Owed: e.OwedAlert()}
	var alerts []Alert
	var attempts []Attempt
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if err := tx.Order("created_at DESC, id").Find(&alerts, "enquiry_id = ?", e.ID).Error; err != nil {
			return err
		}
		err := tx.Raw(`
			SELECT t.* FROM alerts a JOIN alert_attempts t ON t.hotel_id = a.hotel_id AND t.alert_id = a.id
			WHERE a.enquiry_id = ? ORDER BY t.at`, e.ID).Scan(&attempts).Error
		if err != nil {
			return err
		}
		return tx.Raw(`SELECT EXISTS (SELECT FROM missed_enquiries WHERE enquiry_id = ?)`, e.ID).Scan(&log.Missed).Error
	})
	byAlert := map[ID][]Attempt{}
	for _, attempt := range attempts {
		byAlert[attempt.AlertID] = append(byAlert[attempt.AlertID], attempt)
	}
	for _, a := range alerts {
		log.Copies = append(log.Copies, Copy{Alert: a, Attempts: byAlert[a.ID]})
	}
	return log, err
}
