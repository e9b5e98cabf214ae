package edge

import (
	"context"
	"net/http"
	"net/url"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/press"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/layout"
)

// pagePolicy allows our own files and nothing inline, and lets nobody frame a page.
const pagePolicy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; " +
	"form-action 'self'; frame-ancestors 'none'"

// gate is what all routes with a cookie share. It is complete before the first request.
type gate struct {
	accounts  *account.Service
	hotels    *hotel.Service
	presses   *press.Service
	host      string
	https     bool
	crossSite *http.CrossOriginProtection
	banners   []BannerSource
	// pages are the patterns that answer a GET.
	pages []string
	// ownBodies are the patterns whose POST is no form, and is left to the handler to read.
	ownBodies []string
	// spools are those of the patterns whose form may have files.
	spools map[string]*attachment.Spool
}

func newGate(baseURL string) *gate {
	g := &gate{crossSite: http.NewCrossOriginProtection(), spools: map[string]*attachment.Spool{}}
	if base, err := url.Parse(baseURL); err == nil && base.Host != "" {
		g.host, g.https = base.Host, base.Scheme == "https"
		// A proxy may pass on another Host than the browser used. This origin is well formed.
		_ = g.crossSite.AddTrustedOrigin(base.Scheme + "://" + base.Host)
	}
	return g
}

// UseAccounts gives the guards what they check against.
func (r *Routes) UseAccounts(accounts *account.Service, hotels *hotel.Service) {
	r.gate.accounts, r.gate.hotels = accounts, hotels
}

// visit is one request to a route with a cookie.
type visit struct {
	*gate
	session account.Session // zero before sign-in
	scope   tenant.Scope    // zero outside a hotel
	// connected ends when the browser leaves, or has its answer.
	connected context.Context
	// repeatable is set by [Repeatable].
	repeatable bool
	// uploads are the files of the request's form, which lie on the tray.
	uploads []attachment.Upload
	tray    attachment.Tray
}

type visitKey struct{}

func visitOf(c *gin.Context) *visit { return c.MustGet(visitKey{}).(*visit) }

// SessionOf returns the sign-in of a request to a Visitor route, if it has one.
func SessionOf(c *gin.Context) (account.Session, bool) {
	session := visitOf(c).session
	return session, !session.ID.IsZero()
}

// withCookies takes only GET and POST, the methods of a page that works without scripts.
func (r *Routes) withCookies(access Access, method, path string, handle func(*gin.Context, *visit) error) {
	if method == http.MethodGet {
		r.gate.pages = append(r.gate.pages, path)
	} else if method != http.MethodPost {
		panic("edge: " + method + " " + path + " has a cookie, so it must be a GET or a POST")
	}
	r.mount(Route{access, method, path}, func(c *gin.Context) {
		v := r.gate.begin(c)
		defer v.tray.Close()
		err := v.admit(c, access)
		if err == nil {
			err = v.once(c, access, func() error { return handle(c, v) })
		}
		if err != nil {
			failPage(c, err)
		}
	})
}

// begin sets what holds for every answer, whatever becomes of the request.
func (g *gate) begin(c *gin.Context) *visit {
	c.Header("Cache-Control", "no-store")
	c.Header("Content-Security-Policy", pagePolicy)
	c.Header("X-Frame-Options", "DENY")
	c.Header("Cross-Origin-Opener-Policy", "same-origin")
	// Our addresses hold searches and the tokens of links, so no other site is told them.
	c.Header("Referrer-Policy", "same-origin")
	if g.https {
		c.Header("Strict-Transport-Security", "max-age=31536000")
	}
	v := &visit{gate: g, connected: c.Request.Context()}
	c.Set(visitKey{}, v)
	v.setPageContext(c)
	return v
}

func (v *visit) admit(c *gin.Context, access Access) error {
	if v.crossSite.Check(c.Request) != nil {
		return fault.New(fault.Forbidden, "account.cross_site")
	}
	session, err := v.accounts.Authenticate(c.Request.Context(), Token(c))
	if err == nil {
		v.session = session
		v.setPageContext(c)
		v.rememberLanguage(c)
	} else if access != AccessVisitor || !fault.Is(err, fault.Unauthorized) {
		if fault.Is(err, fault.Unavailable) {
			v.recallLanguage(c)
		}
		_ = v.readInput(c, AccessVisitor) // so that the failure's page can hold what was typed
		return err
	}
	return v.readInput(c, access)
}

// setPageContext puts the reader's language and the frame's Shell in the request's context.
func (v *visit) setPageContext(c *gin.Context) {
	user := v.session.User
	shell := layout.Shell{Person: layout.Person{ID: user.ID, Name: user.Name, Email: user.Email, Staff: user.Staff}}
	shell.HasOverview = v.session.HasOverview()
	for _, member := range v.session.Hotels {
		shell.Hotels = append(shell.Hotels, layout.Hotel{Slug: member.Slug, Name: member.Name, Role: member.Role})
	}
	if !user.Staff && len(v.session.Hotels) > 0 {
		// Outside a hotel, times are shown as at the person's first.
		shell.Hotel.Zone = hotel.Hotel{Timezone: v.session.Hotels[0].Timezone}.Zone()
	}
	c.Request = c.Request.WithContext(i18n.WithLanguage(layout.WithShell(c.Request.Context(), shell), languageOf(c, user.Language)))
}
