// Package staff serves the console in which HotelierKit staff onboard hotels and support them.
package staff

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/onboarding"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	view "github.com/hotelierkit/enquiries/views/staff"
)

// route mounts a page of the console, which is in English whatever its reader has chosen.
func route(r *edge.Routes, method, path string, handle func(*gin.Context, tenant.Actor) error) {
	r.Staff(method, path, func(c *gin.Context, actor tenant.Actor) error {
		c.Request = c.Request.WithContext(i18n.WithLanguage(c.Request.Context(), i18n.English))
		return handle(c, actor)
	})
}

// subject is the hotel that a page is about, and the staff's scope in it.
type subject struct {
	hotel.Hotel
	scope tenant.Scope
}

// hotelRoute is route below /hotels/:slug.
func hotelRoute(r *edge.Routes, hotels *hotel.Service, method, path string, handle func(*gin.Context, subject) error) {
	route(r, method, "/hotels/:slug"+path, func(c *gin.Context, actor tenant.Actor) error {
		h, err := hotels.BySlug(c.Request.Context(), c.Param("slug"))
		if err != nil {
			return err
		}
		return handle(c, subject{h, actor.In(h.ID)})
	})
}

// showWork answers with a page that grows as the work goes on. Its status is
// sent before the work starts, so a failure is told in the page and in the log.
func showWork(c *gin.Context, page view.WorkPage, work func(onboarding.Progress) (string, error)) error {
	c.Header("Content-Type", "text/html; charset=utf-8")
	c.Header("X-Accel-Buffering", "no") // or nginx would hold the progress back
	c.Status(http.StatusOK)
	return view.Work(page, func(progress onboarding.Progress) (string, error) {
		done, err := work(progress)
		if err != nil {
			return "", edge.Note(c, err)
		}
		return done, nil
	}).Render(c.Request.Context(), c.Writer)
}
