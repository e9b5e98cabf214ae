package dashboard

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/paging"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/dashboard"
	"github.com/hotelierkit/enquiries/views/layout"
)

// Inbox serves the list of enquiries.
type Inbox struct {
	Inbox     *inbox.Service
	Enquiries *enquiry.Service
	Accounts  *account.Service
	Hotels    *hotel.Service
	Floods    *flood.Service
}

// Mount adds the routes.
func (h Inbox) Mount(r *edge.Routes) {
	r.Member(http.MethodGet, "", func(c *gin.Context, _ tenant.Scope) error {
		return edge.Redirect(c, layout.From(c.Request.Context()).Hotel.Home(), "")
	})
	r.Desk(http.MethodGet, "/enquiries", h.list)
	r.Desk(http.MethodPost, "/enquiries", h.changeSelected)
	r.Desk(http.MethodGet, "/enquiries/arrived", h.arrived)
}

func (h Inbox) list(c *gin.Context, scope tenant.Scope) error {
	ctx := c.Request.Context()
	_, forms, err := h.Hotels.GetWithForms(ctx, scope)
	if err != nil {
		return err
	}
	view := pages.InboxView{Forms: forms, SkippedBooking: c.Query("skipped_as") == string(enquiry.Booked)}
	view.Filter, view.Problem = filterIn(c.Request.URL.Query())
	if unknown := view.Forms.Known(view.Filter.Form); unknown != nil {
		view.Filter.Form, view.Problem = "", unknown
	}
	if view.Page, err = h.Inbox.List(ctx, scope, view.Filter, paging.At[enquiry.Enquiry](c.Request.URL.Query())); err != nil {
		return err
	}
	if view.Skipped, err = h.Inbox.Named(ctx, scope, edge.QueryIDs[enquiry.Enquiry](c, "skipped")); err != nil {
		return err
	}
	if view.Team, err = h.Accounts.Team(ctx, scope); err != nil {
		return err
	}
	if view.Floods, err = h.Floods.Of(ctx, scope); err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, pages.Inbox(view))
}

// filterIn keeps the tab when filters are applied. A new search looks in every
// tab, so that nobody has to remember how an enquiry ended.
func filterIn(query url.Values) (inbox.Filter, error) {
	f, err := inbox.ParseFilter(query)
	switch {
	case f == inbox.Filter{Sort: f.Sort} && query.Get("tab") == "":
		f.Tab = inbox.New
	case query.Has("q_was") && f.Query != "" && f.Query != query.Get("q_was") && !query.Has("apply"):
		f.Tab = inbox.All
	}
	return f, err
}

func (h Inbox) arrived(c *gin.Context, scope tenant.Scope) error {
	var seen inbox.Snapshot
	seen.Newest, _ = id.Parse[enquiry.Enquiry](c.Query("since"))
	seen.Waiting, _ = strconv.Atoi(c.Query("waiting"))
	seen.LatestWait, _ = time.Parse(time.RFC3339Nano, c.Query("latest_wait"))
	seen.Today, _ = civil.ParseISO(c.Query("today"))
	news, err := h.Inbox.NewsSince(c.Request.Context(), scope, seen)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, pages.InboxArrived(news))
}

func (h Inbox) changeSelected(c *gin.Context, scope tenant.Scope) error {
	ctx, list := c.Request.Context(), c.Request.URL.Query()
	selected := edge.FormIDs[enquiry.Enquiry](c, "id")
	if len(selected) == 0 {
		return toList(c, list, "inbox.none_selected")
	}
	change, err := bulkChange(c.PostForm("action"), scope.Actor)
	if err != nil {
		return err
	}
	if tab := inbox.Tab(list.Get("tab")); change.Status == enquiry.Replied && (tab == inbox.New || tab == inbox.ToDo) {
		change = enquiry.Change{Answered: true} // a booked guest who waited there stays booked
	}
	done, skipped, err := h.Enquiries.ApplyToSelected(ctx, scope, change, selected, revisionsIn(c, selected))
	if err != nil {
		return err
	}
	for _, one := range skipped[:min(len(skipped), inbox.PageSize)] {
		list.Add("skipped", one.String())
	}
	if len(skipped) > 0 && change.Status == enquiry.Booked {
		list.Set("skipped_as", string(enquiry.Booked))
	}
	if len(done) == 0 {
		return toList(c, list, "")
	}
	return toList(c, list, "inbox.changed", "Count", len(done))
}

func toList(c *gin.Context, list url.Values, flash string, pairs ...any) error {
	return edge.Redirect(c, layout.Path(c.Request.Context(), strings.TrimSuffix("/enquiries?"+list.Encode(), "?")), flash, pairs...)
}

// revisionsIn reads which revision of each row the list showed.
func revisionsIn(c *gin.Context, selected []enquiry.ID) map[enquiry.ID]int {
	seen := map[enquiry.ID]int{}
	for _, one := range selected {
		if revision, err := strconv.Atoi(c.PostForm("revision_" + one.String())); err == nil {
			seen[one] = revision
		}
	}
	return seen
}

func bulkChange(action string, actor tenant.Actor) (enquiry.Change, error) {
	switch action {
	case "":
		return enquiry.Change{}, fault.New(fault.Invalid, "fault.not_a_choice", "Value", action)
	case "take":
		return enquiry.Change{Assignee: &enquiry.Assignee{ID: actor.ID, Name: actor.Name}}, nil
	case "spam", "not_spam":
		return enquiry.Change{Spam: new(action == "spam")}, nil
	default:
		return enquiry.Change{Status: enquiry.Status(action)}, nil
	}
}
