package inbox

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// search finds one page. The index must read every match to sort them, which is
// slow for a common word; but a common word fills the page from the newest rows alone.
func (r reader) search(f Filter, before enquiry.ID) ([]enquiry.Enquiry, Position, error) {
	const newest = 2000
	if err := catchUp(r.tx); err != nil {
		return nil, Position{}, err
	}
	query := queryFor(f.Query, r.tx.Scope.Hotel)
	found, at, err := readPage(r.where(f).Where(`id = ANY(ARRAY(
		SELECT enquiry_id
		FROM (SELECT enquiry_id, terms FROM enquiry_search WHERE enquiry_id < ? ORDER BY enquiry_id DESC LIMIT ?) AS newest
		WHERE terms @@ ?::tsquery))`, cmp.Or(before.UUID, uuid.Max), newest, query), before)
	if err != nil || !at.Older.IsZero() {
		return found, at, err
	}
	return readPage(matching(r.where(f), query), before)
}

func matching(enquiries *gorm.DB, query string) *gorm.DB {
	return enquiries.Where("id = ANY(ARRAY(SELECT matching_enquiries(?::tsquery)))", query)
}

// Hit is an enquiry that support has found, with its hotel.
type Hit struct {
	enquiry.Enquiry
	HotelSlug string
	HotelName string
}

// SearchAcrossHotels finds the newest [PageSize] enquiries of any hotel by
// reference, name, address or phone number, held spam included.
func (s *Service) SearchAcrossHotels(ctx context.Context, typed string) (hits []Hit, err error) {
	err = s.db.AcrossHotels(ctx, "search all hotels", func(tx postgres.UnscopedTx) error {
		if err := catchUp(tx); err != nil {
			return err
		}
		return tx.Raw(`
			SELECT `+enquiry.Columns("e")+`, h.slug AS hotel_slug, h.name AS hotel_name
			FROM (
				SELECT hotel_id, enquiry_id AS id FROM enquiry_search WHERE terms @@ ?::tsquery AND `+hotel.IsNotDeleted("hotel_id")+`
				ORDER BY enquiry_id DESC LIMIT ?
			) AS matches
			JOIN enquiries e USING (hotel_id, id)
			JOIN hotels h ON h.id = e.hotel_id
			ORDER BY e.id DESC`, queryFor(typed, tenant.HotelID{}), PageSize).Scan(&hits).Error
	})
	return hits, err
}
