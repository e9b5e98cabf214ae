package dashboard

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/insight"
	"github.com/hotelierkit/enquiries/views/layout"
	"github.com/hotelierkit/enquiries/views/ui"
)

func periodTabs(ctx context.Context, current insight.Period) (tabs []ui.Tab) {
	for _, period := range insight.Periods() {
		tabs = append(tabs, ui.Tab{
			Label:   i18n.T(ctx, "figures.period_"+string(period)),
			Href:    layout.Path(ctx, string(layout.Figures)+"?period="+string(period)),
			Current: period == current,
		})
	}
	return tabs
}

func newChart[K comparable](ctx context.Context, name string, shares []insight.Share[K], label func(K) string) chart {
	c := chart{Title: i18n.T(ctx, "figures."+name), Of: i18n.T(ctx, "figures."+name+"_of")}
	for _, share := range shares {
		c.Marks = append(c.Marks, chartMark{Tally: share.Tally, Label: label(share.Of)})
	}
	return c
}

// chartOverTime has four ticks, which is what fits on a phone, and none at the very edge.
func chartOverTime(ctx context.Context, f insight.Figures) chart {
	say := i18n.From(ctx)
	name, label, tick := "by_month", say.Month, say.Month
	switch f.Period {
	case insight.Days:
		name, label, tick = "by_day", say.Date, say.DayAndMonth
	case insight.Weeks:
		name, label, tick = "by_week", say.Date, say.DayAndMonth
	}
	c := newChart(ctx, name, f.OverTime, label)
	step := (len(c.Marks) + 2) / 4
	for i := len(c.Marks) - 1 - (step-1)/2; i >= 0; i -= step {
		c.Marks[i].Tick = tick(f.OverTime[i].Of)
	}
	return c
}

func chartOfSources(ctx context.Context, f insight.Figures) chart {
	return newChart(ctx, "sources", f.Sources, func(s enquiry.Source) string { return i18n.T(ctx, "source."+string(s)) })
}

func chartOfStatuses(ctx context.Context, f insight.Figures) chart {
	return newChart(ctx, "statuses", f.Statuses, func(s enquiry.Status) string { return i18n.T(ctx, "status."+string(s)) })
}

func chartOfLanguages(ctx context.Context, f insight.Figures) chart {
	return newChart(ctx, "languages", f.Languages, func(language string) string {
		if !slices.Contains(i18n.Languages(), language) {
			return i18n.T(ctx, "figures.unknown")
		}
		return i18n.LanguageName(language)
	})
}

func chartOfWaits(ctx context.Context, f insight.Figures) chart {
	var from time.Duration
	c := newChart(ctx, "waits", f.Waits, func(below time.Duration) string {
		defer func() { from = below }()
		switch {
		case from == 0:
			return i18n.T(ctx, "figures.wait_under", "To", waitInWords(ctx, below))
		case below == 0:
			return i18n.T(ctx, "figures.wait_over", "From", waitInWords(ctx, from))
		}
		return waitInWords(ctx, from) + " – " + waitInWords(ctx, below)
	})
	c.Lead = i18n.T(ctx, "figures.waits_lead", "Replied", figureNumber(ctx, f.Replied), "All", figureNumber(ctx, f.Total.Enquiries))
	return c
}

func chartOfAskedFor(ctx context.Context, f insight.Figures) chart {
	c := chart{Title: i18n.T(ctx, "figures.asked_for"), Of: i18n.T(ctx, "figures.by_month_of")}
	c.Lead = i18n.T(ctx, "figures.asked_for_lead", "Undated", figureNumber(ctx, f.Undated))
	for i, name := range i18n.From(ctx).MonthNames() {
		c.Marks = append(c.Marks, chartMark{Tally: f.AskedFor[i], Label: name, Tick: strings.ToUpper(string([]rune(name)[0]))})
	}
	return c
}

func medianWait(ctx context.Context, f insight.Figures) string {
	if f.Replied == 0 {
		return "–"
	}
	return waitInWords(ctx, f.MedianWait)
}

func waitInWords(ctx context.Context, wait time.Duration) string {
	const day = 24 * time.Hour
	id, unit := "figures.days", day
	if wait.Round(time.Minute) < time.Hour {
		id, unit = "figures.minutes", time.Minute
	} else if wait.Round(time.Hour) < 2*day {
		id, unit = "figures.hours", time.Hour
	}
	return i18n.T(ctx, id, "Count", max(1, int(wait.Round(unit)/unit)))
}

// arrivalDay names today and tomorrow as well as dating them.
func arrivalDay(ctx context.Context, today, day civil.Date) string {
	date := i18n.From(ctx).Date(day)
	switch today.DaysUntil(day) {
	case 0:
		return joinKnown(i18n.T(ctx, "arrivals.today"), date)
	case 1:
		return joinKnown(i18n.T(ctx, "arrivals.tomorrow"), date)
	}
	return date
}

func arrivalStay(ctx context.Context, e enquiry.Enquiry) string {
	if e.Nights() == 0 {
		return partyOf(ctx, e)
	}
	say := i18n.From(ctx)
	nights := say.T("calendar.nights", "Count", e.Nights()) + ", " + say.T("calendar.until", "Date", say.DayAndMonth(e.Departure))
	return joinKnown(nights, partyOf(ctx, e))
}

func arrivalsPager(ctx context.Context, page insight.Arrivals, later bool) (first, next string) {
	path := layout.Path(ctx, string(layout.Arrivals))
	if later {
		first = path
	}
	if !page.Next.IsZero() {
		next = path + "?from=" + page.Next.String()
	}
	return first, next
}
