// Package dashboard holds the pages that a hotel's owners and desk use.
package dashboard

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/layout"
	"github.com/hotelierkit/enquiries/views/ui"
)

// InboxView is one page of the inbox.
type InboxView struct {
	Filter inbox.Filter
	// Problem is what was wrong with the filter in the address.
	Problem error
	// Before is where the page starts, or zero for the first.
	Before enquiry.ID
	Page   inbox.Page
	Team   []account.Member
}

func inboxPath(ctx context.Context, f inbox.Filter) string {
	return layout.Path(ctx, "/enquiries?"+f.Values().Encode())
}

func pathOfEnquiry(ctx context.Context, id enquiry.ID) string {
	return layout.Path(ctx, "/enquiries/"+id.String())
}

// tabs keep a search or filter, and then drop their counts, which are of whole tabs.
func (v InboxView) tabs(ctx context.Context) (tabs []ui.Tab) {
	for _, tab := range append(inbox.Tabs(), inbox.All) {
		f := v.Filter
		f.Tab = tab
		link := ui.Tab{Label: i18n.T(ctx, "inbox.all"), Href: inboxPath(ctx, f), Current: tab == v.Filter.Tab}
		if tab != inbox.All {
			link.Label = i18n.T(ctx, "status."+string(tab))
		}
		if !v.searching() {
			link.Count, link.AtLeast = v.Page.Counts[tab], v.Page.Counts[tab] == inbox.MostCounted
		}
		tabs = append(tabs, link)
	}
	return tabs
}

func (v InboxView) searching() bool { return v.Filter.Query != "" || v.Filter.Narrowed() }

func (v InboxView) pager(ctx context.Context) (first, next string) {
	if !v.Before.IsZero() {
		first = inboxPath(ctx, v.Filter)
	}
	if !v.Page.Older.IsZero() {
		next = inboxPath(ctx, v.Filter) + "&before=" + v.Page.Older.String()
	}
	return first, next
}

func (v InboxView) assignees(ctx context.Context) []ui.Option {
	return append([]ui.Option{{Label: i18n.T(ctx, "inbox.anyone")}}, teamOptions(ctx, v.Team, inbox.Nobody)...)
}

func (v InboxView) actions(ctx context.Context) (actions []ui.Option) {
	if v.Filter.Tab == inbox.Spam {
		return []ui.Option{{Value: "not_spam", Label: i18n.T(ctx, "inbox.not_spam")}}
	}
	for _, status := range enquiry.Statuses() {
		if inbox.Tab(status) != v.Filter.Tab {
			actions = append(actions, ui.Option{Value: string(status), Label: i18n.T(ctx, "inbox.mark_"+string(status))})
		}
	}
	if !layout.From(ctx).Visiting {
		actions = append(actions, ui.Option{Value: "take", Label: i18n.T(ctx, "enquiry.take")})
	}
	return append(actions, ui.Option{Value: "spam", Label: i18n.T(ctx, "inbox.mark_spam")})
}

func sourceFilterOptions(ctx context.Context) []ui.Option {
	options := []ui.Option{{Label: i18n.T(ctx, "inbox.any_source")}}
	for _, source := range enquiry.Sources() {
		options = append(options, ui.Option{Value: string(source), Label: i18n.T(ctx, "source."+string(source))})
	}
	return options
}

// teamOptions offers nobody, under the given value, and then each member.
func teamOptions(ctx context.Context, team []account.Member, nobody string) []ui.Option {
	options := []ui.Option{{Value: nobody, Label: i18n.T(ctx, "enquiry.nobody")}}
	for _, member := range team {
		options = append(options, ui.Option{Value: member.UserID.String(), Label: member.Name})
	}
	return options
}

func nameInTeam(team []account.Member, user *tenant.UserID) string {
	for _, member := range team {
		if user != nil && member.UserID == *user {
			return member.Name
		}
	}
	return ""
}

func toneOfStatus(status enquiry.Status) ui.Tone {
	switch status {
	case enquiry.New:
		return ui.Accent
	case enquiry.Replied:
		return ui.Info
	case enquiry.Booked:
		return ui.Success
	default:
		return ui.Neutral
	}
}

// briefTime writes the time for today, the day for this year, and the whole date for the rest.
func briefTime(ctx context.Context, t time.Time) string {
	t, now := t.In(ui.Zone(ctx)), time.Now().In(ui.Zone(ctx))
	switch day := civil.DateOf(t); {
	case day == civil.DateOf(now):
		return t.Format("15:04")
	case t.Year() == now.Year():
		return i18n.From(ctx).DayAndMonth(day)
	default:
		return i18n.From(ctx).Date(day)
	}
}

// partyOf writes "2 adults, 2 children (4, 9), 1 room", or as much of that as is known.
func partyOf(ctx context.Context, e enquiry.Enquiry) string {
	var parts []string
	if e.Adults != nil {
		parts = append(parts, i18n.T(ctx, "enquiry.adults", "Count", *e.Adults))
	}
	if len(e.ChildrenAges) > 0 {
		ages := make([]string, len(e.ChildrenAges))
		for i, age := range e.ChildrenAges {
			ages[i] = strconv.Itoa(age)
		}
		parts = append(parts, i18n.T(ctx, "enquiry.children", "Count", len(ages), "Ages", strings.Join(ages, ", ")))
	}
	if e.Rooms != nil {
		parts = append(parts, i18n.T(ctx, "enquiry.rooms", "Count", *e.Rooms))
	}
	return strings.Join(parts, ", ")
}

// joinKnown puts a dot between the parts that are not empty.
func joinKnown(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// opening is the start of a message on one line, which keeps the page small whatever was written.
func opening(message string) string {
	const longest = 160
	return plain.Shorten(plain.Line(message), longest)
}
