package signin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/signin"
	"github.com/hotelierkit/enquiries/views/ui"
)

func (h Handler) showTwoStep(c *gin.Context, session account.Session) error {
	return h.twoStepPage(c, session, nil)
}

func (h Handler) beginTwoStep(c *gin.Context, session account.Session) error {
	if err := h.Accounts.BeginTOTP(c.Request.Context(), session); err != nil {
		return err
	}
	return edge.Redirect(c, "/account/two-step", "")
}

func (h Handler) enableTwoStep(c *gin.Context, session account.Session) error {
	codes, err := h.Accounts.EnableTOTP(c.Request.Context(), session, c.PostForm("current_password"), c.PostForm("code"))
	if err != nil {
		return h.twoStepPage(c, session, err)
	}
	return edge.Render(c, http.StatusOK, pages.RecoveryCodes(codes))
}

func (h Handler) renewCodes(c *gin.Context, session account.Session) error {
	codes, err := h.Accounts.RenewRecoveryCodes(c.Request.Context(), session, c.PostForm("current_password"))
	if err != nil {
		return h.twoStepPage(c, session, err)
	}
	return edge.Render(c, http.StatusOK, pages.RecoveryCodes(codes))
}

func (h Handler) disableTwoStep(c *gin.Context, session account.Session) error {
	if err := h.Accounts.DisableTOTP(c.Request.Context(), session, c.PostForm("current_password")); err != nil {
		return h.twoStepPage(c, session, err)
	}
	return edge.Redirect(c, "/account", "twostep.disabled")
}

func (h Handler) twoStepPage(c *gin.Context, session account.Session, refusal error) error {
	left, err := h.Accounts.RecoveryCodesLeft(c.Request.Context(), session)
	if err != nil {
		return err
	}
	return edge.Refused(c, refusal, func(form ui.Form) templ.Component { return pages.TwoStep(form, session, left) })
}
