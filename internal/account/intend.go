package account

import (
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/tenant"
)

// IntendOwnersIn records who is to own each of the hotels that the caller's transaction
// has just made. Nothing is sent, and no link exists, until [Service.SendIntended].
func (s *Service) IntendOwnersIn(tx *gorm.DB, actor tenant.Actor, owners map[tenant.HotelID]string) error {
	if len(owners) == 0 {
		return nil
	}
	invitations := make([]Invitation, 0, len(owners))
	for hotel, email := range owners {
		invitation, err := draft(actor.In(hotel), Invitee{Email: email}, tenant.Owner)
		if err != nil {
			return err
		}
		invitations = append(invitations, invitation)
	}
	return tx.Create(&invitations).Error
}
