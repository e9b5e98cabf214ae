// Package dashboard holds the pages that a hotel's owners and desk use.
package dashboard

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/hotel"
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
	Page    inbox.Page
	Team    []account.Member
	// Skipped are the enquiries that the last bulk change left as they were.
	Skipped []enquiry.Enquiry
	// SkippedBooking says that the change was to mark them as booked.
	SkippedBooking bool
	Forms          hotel.Forms
	Floods         []flood.Flood
}

// skipped parts those that can never be booked from those that were skipped for how they stand now.
func (v InboxView) skipped() (noStays, others []enquiry.Enquiry) {
	for _, e := range v.Skipped {
		if v.SkippedBooking && !e.AboutStay() {
			noStays = append(noStays, e)
		} else {
			others = append(others, e)
		}
	}
	return noStays, others
}

// kind is that of the form whose enquiries are listed, and a stay's when they are of all.
func (v InboxView) kind() hotel.FormKind {
	form, _ := v.Forms.Named(v.Filter.Form)
	return form.Kind
}

// formOptions offers each form, after a first choice whose value is empty.
func formOptions(ctx context.Context, first string, forms hotel.Forms) []ui.Option {
	options := []ui.Option{{Label: first}}
	for _, f := range forms {
		options = append(options, ui.Option{Value: f.Slug, Label: formChoice(ctx, f)})
	}
	return options
}

func formChoice(ctx context.Context, f hotel.Form) string {
	if f.ArchivedAt != nil {
		return i18n.T(ctx, "routing.archived", "Name", f.Name)
	}
	return f.Title(i18n.From(ctx))
}

// ListParameter carries a list's query on an enquiry's page, for the way back.
const ListParameter = "list"

func listQuery(f inbox.Filter, at inbox.Position) string {
	return at.AddTo(f.Values()).Encode()
}

func (v InboxView) path(ctx context.Context) string {
	return layout.Path(ctx, "/enquiries?"+listQuery(v.Filter, v.Page.Position))
}

// pathTo leads to an enquiry. It names the list, unless that is where the enquiry's page leads back to anyway.
func (v InboxView) pathTo(ctx context.Context, e enquiry.Enquiry) string {
	path := layout.EnquiryPath(ctx, e.ID)
	if v.Filter == tabOf(e) && v.Page.Before.IsZero() {
		return path
	}
	return path + "?" + url.Values{ListParameter: {listQuery(v.Filter, v.Page.Position)}}.Encode()
}

// newsPath is where the page asks what has come since it was read.
func (v InboxView) newsPath(ctx context.Context) string {
	return layout.Path(ctx, "/enquiries/arrived?"+url.Values{
		"since": {v.Page.Newest.String()}, "waiting": {strconv.Itoa(v.Page.Waiting)}, "latest_wait": {v.Page.LatestWait.UTC().Format(time.RFC3339Nano)},
		"today": {v.Page.Today.String()},
	}.Encode())
}

// clearedPath keeps the tab, except for All, where a search has led.
func (v InboxView) clearedPath(ctx context.Context) string {
	return inboxPath(ctx, inbox.Filter{Tab: cmp.Or(v.Filter.Tab, inbox.New)})
}

func tabOf(e enquiry.Enquiry) inbox.Filter {
	if e.Spam {
		return inbox.Filter{Tab: inbox.Spam}
	}
	if e.NeedsAnswer() {
		return inbox.Filter{Tab: inbox.New}
	}
	return inbox.Filter{Tab: inbox.Tab(e.Status)}
}

func inboxPath(ctx context.Context, f inbox.Filter) string {
	return layout.Path(ctx, "/enquiries?"+f.Values().Encode())
}

// tabs keep a search or filter, and then drop their counts, which are of whole tabs.
func (v InboxView) tabs(ctx context.Context) (tabs []ui.Tab) {
	for _, tab := range append(inbox.Tabs(), inbox.All) {
		if tab == inbox.Tab(enquiry.Booked) && tab != v.Filter.Tab && v.kind() == hotel.OtherForm {
			continue
		}
		f := v.Filter
		f.Tab = tab
		link := ui.Tab{Label: tabName(ctx, tab), Href: inboxPath(ctx, f), Current: tab == v.Filter.Tab}
		if !v.searching() {
			link.Count, link.AtLeast = v.Page.Counts[tab], v.Page.Counts[tab] == inbox.MaxCounted
		}
		tabs = append(tabs, link)
	}
	return tabs
}

func tabName(ctx context.Context, tab inbox.Tab) string {
	switch tab {
	case inbox.All:
		return i18n.T(ctx, "inbox.all")
	case inbox.ToDo:
		return i18n.T(ctx, "todo.title")
	default:
		return i18n.T(ctx, "status."+string(tab))
	}
}

// sortedPath leads to the first page in another order. The tab's own order is left unsaid.
func (v InboxView) sortedPath(ctx context.Context, sort inbox.Sort) string {
	f := v.Filter
	if f.Sort = ""; f.Order() != sort {
		f.Sort = sort
	}
	return inboxPath(ctx, f)
}

// pathToNews leads to the tab that has all of it.
func pathToNews(ctx context.Context, news inbox.News) string {
	if news.Due > 0 {
		return inboxPath(ctx, inbox.Filter{Tab: inbox.ToDo})
	}
	return layout.Path(ctx, "/enquiries")
}

// waitBadge says why a row waits, and for how long. A follow-up counts in the hotel's days.
func (v InboxView) waitBadge(ctx context.Context, row inbox.Row, wait inbox.Wait) templ.Component {
	tone, length := ui.Accent, waitInWords(ctx, v.Page.ReadAt.Sub(wait.Since))
	switch wait.Reason {
	case inbox.MessageFailed:
		tone = ui.Danger
	case inbox.OfferAccepted:
		tone = ui.Success
	case inbox.FollowUpDue:
		tone, length = ui.Warning, i18n.T(ctx, "todo.today")
		if days := row.FollowUpOn.DaysUntil(v.Page.Today); days > 0 {
			length = i18n.T(ctx, "figures.days", "Count", days)
		}
	}
	return ui.Badge(tone, joinKnown(i18n.T(ctx, "todo.why_"+string(wait.Reason)), length))
}

func (v InboxView) searching() bool { return v.Filter.Query != "" || v.Filter.Narrowed() }

func (v InboxView) assignees(ctx context.Context) []ui.Option {
	return append([]ui.Option{{Label: i18n.T(ctx, "inbox.anyone")}}, teamOptions(ctx, v.Team, inbox.Nobody)...)
}

func (v InboxView) actions(ctx context.Context) (actions []ui.Option) {
	if v.Filter.Tab == inbox.Spam {
		return []ui.Option{{Value: "not_spam", Label: i18n.T(ctx, "inbox.not_spam")}}
	}
	for _, status := range enquiry.StatusesOf(v.kind()) {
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

func languageFilterOptions(ctx context.Context) []ui.Option {
	return append([]ui.Option{{Label: i18n.T(ctx, "todo.any_language")}}, ui.LanguageOptions(i18n.Languages())...)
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
	if party := e.Party(i18n.From(ctx)); party != "" {
		parts = append(parts, party)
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
	const maxLength = 160
	return plain.Shorten(plain.Line(message), maxLength)
}
