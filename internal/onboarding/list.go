package onboarding

import (
	"context"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// PageSize is the number of hotels on a [Page].
	PageSize = 50
	// QuietDays is how long a form that once worked may bring nothing before it counts as quiet.
	QuietDays = 14
)

// Group is a kind of hotel to list.
type Group string

// The groups. Anything else means all hotels.
const (
	All       Group = ""
	Missing   Group = "missed"
	Quiet     Group = "quiet"
	Closed    Group = "closed"
	Suspended Group = "suspended"
)

// Filter chooses a page of hotels.
type Filter struct {
	Group Group
	// Query is part of a name, slug, website, recipient or owner's address.
	Query string
	// After is the last slug of the page before.
	After string
}

// Page is a run of hotels, by slug.
type Page struct {
	Hotels []Summary
	// Total counts the hotels on all pages. It is zero beyond the last.
	Total int
	// Next is the Filter.After of the following page, and empty on the last.
	Next string
}

// Summary says how one hotel is getting on.
type Summary struct {
	ID        tenant.HotelID
	Slug      string
	Name      string
	Suspended bool
	// Closed is the owner's doing.
	Closed    bool
	ClosedAt  *time.Time
	ReopensAt *time.Time
	// Missed counts the enquiries whose alert is missed.
	Missed int
	Checklist
}

// Checklist is what must have happened before a hotel can rely on its form.
type Checklist struct {
	Invited      bool
	SignedIn     bool
	TestAccepted bool
	FormSeenAt   *time.Time
	// LastEnquiryAt counts only what came through the form and is not spam.
	LastEnquiryAt *time.Time
}

// Step is one line of a [Checklist].
type Step struct {
	Name string
	Done bool
}

// Steps returns the checklist in the order in which it is usually done.
func (c Checklist) Steps() []Step {
	return []Step{
		{"Owner invited", c.Invited},
		{"Owner signed in", c.SignedIn},
		{"Test alert accepted", c.TestAccepted},
		{"Form seen on the site", c.FormSeenAt != nil},
		{"First real enquiry", c.LastEnquiryAt != nil},
	}
}

// These are about the hotel h. The last enquiry is one step back along the primary key, however many there are.
const (
	closedByOwner = `(h.closed_at IS NOT NULL AND (h.reopens_at IS NULL OR h.reopens_at > @now))`
	lastEnquiry   = `(SELECT e.received_at FROM enquiries e
		WHERE e.hotel_id = h.id AND e.source = 'form' AND NOT e.spam AND e.status <> 'erased' ORDER BY e.id DESC LIMIT 1)`
	matchesQuery = `(strpos(lower(concat_ws(' ', h.name, h.slug, h.website, h.alert_emails)), lower(@query)) > 0
		OR @slug <> '' AND strpos(h.slug, @slug) > 0
		OR h.id IN (SELECT hotel_id FROM forms WHERE strpos(alert_emails::text, lower(@query)) > 0)
		OR h.id IN (SELECT hotel_id FROM invitations WHERE role = 'owner' AND strpos(email, lower(@query)) > 0)
		OR h.id IN (SELECT m.hotel_id FROM memberships m JOIN users u ON u.id = m.user_id
		            WHERE m.role = 'owner' AND strpos(u.email, lower(@query)) > 0))`
)

func (g Group) condition() string {
	switch g {
	case Missing:
		return `h.id IN (SELECT hotel_id FROM missed_enquiries)`
	case Quiet:
		return `h.suspended_at IS NULL AND NOT ` + closedByOwner + ` AND coalesce(` + lastEnquiry + `, h.form_seen_at) < @quiet`
	case Closed:
		return closedByOwner
	case Suspended:
		return `h.suspended_at IS NOT NULL`
	}
	return "true"
}

// Hotels returns one page of the hotels that the filter chooses.
func (s *Service) Hotels(ctx context.Context, filter Filter) (Page, error) {
	return s.hotels(ctx, filter, PageSize)
}

