package insight

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/money"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/reading"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Tally counts enquiries, and those of them that are booked.
type Tally struct{ Enquiries, Booked int }

// Share is the tally of the enquiries that have one thing in common.
type Share[K comparable] struct {
	Of K
	Tally
}

// Figures describe the enquiries about a stay that were written in a period, by the hotel's calendar.
type Figures struct {
	Period   Period
	From, To civil.Date
	Total    Tally
	// Rescued counts those that failed at first and came through the browser's outbox or the standby.
	Rescued int
	// OtherForms are counted apart.
	OtherForms []OtherForm

	// OverTime has every day, week or month of the period, under its first day.
	OverTime []Share[civil.Date]
	// Sources, Languages and Statuses have what occurs, the most frequent first.
	Sources   []Share[enquiry.Source]
	Languages []Share[string]
	Statuses  []Share[enquiry.Status]
	Campaigns Campaigns
	// Offers are those made for these enquiries, whenever they were sent.
	Offers Offers
	Value  BookedValue
	// Losses has the closed ones by their reason, the most frequent first. Those with no reason come last.
	Losses []Share[enquiry.LostReason]
	// AskedFor has the month of arrival, from January, and Undated those that name none.
	AskedFor [12]Tally
	Undated  int

	// Waits has those marked as replied, under the limit that the wait stayed below. The last has no limit, and so zero.
	Waits      []Share[time.Duration]
	Replied    int
	MedianWait time.Duration
}

// stay is one enquiry, standing for any that were linked to it.
type stay struct {
	// Part is its place in OverTime, and Month that of its arrival, or 0.
	Part  int
	Month time.Month
	// Wait is negative until the hotel has replied.
	Wait       time.Duration
	Source     enquiry.Source
	Language   string
	Status     enquiry.Status
	Rescued    bool
	Campaign   reading.Campaign
	Form       string
	Value      money.Amount
	LostReason enquiry.LostReason
	Offers     Offers
}

// A group waited from when its first enquiry came until any was replied to, since the desk works on whichever it has open.
// Stays that differ only in their waits share a row, since sending one each took longer than all the rest.
var staysBetween = `
	WITH links AS MATERIALIZED (SELECT enquiry_id, primary_id FROM linked_duplicates),
	others AS (
		SELECT primary_id, min(received_at) AS received_at, min(replied_at) AS replied_at
		FROM links JOIN enquiries ON id = enquiry_id AND NOT spam GROUP BY primary_id
	),
	offered AS (
		SELECT coalesce(primary_id, enquiry_id) AS stay_id, count(*) AS sent, count(*) FILTER (WHERE state = 'accepted') AS accepted
		FROM offers LEFT JOIN links USING (enquiry_id) GROUP BY 1
	),
	stays AS (
		SELECT width_bucket(e.written_at, ?::timestamptz[]) - 1 AS part, coalesce(date_part('month', coalesce(e.arrival, b.arrival))::int, 0) AS month,
			least(e.replied_at, o.replied_at) - least(e.received_at, o.received_at) AS wait,
			e.source, e.language, e.status, e.attempt > 1 OR e.kept_at IS NOT NULL AS rescued, e.form, e.value, e.lost_reason,
			coalesce(sent, 0) AS sent, coalesce(accepted, 0) AS accepted, o.primary_id, ` + enquiry.CampaignColumns("e") + `
		FROM enquiries e LEFT JOIN others o ON o.primary_id = e.id LEFT JOIN borrowed_dates b ON b.enquiry_id = e.id
		LEFT JOIN offered ON stay_id = e.id
		WHERE NOT e.spam AND e.form_kind = 'stay' AND e.written_at >= ? AND e.written_at < ? AND e.id NOT IN (SELECT enquiry_id FROM links)
	)
	SELECT part, month, source, language, status, rescued, form, value, lost_reason, sent, accepted, primary_id, campaign, answers, page,
		string_agg(CASE WHEN wait IS NULL THEN -1 ELSE greatest(0, date_part('epoch', wait) * 1000000)::bigint END::text, ' ')
	FROM stays GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15`

// Figures counts the period's enquiries. They come from one query, so every chart adds up to the same total.
func (s *Service) Figures(ctx context.Context, scope tenant.Scope, period Period) (figures Figures, err error) {
	err = s.read(postgres.Heavy(ctx), scope, func(tx postgres.HotelTx, zone *time.Location, today civil.Date) error {
		linked, err := linkedCampaigns(tx)
		if err != nil {
			return err
		}
		count := newCounter(period, today)
		if err := count.addStays(tx, zone, linked); err != nil {
			return err
		}
		figures = count.finish()
		if _, figures.Value.Named, err = hotel.LoadWithForms(tx); err != nil {
			return err
		}
		figures.OtherForms, err = countOtherForms(tx, count.From.In(zone))
		return err
	})
	return figures, err
}

