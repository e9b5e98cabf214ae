package signin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/signin"
	"github.com/hotelierkit/enquiries/views/ui"
)

func (h Handler) showAccount(c *gin.Context, session account.Session) error {
	return h.accountPage(c, session, nil)
}

func (h Handler) saveProfile(c *gin.Context, session account.Session) error {
	language := c.PostForm("language")
	if err := h.Accounts.UpdateProfile(c.Request.Context(), session, c.PostForm("name"), language); err != nil {
		return h.accountPage(c, session, err)
	}
	c.Request = c.Request.WithContext(i18n.WithLanguage(c.Request.Context(), language))
	return edge.Redirect(c, "/account", "ui.saved")
}

func (h Handler) accountPage(c *gin.Context, session account.Session, refusal error) error {
	signIns, err := h.Accounts.SignIns(c.Request.Context(), session)
	if err != nil {
		return err
	}
	return edge.Refused(c, refusal, func(form ui.Form) templ.Component { return pages.Account(form, session, signIns) })
}

func (Handler) showPassword(c *gin.Context, session account.Session) error {
	return edge.Render(c, http.StatusOK, pages.Password(ui.Form{}, session.User.Email))
}

func (h Handler) changePassword(c *gin.Context, session account.Session) error {
	err := h.Accounts.ChangePassword(c.Request.Context(), session, c.PostForm("current_password"), c.PostForm("password"))
	if err != nil {
		return edge.Refused(c, err, func(form ui.Form) templ.Component { return pages.Password(form, session.User.Email) })
	}
	return edge.Redirect(c, "/account", "account.password_changed")
}

func (h Handler) endSignIn(c *gin.Context, session account.Session) error {
	if err := h.Accounts.EndSignIn(c.Request.Context(), session, edge.PathID[account.SignIn](c)); err != nil {
		return err
	}
	return edge.Redirect(c, "/account", "account.ended")
}

func (h Handler) endOtherSignIns(c *gin.Context, session account.Session) error {
	if err := h.Accounts.EndOtherSignIns(c.Request.Context(), session); err != nil {
		return err
	}
	return edge.Redirect(c, "/account", "account.ended")
}
