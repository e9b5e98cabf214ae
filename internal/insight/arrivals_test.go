package insight_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestArrivalsAreTheBookedStaysFromTheHotelsToday(t *testing.T) {
	t.Parallel()
	kit, lagoon := afterTheClocksWentBack(t)
	booked := func(assignments string) enquiry.ID {
		return store(kit, lagoon, "2027-10-01 12:00:00", "status = 'booked', "+assignments)
	}
	later := booked("arrival = '2027-12-24'")
	link(kit, lagoon, later, booked("arrival = '2027-12-24'"))
	today := booked("arrival = '2027-11-01', departure = '2027-11-04', adults = 2, name = '<Çağla>'")
	undated, dated := booked("arrival = NULL"), booked("arrival = '2027-11-02'")
	link(kit, lagoon, undated, dated)
	booked("arrival = '2027-10-31'") // today in UTC, and yesterday in Vienna
	booked("arrival = '2027-11-05', spam = true")
	booked("arrival = NULL")
	store(kit, lagoon, "2027-10-01 12:00:00", "arrival = '2027-11-05'")
	store(kit, kit.Hotel("Other"), "2027-10-01 12:00:00", "status = 'booked', arrival = '2027-11-05'")

	page, err := kit.App.Insights.Arrivals(t.Context(), testkit.Scope(lagoon), civil.On(2020, time.January, 1))
	require.NoError(t, err)
	var listed []enquiry.ID
	for _, day := range page.Days {
		for _, e := range day.Stays {
			listed = append(listed, e.ID)
		}
	}
	assert.Equal(t, []enquiry.ID{today, dated, later}, listed)
	assert.Equal(t, 1, page.Undated)
	assert.True(t, page.Next.IsZero())

	desk := kit.DeskUser(lagoon)
	body := desk.Get("/hotels/lagoon/arrivals").Body
	for _, want := range []string{"Today · Mon 1 Nov 2027", "Tomorrow · Tue 2 Nov 2027", "&lt;Çağla&gt;", "3 nights, until 4 Nov · 2 adults", "1 booking has no arrival date"} {
		assert.Contains(t, body, want)
	}
	assert.Equal(t, http.StatusUnprocessableEntity, desk.Get("/hotels/lagoon/arrivals?from=soon").Status)
}

func TestPagesOfArrivalsEndBetweenDaysAndMissNobody(t *testing.T) {
	t.Parallel()
	kit, lagoon := afterTheClocksWentBack(t)
	kit.Exec(`INSERT INTO enquiries (hotel_id, id, status, arrival)
		SELECT ?, gen_random_uuid(), 'booked', date '2027-11-01' + n % 7 * 2 FROM generate_series(1, 210) n`, lagoon.ID)

	var pages [][]int
	for from := civil.On(2027, time.November, 1); !from.IsZero() && len(pages) < 5; {
		page, err := kit.App.Insights.Arrivals(t.Context(), testkit.Scope(lagoon), from)
		require.NoError(t, err)
		var sizes []int
		for _, day := range page.Days {
			sizes = append(sizes, len(day.Stays))
		}
		pages, from = append(pages, sizes), page.Next
	}
	assert.Equal(t, [][]int{{30, 30, 30, 30}, {30, 30, 30}}, pages)
}
