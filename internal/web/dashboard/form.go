package dashboard

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/dashboard"
	guestform "github.com/hotelierkit/enquiries/views/form"
	"github.com/hotelierkit/enquiries/views/layout"
	"github.com/hotelierkit/enquiries/views/ui"
)

const formPath = string(layout.TabForm)

// Form serves the page on which owners close and reopen their form, and choose what it asks.
type Form struct {
	Hotels *hotel.Service
	Now    func() time.Time
}

// Mount adds the routes, and the banner that says the form is closed.
func (h Form) Mount(r *edge.Routes) {
	r.Owner(http.MethodGet, formPath, func(c *gin.Context, scope tenant.Scope) error { return h.page(c, scope, nil, nil) })
	r.Owner(http.MethodPost, formPath, h.publish)
	r.Owner(http.MethodGet, formPath+"/preview.css", h.styles)
	r.Owner(http.MethodPost, formPath+"/close", h.close)
	r.Owner(http.MethodPost, formPath+"/reopen", h.reopen)
	r.Banner(h.banner)
}

// publish saves the form, unless the button pressed only asks to see the draft.
func (h Form) publish(c *gin.Context, scope tenant.Scope) error {
	ctx, typed := c.Request.Context(), c.Request.PostForm
	draft, err := draftOf(typed)
	if err != nil || typed.Has("preview") || typed.Has("up") {
		return h.page(c, scope, &draft, err)
	}
	if err := h.Hotels.PublishForm(ctx, scope, draft); err != nil {
		return h.page(c, scope, &draft, err)
	}
	return edge.Redirect(c, layout.Path(ctx, formPath), "editor.published")
}

// page shows a draft, or without one the published form.
func (h Form) page(c *gin.Context, scope tenant.Scope, draft *hotel.Form, refusal error) (err error) {
	ctx := c.Request.Context()
	view := pages.FormEditorView{Now: h.Now(), Unsaved: draft != nil}
	if view.Hotel, err = h.Hotels.Get(ctx, scope); err != nil {
		return err
	}
	if draft != nil {
		view.Form = *draft
	} else if view.Form, err = h.Hotels.Form(ctx, scope); err != nil {
		return err
	}
	view.Language = i18n.For(view.Hotel.FormLanguage(c.PostForm("preview_language"), view.Hotel.Language)).Language()
	return edge.Refused(c, refusal, func(form ui.Form) templ.Component { return pages.FormEditor(form, view) })
}

// styles is a file because the dashboard's policy allows no style element.
func (h Form) styles(c *gin.Context, scope tenant.Scope) error {
	of, err := h.Hotels.Get(c.Request.Context(), scope)
	if err == nil {
		c.Data(http.StatusOK, "text/css; charset=utf-8", []byte(guestform.Styles(of)))
	}
	return err
}

func (h Form) close(c *gin.Context, scope tenant.Scope) error {
	closure, err := closureOf(c.Request.PostForm)
	if err == nil {
		err = h.Hotels.CloseForm(c.Request.Context(), scope, closure)
	}
	if err != nil {
		return h.page(c, scope, nil, err)
	}
	return edge.Redirect(c, layout.Path(c.Request.Context(), formPath), "closure.closed")
}

func closureOf(typed url.Values) (hotel.Closure, error) {
	var problems fault.Fields
	day, ok := enquiry.ReadDate(typed.Get("reopen_on"))
	if !ok && typed.Get("reopen_on") != "" {
		problems.Add("reopen_on", "fault.not_a_date", "Value", typed.Get("reopen_on"))
	}
	return hotel.Closure{Note: plain.Text(typed.Get("note")), ReopenOn: day}, problems.Err()
}

func (h Form) reopen(c *gin.Context, scope tenant.Scope) error {
	if err := h.Hotels.ReopenForm(c.Request.Context(), scope); err != nil {
		return err
	}
	return edge.Back(c, "closure.reopened")
}

func (h Form) banner(ctx context.Context, scope tenant.Scope) ([]layout.Banner, error) {
	of, err := h.Hotels.Get(ctx, scope)
	if err != nil || of.OpenAt(h.Now()) {
		return nil, err
	}
	banner := layout.Banner{Tone: ui.Warning, Text: pages.ClosureText(ctx, of)}
	if scope.Actor.Role == tenant.Owner && of.SuspendedAt == nil {
		banner.Label, banner.Path = i18n.T(ctx, "closure.manage"), formPath
	}
	return []layout.Banner{banner}, nil
}
