package dashboard

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/inbox"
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
}

// Mount adds the routes.
func (h Inbox) Mount(r *edge.Routes) {
	r.Desk(http.MethodGet, "", func(c *gin.Context, _ tenant.Scope) error {
		return edge.Redirect(c, layout.Path(c.Request.Context(), "/enquiries"), "")
	})
	r.Desk(http.MethodGet, "/enquiries", h.list)
	r.Desk(http.MethodPost, "/enquiries", h.changeSelected)
	r.Desk(http.MethodGet, "/enquiries/arrived", h.arrived)
}

func (h Inbox) list(c *gin.Context, scope tenant.Scope) (err error) {
	ctx := c.Request.Context()
	var view pages.InboxView
	view.Filter, view.Problem = inbox.ParseFilter(c.Request.URL.Query())
	if view.Filter == (inbox.Filter{}) && c.Query("tab") == "" {
		view.Filter.Tab = inbox.Tab(enquiry.New)
	}
	view.Before, _ = id.Parse[enquiry.Enquiry](c.Query("before"))
	if view.Page, err = h.Inbox.List(ctx, scope, view.Filter, view.Before); err != nil {
		return err
	}
	if view.Team, err = h.Accounts.Team(ctx, scope); err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, pages.Inbox(view))
}

func (h Inbox) arrived(c *gin.Context, scope tenant.Scope) error {
	newest, _ := id.Parse[enquiry.Enquiry](c.Query("since"))
	count, err := h.Inbox.ArrivedSince(c.Request.Context(), scope, newest)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, pages.InboxArrived(count))
}

func (h Inbox) changeSelected(c *gin.Context, scope tenant.Scope) error {
	selected := edge.FormIDs[enquiry.Enquiry](c, "id")
	if len(selected) == 0 {
		return edge.Back(c, "inbox.none_selected")
	}
	change, err := bulkChange(c.PostForm("action"), scope.Actor)
	if err != nil {
		return err
	}
	changed, err := h.Enquiries.Apply(c.Request.Context(), scope, change, selected...)
	if err != nil {
		return err
	}
	return edge.Back(c, "inbox.changed", "Count", len(changed))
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
