package inbox

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Index is the dispatch step that makes enquiries searchable.
func Index(tx *gorm.DB, batch []enquiry.Enquiry) error {
	terms := make([]string, len(batch))
	for i, e := range batch {
		terms[i] = termsOf(e)
	}
	hotels, ids := enquiry.Keys(batch)
	return tx.Exec(`
		INSERT INTO enquiry_search (hotel_id, enquiry_id, terms)
		SELECT hotel_id, id, array_to_tsvector(string_to_array(terms, ' '))
		FROM unnest(?::uuid[], ?::uuid[], ?::text[]) AS batch (hotel_id, id, terms)
		ON CONFLICT DO NOTHING`, hotels, ids, postgres.Array(terms)).Error
}

// catchUp indexes the newest enquiries that dispatch has not reached, so that a
// search finds what the inbox shows. The lock waits out a dispatch that has them now.
func catchUp(tx *gorm.DB) error {
	const most = 500
	var waiting []enquiry.Enquiry
	err := tx.Raw(`
		SELECT * FROM enquiries
		WHERE dispatched_at IS NULL AND (hotel_id, id) IN (
			SELECT hotel_id, id FROM enquiries e
			WHERE dispatched_at IS NULL
				AND NOT EXISTS (SELECT FROM enquiry_search s WHERE (s.hotel_id, s.enquiry_id) = (e.hotel_id, e.id))
			ORDER BY id DESC LIMIT ?)
		ORDER BY id FOR NO KEY UPDATE`, most).Scan(&waiting).Error
	if err != nil || len(waiting) == 0 {
		return err
	}
	return Index(tx, waiting)
}

// search finds one page. The index must read every match to sort them, which is
// slow for a common word; but a common word fills the page from the newest rows alone.
func search(tx *gorm.DB, hotel tenant.HotelID, f Filter, before enquiry.ID) ([]enquiry.Enquiry, error) {
	const newest = 2000
	if err := catchUp(tx); err != nil {
		return nil, err
	}
	query := queryFor(f.Query, hotel)
	found, err := page(f.where(tx).Where(`id = ANY(ARRAY(
		SELECT enquiry_id
		FROM (SELECT enquiry_id, terms FROM enquiry_search WHERE enquiry_id < ? ORDER BY enquiry_id DESC LIMIT ?) AS newest
		WHERE terms @@ ?::tsquery))`, before, newest, query), before)
	if err != nil || len(found) > PageSize {
		return found, err
	}
	return page(matching(f.where(tx), query), before)
}

func matching(tx *gorm.DB, query string) *gorm.DB {
	return tx.Where("id = ANY(ARRAY(SELECT matching_enquiries(?::tsquery)))", query)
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
	err = s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		if err := catchUp(tx); err != nil {
			return err
		}
		return tx.Raw(`
			SELECT e.*, h.slug AS hotel_slug, h.name AS hotel_name
			FROM (
				SELECT hotel_id, enquiry_id AS id FROM enquiry_search WHERE terms @@ ?::tsquery
				ORDER BY enquiry_id DESC LIMIT ?
			) AS matches
			JOIN enquiries e USING (hotel_id, id)
			JOIN hotels h ON h.id = e.hotel_id
			ORDER BY e.id DESC`, queryFor(typed, tenant.HotelID{}), PageSize).Scan(&hits).Error
	})
	return hits, err
}
