package spam_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/spam"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

func TestTrafficIsCountedPerHotelAndForgotten(t *testing.T) {
	t.Parallel()
	const long, short = "A text that is long enough to be somebody's own words.", "Any rooms?"
	traffic, now := spam.NewTraffic(), time.Now()
	busy, quiet := id.New[tenant.Hotel](), id.New[tenant.Hotel]()
	observe := func(hotel tenant.HotelID, message string, at time.Time) [2]bool {
		s := traffic.Observe(enquiry.Enquiry{HotelID: hotel, ID: id.New[enquiry.Enquiry](), Message: message, ReceivedAt: at})
		return [2]bool{s.Repeated, s.Burst}
	}
	for range 20 {
		observe(busy, long, now)
		observe(busy, short, now)
	}

	require.Equal(t, [2]bool{true, true}, observe(busy, long, now))
	require.Equal(t, [2]bool{false, true}, observe(busy, short, now))
	require.Equal(t, [2]bool{false, false}, observe(quiet, long, now))
	require.Equal(t, [2]bool{false, false}, observe(busy, long, now.Add(2*time.Hour)))
}

func TestARetriedBatchCountsOnce(t *testing.T) {
	t.Parallel()
	traffic, hotel := spam.NewTraffic(), id.New[tenant.Hotel]()
	batch := make([]enquiry.Enquiry, 5)
	for i := range batch {
		batch[i] = enquiry.Enquiry{
			HotelID: hotel, ID: id.New[enquiry.Enquiry](), ReceivedAt: time.Now(),
			Message: "A text that is long enough to be somebody's own words.",
		}
	}
	for range 10 {
		for i, e := range batch {
			s := traffic.Observe(e)
			require.Equal(t, i == 4, s.Repeated, "only the fifth is a repeat, at each attempt")
			require.False(t, s.Burst)
		}
	}
}

func TestForwardedCopiesAreCountedByWhenTheyWereKept(t *testing.T) {
	t.Parallel()
	traffic, hotel, now := spam.NewTraffic(), id.New[tenant.Hotel](), time.Now()
	huge := []enquiry.Answer{{Name: "signature", Values: []string{strings.Repeat("x", enquiry.MaxAbridged)}}}
	observe := func(keptAt *time.Time) spam.Sample {
		return traffic.Observe(enquiry.Enquiry{HotelID: hotel, ID: id.New[enquiry.Enquiry](), Answers: huge, ReceivedAt: now, KeptAt: keptAt})
	}

	for direct := 1; direct <= 10; direct++ {
		require.Equal(t, direct == 10, observe(nil).Flood, "copies neither add to a direct flood nor hide it")
		for i := range 12 {
			s := observe(new(now.Add(-time.Duration(direct*12+i) * 5 * time.Minute)))
			require.False(t, s.Flood || s.Burst, "they came five minutes apart")
		}
	}
	for kept := 1; kept <= 10; kept++ {
		require.Equal(t, kept == 10, observe(new(now.Add(-time.Hour))).Flood, "a flood at the standby is one")
	}
}
