package enquiry

import (
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// UnassignAll frees every enquiry that a person has taken, in the caller's transaction.
func (s *Service) UnassignAll(tx *gorm.DB, scope tenant.Scope, user tenant.UserID) error {
	// A batch at a time, since a person may have taken years of them.
	const batchSize = 500
	for {
		var taken []Enquiry
		err := postgres.Locked(tx).Order("id").Limit(batchSize).Find(&taken, "assignee_id = ?", user).Error
		if err != nil || len(taken) == 0 {
			return err
		}
		if err := s.apply(tx, scope, Change{Assignee: &Assignee{}}, taken); err != nil {
			return err
		}
	}
}
