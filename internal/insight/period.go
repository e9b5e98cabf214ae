package insight

import (
	"slices"
	"sort"
	"time"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/fault"
)

// Period is a stretch of the hotel's calendar that ends today.
type Period string

// The periods. The last week or month of each is the present one, so far.
const (
	Days   Period = "30d"
	Weeks  Period = "13w"
	Months Period = "12m"
	Years  Period = "36m"
)

// Periods lists them from the shortest.
func Periods() []Period { return []Period{Days, Weeks, Months, Years} }

// ParsePeriod reads a period's name. With none it is [Days].
func ParsePeriod(text string) (Period, error) {
	if text == "" {
		return Days, nil
	}
	if !slices.Contains(Periods(), Period(text)) {
		return "", fault.New(fault.Invalid, "fault.not_a_choice", "Value", text)
	}
	return Period(text), nil
}

// starts returns the first day of each of the period's days, weeks or months. A week starts on Monday.
func (p Period) starts(today civil.Date) []civil.Date {
	t := today.In(time.UTC)
	monthsAgo := func(n int) civil.Date { return civil.On(t.Year(), t.Month()-time.Month(n), 1) }
	count, ago := 30, func(n int) civil.Date { return today.AddDays(-n) }
	switch p {
	case Weeks:
		monday := today.AddDays(-(int(t.Weekday()) + 6) % 7)
		count, ago = 13, func(n int) civil.Date { return monday.AddDays(-7 * n) }
	case Months:
		count, ago = 12, monthsAgo
	case Years:
		count, ago = 36, monthsAgo
	}
	starts := make([]civil.Date, count)
	for i := range starts {
		starts[i] = ago(count - 1 - i)
	}
	return starts
}

// startOf returns a day's first moment. Where the clocks change at midnight, that may be missing or come twice.
func startOf(day civil.Date, zone *time.Location) time.Time {
	const minutes = 48 * 60
	minute := func(n int) time.Time { return day.AddDays(-1).In(time.UTC).Add(time.Duration(n) * time.Minute) }
	return minute(sort.Search(minutes, func(n int) bool { return !civil.DateOf(minute(n).In(zone)).Before(day) }))
}
