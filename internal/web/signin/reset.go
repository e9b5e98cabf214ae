package signin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/signin"
	"github.com/hotelierkit/enquiries/views/ui"
)

func (h Handler) showForgot(c *gin.Context) error {
	return edge.Render(c, http.StatusOK, h.forgotPage(ui.Form{}))
}

func (h Handler) forgot(c *gin.Context) error {
	if err := h.Accounts.RequestReset(c.Request.Context(), c.PostForm("email"), client(c)); err != nil {
		return edge.Refused(c, err, h.forgotPage)
	}
	if !h.Accounts.CanMail() {
		return edge.Redirect(c, "/password/forgot", "")
	}
	return edge.Redirect(c, "/password/forgot", "reset.sent")
}

func (h Handler) forgotPage(form ui.Form) templ.Component {
	return pages.Forgot(form, h.Accounts.CanMail())
}

func (h Handler) showReset(c *gin.Context) error { return h.resetPage(c, nil) }

func (h Handler) reset(c *gin.Context) error {
	ticket, err := h.Accounts.ResetPassword(c.Request.Context(), linkToken(c), c.PostForm("password"), client(c))
	if err != nil {
		return h.resetPage(c, err)
	}
	return h.admit(c, ticket, "/", "account.password_changed")
}

func (h Handler) resetPage(c *gin.Context, refusal error) error {
	user, err := h.Accounts.ResetUser(c.Request.Context(), linkToken(c))
	if fault.Is(err, fault.NotFound) {
		return edge.Render(c, http.StatusNotFound, pages.ResetGone())
	} else if err != nil {
		return err
	}
	return edge.Refused(c, refusal, func(form ui.Form) templ.Component {
		return pages.Reset(form, c.Request.URL.Path, user.Email)
	})
}

func linkToken(c *gin.Context) account.Token { return account.Token(c.Param("token")) }
