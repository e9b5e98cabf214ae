package spam

import (
	"context"
	"slices"
	"strings"

	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/stale"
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
func (s *Service) Screen(tx postgres.Tx, batch []enquiry.Enquiry) (err error) {
	defer fault.Wrap(&err, "screen for spam")
	lists, err := LoadBlockLists(tx, enquiry.Hotels(batch)...)
	if err != nil {
		return err
	}
	for i := range batch {
		e := &batch[i]
		if e.IsConfirmation() {
			continue // the owner is waiting for it, and it reads just like a false notice
		}
		if verdict := Judge(s.traffic.Observe(*e), lists[e.HotelID]); verdict.Held {
			e.Spam = true
			for _, reason := range verdict.Reasons {
				e.SpamReasons = append(e.SpamReasons, string(reason))
			}
		}
	}
	return nil
}

// LoadBlockLists reads the lists of some hotels in one statement.
func LoadBlockLists(tx postgres.Tx, hotels ...tenant.HotelID) (_ map[tenant.HotelID]BlockList, err error) {
	defer fault.Wrap(&err, "load block lists")
	var stored []blockList
	err = tx.Find(&stored, "hotel_id = ANY(?::uuid[])", postgres.Array(hotels)).Error
	lists := map[tenant.HotelID]BlockList{}
	for _, list := range stored {
		lists[list.HotelID] = list.Entries
	}
	return lists, err
}

// BlockList returns the hotel's list.
func (s *Service) BlockList(ctx context.Context, scope tenant.Scope) (BlockList, error) {
	var stored blockList
	err := s.db.InHotel(ctx, scope, "read the block list", func(tx postgres.HotelTx) error { return tx.Find(&stored).Error })
	return stored.Entries, err
}

// SetBlockList replaces the hotel's list with what was typed. It applies to enquiries from now on.
func (s *Service) SetBlockList(ctx context.Context, scope tenant.Scope, typed string) error {
	list, err := ParseBlockList(typed)
	if err != nil {
		return err
	}
	return s.db.InHotel(ctx, scope, "set the block list", func(tx postgres.HotelTx) error {
		if err := hotel.Lock(tx); err != nil {
			return err
		}
		var before blockList
		if err := tx.Locked(postgres.ForUpdate).Find(&before).Error; err != nil {
			return err
		}
		if err := stale.Check(scope, strings.Join(before.Entries, "\n")); err != nil {
			return err
		}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&blockList{scope.Hotel, list}).Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, "alerts.block_list_changed", nil)
	})
}

// Unlist drops the entries of the hotel's block list that name someone, in the transaction that erases them.
func Unlist(tx postgres.HotelTx, names func(entry string) bool) (err error) {
	defer fault.Wrap(&err, "clean the block list")
	var stored blockList
	err = tx.Locked(postgres.ForUpdate).Find(&stored).Error
	if err != nil || !slices.ContainsFunc(stored.Entries, names) {
		return err
	}
	stored.Entries = slices.DeleteFunc(stored.Entries, names)
	return tx.Select("entries").Updates(&stored).Error
}
