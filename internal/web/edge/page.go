package edge

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/views/layout"
	"github.com/hotelierkit/enquiries/views/ui"
)

// Render answers with a page, whole or not at all. The flash message and the
// banners are fetched only when the page has a frame that shows them.
func Render(c *gin.Context, status int, page templ.Component) error {
	ctx := c.Request.Context()
	if v, hasCookie := c.Get(visitKey{}); hasCookie {
		shell := layout.From(ctx)
		shell.Messages = func() (string, []layout.Banner) { return v.(*visit).messages(c, status) }
		ctx = layout.WithShell(ctx, shell)
	}
	var body bytes.Buffer
	if err := page.Render(ctx, &body); err != nil {
		return err
	}
	c.Data(status, "text/html; charset=utf-8", body.Bytes())
	return nil
}

func (v *visit) messages(c *gin.Context, status int) (flash string, banners []layout.Banner) {
	if !v.scope.Hotel.IsZero() && status < http.StatusInternalServerError {
		for _, source := range v.banners {
			found, err := source(c.Request.Context(), v.scope)
			if err != nil {
				_ = Note(c, err) // the page is worth more than its banner
			}
			banners = append(banners, found...)
		}
	}
	return v.takeFlash(c), banners
}

// Refused shows a form again, with what was typed and why err refused it. An
// error that retyping cannot mend is passed on. With no error the form is fresh.
func Refused(c *gin.Context, err error, page func(ui.Form) templ.Component) error {
	if err == nil {
		return Render(c, http.StatusOK, page(ui.Form{}))
	}
	if !fault.Is(err, fault.Invalid, fault.Conflict, fault.RateLimited, fault.Unavailable) {
		return err
	}
	return Render(c, Status(Note(c, err).Code), page(ui.Form{Typed: c.Request.PostForm, Err: err}))
}

// failPage answers a failure on a route with a cookie: with a page for a person, and a problem for a script.
func failPage(c *gin.Context, err error) {
	failure := Note(c, err)
	if c.Writer.Written() {
		return
	}
	status, say := Status(failure.Code), i18n.From(c.Request.Context())
	if status >= http.StatusInternalServerError {
		RetryAfter(c, 5*time.Second)
	}
	// The handler may have been about to send a file.
	c.Header("Content-Disposition", "")
	c.Header("Content-Type", "")

	switch {
	case !wantsPage(c.Request):
		NewProblem(status, failure, say).Write(c)
	case failure.Code == fault.Unauthorized:
		_ = Redirect(c, signInFor(c), "")
	case errors.Is(err, errNeedsTOTP):
		_ = Redirect(c, "/account/two-step", "")
	default:
		page := layout.Problem(say.T(problemTitle(status)), NewProblem(status, failure, say).sentences(), previousPage(c))
		if err := Render(c, status, page); err != nil {
			Fail(c, err)
		}
	}
}

// unrouted answers an address or a method that no route has.
func (r *Routes) unrouted(failure *fault.Error) gin.HandlerFunc {
	return func(c *gin.Context) {
		if !acceptsHTML(c.Request) || strings.HasPrefix(c.Request.URL.Path, "/api/") {
			Fail(c, failure)
			return
		}
		r.gate.begin(c)
		failPage(c, failure)
	}
}

// wantsPage takes a GET for a person's unless it asks for JSON, and a POST for a script's unless it asks for HTML.
func wantsPage(request *http.Request) bool {
	return acceptsHTML(request) || request.Method == http.MethodGet && !strings.Contains(request.Header.Get("Accept"), "json")
}

func acceptsHTML(request *http.Request) bool {
	return strings.Contains(request.Header.Get("Accept"), "text/html")
}

// signInFor leads through the sign-in to where the person was going.
func signInFor(c *gin.Context) string {
	next := c.Request.URL.RequestURI()
	if c.Request.Method != http.MethodGet {
		next = previousPage(c)
	}
	if next == "/" {
		return "/signin"
	}
	return "/signin?next=" + url.QueryEscape(next)
}

func problemTitle(status int) string {
	switch {
	case status == http.StatusNotFound:
		return "problem.not_found"
	case status == http.StatusForbidden:
		return "problem.forbidden"
	case status < http.StatusInternalServerError:
		return "problem.refused"
	default:
		return "problem.ours"
	}
}
