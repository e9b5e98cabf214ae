package dashboard

import (
	"context"
	"net/http"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	view "github.com/hotelierkit/enquiries/views/dashboard"
	"github.com/hotelierkit/enquiries/views/layout"
)

// Spam says why an enquiry is held, and lets a person overrule the verdict either way.
type Spam struct{ Enquiries *enquiry.Service }

// Mount adds the routes.
func (h Spam) Mount(r *edge.Routes) {
	r.Desk(http.MethodPost, "/enquiries/:id/spam", h.judge(true, "spam.marked"))
	r.Desk(http.MethodPost, "/enquiries/:id/not-spam", h.judge(false, "spam.released"))
}

// HeldPanel gives the reasons for holding an enquiry, and the way to release it.
func (Spam) HeldPanel(_ context.Context, _ tenant.Scope, e enquiry.Enquiry) (templ.Component, error) {
	return view.SpamHeld(e), nil
}

// MarkPanel offers to hold an enquiry that got through.
func (Spam) MarkPanel(_ context.Context, _ tenant.Scope, e enquiry.Enquiry) (templ.Component, error) {
	return view.SpamMark(e), nil
}

func (h Spam) judge(spam bool, flash string) func(*gin.Context, tenant.Scope) error {
	return func(c *gin.Context, scope tenant.Scope) error {
		which := edge.PathID[enquiry.Enquiry](c)
		if _, err := h.Enquiries.Apply(c.Request.Context(), scope, enquiry.Change{Spam: &spam}, which); err != nil {
			return err
		}
		return edge.Redirect(c, layout.Path(c.Request.Context(), "/enquiries/"+which.String()), flash)
	}
}
