package audit

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// PageSize is the number of entries on a [Page].
const PageSize = 50

// Log reads the record.
type Log struct{ db *postgres.DB }

// NewLog returns the log.
func NewLog(db *postgres.DB) *Log { return &Log{db: db} }

// Page is a run of entries, the newest first.
type Page struct {
	Lines []Line
	// Next is where the following page starts, and zero on the last.
	Next ID
}

// Line is an entry with its hotel, whose slug and name are empty once it is deleted.
type Line struct {
	Entry
	HotelSlug string
	HotelName string
}

// Words says what happened.
func (e Entry) Words(say i18n.Printer) string {
	var pairs []any
	for name, value := range e.Details {
		if name == "Role" {
			value = say.T("team.role_" + value)
		}
		pairs = append(pairs, name, value)
	}
	return say.T("audit."+e.Action, pairs...)
}

// OfHotel returns the scope's hotel's entries before the given one, or its newest for the zero id.
func (l *Log) OfHotel(ctx context.Context, scope tenant.Scope, before ID) (page Page, err error) {
	err = l.db.InHotel(ctx, scope, func(tx *gorm.DB) error {
		page, err = readPage(tx, before)
		return err
	})
	return page, err
}

// AcrossHotels is [Log.OfHotel] for every entry, or for those alone that concern no hotel.
func (l *Log) AcrossHotels(ctx context.Context, withoutHotel bool, before ID) (page Page, err error) {
	err = l.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if withoutHotel {
			tx = tx.Where("a.hotel_id IS NULL")
		}
		page, err = readPage(tx, before)
		return err
	})
	return page, err
}

// Note records an action that has no transaction of its own, such as a download.
func (l *Log) Note(ctx context.Context, scope tenant.Scope, action string) error {
	return l.db.InHotel(ctx, scope, func(tx *gorm.DB) error { return Record(tx, scope, action, nil) })
}

func readPage(tx *gorm.DB, before ID) (page Page, err error) {
	if !before.IsZero() {
		tx = tx.Where("a.id < ?", before)
	}
	err = tx.Table("audit_log a").Select("a.*, h.slug AS hotel_slug, h.name AS hotel_name").
		Joins("LEFT JOIN hotels h ON h.id = a.hotel_id").Order("a.id DESC").Limit(PageSize + 1).Scan(&page.Lines).Error
	if len(page.Lines) > PageSize {
		page.Lines, page.Next = page.Lines[:PageSize], page.Lines[PageSize-1].ID
	}
	return page, err
}
