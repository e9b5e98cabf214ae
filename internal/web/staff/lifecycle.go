package staff

import (
	"io"
	"net/http"
	"time"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"
	"golang.org/x/text/unicode/norm"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/export"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	view "github.com/hotelierkit/enquiries/views/staff"
	"github.com/hotelierkit/enquiries/views/ui"
)

// Lifecycle serves what is done to a hotel as a whole. Each step that harms asks first.
type Lifecycle struct {
	Hotels   *hotel.Service
	Accounts *account.Service
	Exports  *export.Service
	Now      func() time.Time
}

// Mount adds the routes.
func (h Lifecycle) Mount(r *edge.Routes) {
	hotelRoute(r, h.Hotels, http.MethodGet, "/suspend", ask(view.Suspend))
	hotelRoute(r, h.Hotels, http.MethodPost, "/suspend", h.suspend)
	hotelRoute(r, h.Hotels, http.MethodPost, "/reinstate", h.reinstate)
	hotelRoute(r, h.Hotels, http.MethodGet, "/transfer", ask(view.Transfer))
	hotelRoute(r, h.Hotels, http.MethodPost, "/transfer", h.transfer)
	hotelRoute(r, h.Hotels, http.MethodPost, "/export", h.export)
	hotelRoute(r, h.Hotels, http.MethodGet, "/delete", ask(view.Delete))
	hotelRoute(r, h.Hotels, http.MethodPost, "/delete", h.delete)
}

type question func(ui.Form, hotel.Hotel) templ.Component

func ask(q question) func(*gin.Context, subject) error {
	return func(c *gin.Context, of subject) error { return askAgain(c, of, q, nil) }
}

func askAgain(c *gin.Context, of subject, q question, refusal error) error {
	return edge.Refused(c, refusal, func(form ui.Form) templ.Component { return q(form, of.Hotel) })
}

func (h Lifecycle) suspend(c *gin.Context, of subject) error {
	if err := h.Hotels.Suspend(c.Request.Context(), of.scope); err != nil {
		return err
	}
	return edge.Redirect(c, view.HotelPath(of.Slug), "console.suspended")
}

func (h Lifecycle) reinstate(c *gin.Context, of subject) error {
	if err := h.Hotels.Reinstate(c.Request.Context(), of.scope); err != nil {
		return err
	}
	return edge.Redirect(c, view.HotelPath(of.Slug), "console.reinstated")
}

func (h Lifecycle) transfer(c *gin.Context, of subject) error {
	email := c.PostForm("email")
	link, err := h.Accounts.Transfer(c.Request.Context(), of.scope, account.Invitee{Email: email})
	if err != nil {
		return askAgain(c, of, view.Transfer, err)
	}
	if link == "" {
		return edge.Redirect(c, view.HotelPath(of.Slug), "console.transferred", "Email", email)
	}
	transferred, err := h.Hotels.Get(c.Request.Context(), of.scope)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, view.Transferred(transferred, invited(h.Accounts, email, link)))
}

func (h Lifecycle) export(c *gin.Context, of subject) error {
	return edge.Download(c, of.Slug, "zip", "application/zip", h.Now(), func(w io.Writer) error {
		return h.Exports.Everything(c.Request.Context(), of.scope, w)
	})
}

func (h Lifecycle) delete(c *gin.Context, of subject) error {
	if !sameName(c.PostForm("name"), of.Name) {
		var problems fault.Fields
		problems.Add("name", "console.wrong_name")
		return askAgain(c, of, view.Delete, problems.Err())
	}
	if err := h.Hotels.Delete(c.Request.Context(), of.scope); err != nil {
		return err
	}
	if purged, err := h.Hotels.IsPurged(c.Request.Context(), of.scope); err != nil || !purged {
		return edge.Redirect(c, "/staff", "console.purging", "Name", of.Name)
	}
	return edge.Redirect(c, "/staff", "console.deleted", "Name", of.Name)
}

// sameName forgives only what cannot be seen: spacing, and how an accent is encoded.
func sameName(typed, name string) bool {
	return plain.Line(norm.NFC.String(typed)) == plain.Line(norm.NFC.String(name))
}
