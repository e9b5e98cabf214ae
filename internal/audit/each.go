package audit

import (
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// RecordEach is [Record] for one action in each of several hotels, in one statement.
func RecordEach(tx *gorm.DB, actor tenant.Actor, action string, hotels map[tenant.HotelID]Details) error {
	if len(hotels) == 0 {
		return nil
	}
	entries := make([]Entry, 0, len(hotels))
	for hotel, details := range hotels {
		entries = append(entries, Entry{
			ID: id.New[Entry](), HotelID: &hotel, Action: action, Details: details,
			ActorKind: actor.Kind, ActorID: actor.UserID(), ActorName: actor.Name,
		})
	}
	return tx.Create(&entries).Error
}
