package alpinebits

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const longestHotelCode = 16

// property is a hotel with the code by which its PMS knows it.
type property struct {
	hotel.Hotel
	code string
}

func loadProperty(tx *gorm.DB, id tenant.HotelID) (p property, err error) {
	if p.Hotel, err = hotel.Load(tx, id); err != nil {
		return p, err
	}
	err = tx.Raw(`SELECT code FROM pms_hotel_codes`).Scan(&p.code).Error
	p.code = cmp.Or(p.code, p.Slug[:min(len(p.Slug), longestHotelCode)])
	return p, err
}

// HotelCode returns the code that the hotel has set, or else the start of its slug.
func (s *Service) HotelCode(ctx context.Context, scope tenant.Scope) (string, error) {
	var p property
	err := s.db.InHotel(ctx, scope, func(tx *gorm.DB) (err error) {
		p, err = loadProperty(tx, scope.Hotel)
		return err
	})
	return p.code, err
}

// SetHotelCode sets the code. An empty one goes back to the slug.
func (s *Service) SetHotelCode(ctx context.Context, scope tenant.Scope, code string) error {
	code = strings.TrimFunc(code, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	var problems fault.Fields
	problems.Limit("hotel_code", code, longestHotelCode)
	if err := problems.Err(); err != nil {
		return err
	}
	return s.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		err := tx.Exec(`INSERT INTO pms_hotel_codes (hotel_id, code) VALUES (?, ?)
			ON CONFLICT (hotel_id) DO UPDATE SET code = excluded.code`, scope.Hotel, code).Error
		if err != nil {
			return err
		}
		return audit.Record(tx, scope, "pms.code_changed", nil)
	})
}
