package spam

import (
	"context"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Service screens enquiries and keeps the hotels' block lists.
type Service struct {
	db      *postgres.DB
	traffic *Traffic
}

// NewService returns the service.
func NewService(db *postgres.DB) *Service { return &Service{db: db, traffic: NewTraffic()} }

// blockList is a BlockList as it is stored.
type blockList struct {
	HotelID tenant.HotelID `gorm:"primaryKey"`
	Entries BlockList      `gorm:"serializer:json"`
}

// Screen is the dispatch step that gives each enquiry in the batch its verdict.
func (s *Service) Screen(tx *gorm.DB, batch []enquiry.Enquiry) error {
	hotels, _ := enquiry.Keys(batch)
	var stored []blockList
	if err := tx.Find(&stored, "hotel_id = ANY(?::uuid[])", hotels).Error; err != nil {
		return err
	}
	lists := map[tenant.HotelID]BlockList{}
	for _, list := range stored {
		lists[list.HotelID] = list.Entries
	}
	for i := range batch {
		e := &batch[i]
		sample := Sample{Name: e.Name, Email: e.Email, Message: e.Message, HasStay: e.Nights() > 0, Honeypot: e.Honeypot}
		sample.Repeated, sample.Burst = s.traffic.Observe(e.HotelID, e.Message, e.ReceivedAt)
		if verdict := Judge(sample, lists[e.HotelID]); verdict.Held {
			e.Spam = true
			for _, reason := range verdict.Reasons {
				e.SpamReasons = append(e.SpamReasons, string(reason))
			}
		}
	}
	return nil
}

// BlockList returns the hotel's list.
func (s *Service) BlockList(ctx context.Context, scope tenant.Scope) (BlockList, error) {
	var stored blockList
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) error { return tx.Find(&stored).Error })
	return stored.Entries, err
}

// SetBlockList replaces the hotel's list with what was typed. It applies to enquiries from now on.
func (s *Service) SetBlockList(ctx context.Context, scope tenant.Scope, typed string) error {
	list, err := ParseBlockList(typed)
	if err != nil {
		return err
	}
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&blockList{scope.Hotel, list}).Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, "alerts.block_list_changed", nil)
	})
}