func (c *counter) addStays(tx postgres.HotelTx, zone *time.Location, linked map[enquiry.ID]reading.Campaign) error {
	// The planner expects a group for each stay, and with less memory would sort them all on disk.
	if err := tx.Exec(`SET LOCAL work_mem = '64MB'`).Error; err != nil {
		return err
	}
	starts := postgres.Column(c.OverTime, func(part Share[civil.Date]) time.Time { return startOf(part.Of, zone) })
	rows, err := tx.Raw(staysBetween, starts, startOf(c.From, zone), startOf(c.To.AddDays(1), zone)).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		e, waits, err := scanStays(rows, linked)
		if err != nil {
			return err
		}
		for wait := range strings.SplitSeq(waits, " ") {
			microseconds, err := strconv.ParseInt(wait, 10, 64)
			if err != nil {
				return err
			}
			e.Wait = time.Duration(microseconds) * time.Microsecond
			c.add(e)
		}
	}
	return rows.Err()
}

func scanStays(rows *sql.Rows, linked map[enquiry.ID]reading.Campaign) (e stay, waits string, err error) {
	var main enquiry.ID
	var own campaignRow
	err = rows.Scan(&e.Part, &e.Month, &e.Source, &e.Language, &e.Status, &e.Rescued, &e.Form, &e.Value, &e.LostReason,
		&e.Offers.Sent, &e.Offers.Accepted, &main, &own.stored, &own.answers, &own.page, &waits)
	if err != nil {
		return e, "", err
	}
	if e.Campaign, err = own.campaign(); e.Campaign == nil {
		e.Campaign = linked[main]
	}
	return e, waits, err
}

type counter struct {
	Figures
	campaigns campaignCounter
	values    valueCounter
	waits     []time.Duration
}

func newCounter(period Period, today civil.Date) *counter {
	starts := period.starts(today)
	c := &counter{Figures: Figures{Period: period, From: starts[0], To: today}, campaigns: campaignCounter{}, values: newValueCounter()}
	for _, start := range starts {
		c.OverTime = append(c.OverTime, Share[civil.Date]{Of: start})
	}
	for _, limit := range []time.Duration{time.Hour, 4 * time.Hour, 24 * time.Hour, 72 * time.Hour, 0} {
		c.Waits = append(c.Waits, Share[time.Duration]{Of: limit})
	}
	return c
}

func (c *counter) add(e stay) {
	c.OverTime[e.Part].add(e)
	c.Total.add(e)
	shareOf(&c.Sources, e.Source).add(e)
	shareOf(&c.Languages, e.Language).add(e)
	shareOf(&c.Statuses, e.Status).add(e)
	c.addOutcome(e, c.campaigns.add(e))

	if e.Rescued {
		c.Rescued++
	}
	if e.Month == 0 {
		c.Undated++
	} else {
		c.AskedFor[e.Month-1].add(e)
	}
	if wait := e.Wait; wait >= 0 {
		band := slices.IndexFunc(c.Waits, func(band Share[time.Duration]) bool { return wait < band.Of || band.Of == 0 })
		c.Waits[band].add(e)
		c.waits = append(c.waits, wait)
	}
}

func (c *counter) finish() Figures {
	rank(c.Sources)
	rank(c.Languages)
	rank(c.Statuses)
	c.Campaigns = c.campaigns.finish()
	c.finishOutcomes()
	if c.Replied = len(c.waits); c.Replied > 0 {
		slices.Sort(c.waits)
		c.MedianWait = (c.waits[(c.Replied-1)/2] + c.waits[c.Replied/2]) / 2
	}
	return c.Figures
}

func (t *Tally) add(e stay) {
	t.Enquiries++
	if e.Status == enquiry.Booked {
		t.Booked++
	}
}

func shareOf[K comparable](shares *[]Share[K], key K) *Share[K] {
	i := slices.IndexFunc(*shares, func(share Share[K]) bool { return share.Of == key })
	if i < 0 {
		i, *shares = len(*shares), append(*shares, Share[K]{Of: key})
	}
	return &(*shares)[i]
}

func rank[K cmp.Ordered](shares []Share[K]) {
	slices.SortFunc(shares, func(a, b Share[K]) int { return cmp.Or(b.Enquiries-a.Enquiries, cmp.Compare(a.Of, b.Of)) })
}
