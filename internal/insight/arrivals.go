package insight

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// arrivalsPerPage is where a page stops taking further days. It never ends within a day.
const arrivalsPerPage = 100

// Day is the booked stays that begin on one date.
type Day struct {
	Date  civil.Date
	Stays []enquiry.Enquiry
}

// Arrivals is one page of the booked stays that are still to begin.
type Arrivals struct {
	Today civil.Date
	Days  []Day
	// Next is the date that the next page starts from, or zero on the last.
	Next civil.Date
	// Undated counts the booked enquiries that have no arrival date, and so are on no page.
	Undated int
}

// Of a linked group, a booked member with dates stands for the stay: the first enquiry if it can.
const bookedStays = `
	WITH stays AS (
		SELECT DISTINCT ON (coalesce(link.primary_id, e.id)) e.id, e.arrival
		FROM enquiries e LEFT JOIN linked_duplicates link ON link.enquiry_id = e.id
		WHERE e.status = 'booked' AND NOT e.spam
		ORDER BY coalesce(link.primary_id, e.id), e.arrival IS NULL, link.primary_id IS NOT NULL, e.id
	)`

// Arrivals lists the stays that begin on or after from, which is never earlier than today in the hotel.
func (s *Service) Arrivals(ctx context.Context, scope tenant.Scope, from civil.Date) (page Arrivals, err error) {
	err = s.read(ctx, scope, func(tx *gorm.DB, _ *time.Location, today civil.Date) error {
		if page.Today = today; from.Before(today) {
			from = today
		}
		var stays []enquiry.Enquiry
		err := tx.Raw(bookedStays+`
			SELECT * FROM enquiries
			WHERE id IN (SELECT id FROM stays WHERE arrival >= ? ORDER BY arrival FETCH FIRST (?) ROWS WITH TIES)
			ORDER BY arrival, id`, from, arrivalsPerPage).Scan(&stays).Error
		if err != nil {
			return err
		}
		for _, e := range stays {
			if len(page.Days) == 0 || from != e.Arrival {
				from, page.Days = e.Arrival, append(page.Days, Day{Date: e.Arrival})
			}
			day := &page.Days[len(page.Days)-1]
			day.Stays = append(day.Stays, e)
		}
		return tx.Raw(bookedStays+`SELECT min(arrival) FILTER (WHERE arrival > ?), count(*) FILTER (WHERE arrival IS NULL) FROM stays`,
			from).Row().Scan(&page.Next, &page.Undated)
	})
	return page, err
}
