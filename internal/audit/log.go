package audit

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/paging"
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
	paging.Position[Entry]
}

// Line is an entry with its hotel. A deleted hotel has no slug, and the name that it had last.
type Line struct {
	Entry
	HotelSlug string
	HotelName string
}

// OfHotel returns one page of the entries of the scope's hotel.
func (l *Log) OfHotel(ctx context.Context, scope tenant.Scope, filter Filter) (page Page, err error) {
	err = l.db.InHotel(ctx, scope, "read the audit log", func(tx postgres.HotelTx) error {
		page, err = readPage(tx, filter)
		return err
	})
	return page, err
}

// AcrossHotels is [Log.OfHotel] for the whole installation.
func (l *Log) AcrossHotels(ctx context.Context, filter Filter) (page Page, err error) {
	err = l.db.AcrossHotels(ctx, "read the audit log", func(tx postgres.UnscopedTx) error {
		page, err = readPage(tx, filter)
		return err
	})
	return page, err
}

// Note records an action that has no transaction of its own, such as a download.
func (l *Log) Note(ctx context.Context, scope tenant.Scope, action string) error {
	return l.db.InHotel(ctx, scope, "audit an action", func(tx postgres.HotelTx) error { return Record(tx, scope, action, nil) })
}

// hotelName falls back on the entry of the hotel's deletion. The earliest of those have only its slug.
const hotelName = `coalesce(h.name, (
	SELECT coalesce(d.details->>'Name', d.details->>'Slug') FROM audit_log d
	WHERE d.hotel_id = a.hotel_id AND d.action = 'hotel.deleted' ORDER BY d.id DESC LIMIT 1))`

func readPage(tx postgres.Tx, filter Filter) (page Page, err error) {
	lines := tx.Table("audit_log a").Select(postgres.Columns[Entry]("a") + ", h.slug AS hotel_slug, " + hotelName + " AS hotel_name").
		Joins("LEFT JOIN hotels h ON h.id = a.hotel_id AND h.deleted_at IS NULL")
	page.Lines, page.Position, err = paging.Read(filter.narrow(lines), "a.id", filter.Before, PageSize, func(l Line) ID { return l.ID })
	return page, err
}
