package dashboard

import (
	"context"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/reply"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/dashboard"
	"github.com/hotelierkit/enquiries/views/layout"
	"github.com/hotelierkit/enquiries/views/ui"
)

// Enquiry serves one enquiry's page. Opening it changes nothing, since mail scanners open links too.
type Enquiry struct {
	Enquiries *enquiry.Service
	Hotels    *hotel.Service
	Accounts  *account.Service
	Inbox     *inbox.Service
	Replies   *reply.Service
	Panels    Panels
}

// Mount adds the routes.
func (h Enquiry) Mount(r *edge.Routes) {
	r.Desk(http.MethodGet, "/enquiries/:id", func(c *gin.Context, scope tenant.Scope) error { return h.page(c, scope, nil) })
	r.Desk(http.MethodPost, "/enquiries/:id", h.save)
}

func (h Enquiry) save(c *gin.Context, scope tenant.Scope) error {
	ctx, of := c.Request.Context(), edge.PathID[enquiry.Enquiry](c)
	change, err := h.changeIn(c, scope)
	if err == nil {
		_, err = h.Enquiries.Apply(ctx, scope, change, of)
	}
	if err != nil {
		return h.page(c, scope, err)
	}
	return edge.Redirect(c, layout.Path(ctx, "/enquiries/"+of.String()), "ui.saved")
}

// changeIn reads the form. A control that was left as it was shown is taken out
// of it, so that after a conflict it shows the colleague's value and cannot undo it.
func (h Enquiry) changeIn(c *gin.Context, scope tenant.Scope) (enquiry.Change, error) {
	form := c.Request.PostForm
	for _, name := range []string{"status", "assignee"} {
		if form.Get(name) == form.Get(name+"_was") {
			form.Del(name)
		}
	}
	if form.Has("take") {
		form.Set("assignee", scope.Actor.ID.String())
	}

	change := enquiry.Change{Status: enquiry.Status(form.Get("status")), Note: form.Get("note")}
	if seen, err := strconv.Atoi(form.Get("revision")); err == nil {
		change.Over = &seen
	}
	if form.Has("assignee") {
		change.Assignee = &enquiry.Assignee{}
	}
	if user, chosen := id.Parse[tenant.User](form.Get("assignee")); chosen {
		member, err := h.Accounts.Member(c.Request.Context(), scope, user)
		if fault.Is(err, fault.NotFound) {
			err = fault.New(fault.Conflict, "enquiry.not_in_team")
		}
		*change.Assignee = enquiry.Assignee{ID: member.UserID, Name: member.Name}
		return change, err
	}
	return change, nil
}

func (h Enquiry) page(c *gin.Context, scope tenant.Scope, refusal error) error {
	view, err := h.view(c.Request.Context(), scope, edge.PathID[enquiry.Enquiry](c))
	if err != nil {
		return err
	}
	return edge.Refused(c, refusal, func(form ui.Form) templ.Component { return pages.Enquiry(form, view) })
}

func (h Enquiry) view(ctx context.Context, scope tenant.Scope, of enquiry.ID) (v pages.EnquiryView, err error) {
	if v.Enquiry, err = h.Enquiries.Get(ctx, scope, of); err != nil {
		return v, err
	}
	if v.Hotel, err = h.Hotels.Get(ctx, scope); err != nil {
		return v, err
	}
	if v.Team, err = h.Accounts.Team(ctx, scope); err != nil {
		return v, err
	}
	if v.History, err = h.Enquiries.History(ctx, scope, of); err != nil {
		return v, err
	}
	if v.Drafts, err = h.Replies.Drafts(ctx, scope, v.Hotel, v.Enquiry); err != nil {
		return v, err
	}
	if v.Alongside, err = h.Inbox.BookedAlongside(ctx, scope, v.Enquiry); err != nil {
		return v, err
	}
	if v.Above, err = joinPanels(ctx, scope, v.Enquiry, h.Panels.Above); err != nil {
		return v, err
	}
	v.Aside, err = joinPanels(ctx, scope, v.Enquiry, h.Panels.Aside)
	return v, err
}

func joinPanels(ctx context.Context, scope tenant.Scope, e enquiry.Enquiry, panels []Panel) (templ.Component, error) {
	components := make([]templ.Component, len(panels))
	for i, panel := range panels {
		var err error
		if components[i], err = panel(ctx, scope, e); err != nil {
			return nil, err
		}
	}
	return templ.Join(components...), nil
}
