// Package guest serves what a hotel's guests load: the widget's scripts, each
// hotel's form for them, and the hosted pages. None of it uses a cookie.
package guest

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/static"
)

// scriptCaching keeps a script usable for a week without asking us. Browsers
// ignore stale-if-error for scripts, so only an unexpired copy outlasts an outage.
// Without immutable, WebKit asks again on a reload, and drops its copy if we are away.
const scriptCaching = "public, max-age=604800, immutable, stale-while-revalidate=2592000, stale-if-error=2592000"

// Config is what a Handler works with.
type Config struct {
	Hotels hotel.Directory
	// Servers is a function because a standby learns them from its mirror.
	Servers   func() hotel.Servers
	IsStandby bool
	// NoteSeen, unless it is nil, records that a site has loaded a hotel's form.
	NoteSeen func(ctx context.Context, hotel tenant.HotelID, site string) error
	Now      func() time.Time
	Log      *slog.Logger
}

// Handler serves the guests' routes.
type Handler struct {
	Config
	sightings errgroup.Group
}

// New returns the handler.
func New(c Config) *Handler {
	h := &Handler{Config: c}
	h.sightings.SetLimit(sightingsAtOnce)
	return h
}

// Mount adds the routes.
func (h *Handler) Mount(r *edge.Routes) {
	r.Public(http.MethodGet, "/widget/v1.js", script("v1.js"))
	r.Public(http.MethodGet, "/widget/v1-resume.js", script("v1-resume.js"))
	r.Public(http.MethodGet, "/widget/v1-own-form.js", script("v1-own-form.js"))
	r.Public(http.MethodGet, "/widget/v1.d.ts", script("v1.d.ts"))
	r.Public(http.MethodGet, "/widget/v1/forms/:slug", h.definition)
	r.Public(http.MethodGet, "/enquire/:slug", h.hosted)
	r.Public(http.MethodGet, "/enquire/:slug/thanks", h.thanks)
}

func script(name string) func(*gin.Context) error {
	file, _ := static.Open("widget/" + name)
	return func(c *gin.Context) error {
		shareWithAnySite(c)
		c.Header("Cache-Control", scriptCaching)
		file.ServeHTTP(c.Writer, c.Request)
		return nil
	}
}

func shareWithAnySite(c *gin.Context) {
	c.Header("Access-Control-Allow-Origin", "*")
	c.Header("Cross-Origin-Resource-Policy", "cross-origin")
}
