package alert

import (
	"slices"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
)

// FanOut is the dispatch step that gives each recipient a copy of each enquiry that is
// owed an alert. It may see an enquiry again, and takes the same few statements
// for a batch of any size.
func (s *Service) FanOut(tx *gorm.DB, batch []enquiry.Enquiry) error {
	owed := slices.DeleteFunc(slices.Clone(batch), func(e enquiry.Enquiry) bool { return !e.OwedAlert() })
	if len(owed) == 0 {
		return nil
	}
	hotels, copies, err := loadStanding(tx, owed)
	if err != nil {
		return err
	}
	var fresh []Alert
	var acknowledgements []river.JobArgs
	for _, e := range owed {
		for _, recipient := range hotels[e.HotelID].Recipients {
			if state := copies[e.ID].latest(recipient).State; state != Accepted && !state.Unsent() {
				fresh = append(fresh, Alert{HotelID: e.HotelID, EnquiryID: &e.ID, Recipient: recipient, Resent: len(copies[e.ID]) > 0})
			}
		}
		if hotels[e.HotelID].Acknowledge && e.Email != "" && e.ReleasedAt == nil && len(copies[e.ID]) == 0 {
			acknowledgements = append(acknowledgements, acknowledgeJob{Hotel: e.HotelID, Enquiry: e.ID})
		}
	}
	if err := s.create(tx, fresh, hotels); err != nil {
		return err
	}
	return s.queue.Enqueue(tx, acknowledgements...)
}