// FirstHotels returns the first n hotels of a group, and counts them all.
func (s *Service) FirstHotels(ctx context.Context, group Group, n int) (Page, error) {
	return s.hotels(ctx, Filter{Group: group}, n)
}

func (s *Service) hotels(ctx context.Context, filter Filter, size int) (Page, error) {
	condition, query := filter.Group.condition(), strings.TrimSpace(filter.Query)
	if query != "" {
		condition += " AND " + matchesQuery
	}
	page, err := s.summarise(ctx, condition, map[string]any{
		"query": query, "slug": hotel.SlugFor(query), "after": filter.After, "limit": size + 1,
	})
	if len(page.Hotels) > size {
		page.Hotels, page.Next = page.Hotels[:size], page.Hotels[size-1].Slug
	}
	return page, err
}

// Summary reports on one hotel.
func (s *Service) Summary(ctx context.Context, scope tenant.Scope) (Summary, error) {
	page, err := s.summarise(ctx, "h.id = @hotel", map[string]any{"hotel": scope.Hotel, "after": "", "limit": 1})
	if err != nil {
		return Summary{}, err
	}
	if len(page.Hotels) == 0 {
		return Summary{}, fault.Missing()
	}
	return page.Hotels[0], nil
}

// summarise tries the condition once on each hotel, and works out the checklist for one page alone.
func (s *Service) summarise(ctx context.Context, condition string, values map[string]any) (page Page, err error) {
	values["now"], values["quiet"] = s.now(), s.now().AddDate(0, 0, -QuietDays)
	err = s.db.AcrossHotels(ctx, "summarise hotels", func(tx postgres.UnscopedTx) error {
		// Compiling the query would take longer than running it.
		if err := tx.Exec(`SET LOCAL jit = off`).Error; err != nil {
			return err
		}
		var rows []struct {
			Summary
			Total int
		}
		err := tx.Raw(`
			WITH chosen AS MATERIALIZED (SELECT h.id, h.slug FROM hotels h WHERE `+hotel.NotDeleted+` AND `+condition+`)
			SELECT h.id, h.slug, h.name, h.closed_at, h.reopens_at, h.form_seen_at, (SELECT count(*) FROM chosen) AS total,
			       h.suspended_at IS NOT NULL AS suspended, `+closedByOwner+` AS closed, `+lastEnquiry+` AS last_enquiry_at,
			       owners.count > 0 OR (SELECT count(issued_at) > 0 FROM invitations WHERE hotel_id = h.id AND role = 'owner') AS invited,
			       owners.signed_in > 0 AS signed_in,
			       (SELECT count(*) > 0 FROM tested_hotels WHERE hotel_id = h.id) AS test_accepted
			FROM (SELECT id FROM chosen WHERE slug > @after ORDER BY slug LIMIT @limit) AS page
			JOIN hotels h USING (id)
			CROSS JOIN LATERAL (
				SELECT count(*), count(u.signed_in_at) AS signed_in
				FROM memberships m JOIN users u ON u.id = m.user_id WHERE m.hotel_id = h.id AND m.role = 'owner'
			) AS owners
			ORDER BY h.slug`, values).Scan(&rows).Error
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			page.Hotels, page.Total = append(page.Hotels, row.Summary), row.Total
		}
		return countMissed(tx, page.Hotels)
	})
	return page, err
}

func countMissed(tx postgres.UnscopedTx, hotels []Summary) error {
	ids, byID := make([]tenant.HotelID, len(hotels)), map[tenant.HotelID]*Summary{}
	for i := range hotels {
		ids[i], byID[hotels[i].ID] = hotels[i].ID, &hotels[i]
	}
	var counts []struct {
		HotelID tenant.HotelID
		Missed  int
	}
	err := tx.Raw(`SELECT hotel_id, count(*) AS missed FROM missed_enquiries WHERE hotel_id = ANY(?::uuid[]) GROUP BY hotel_id`,
		postgres.Array(ids)).Scan(&counts).Error
	for _, count := range counts {
		byID[count.HotelID].Missed = count.Missed
	}
	return err
}
