// Package showroom serves the demo's own pages: a hotel's site with an outage switch, and the captured mail.
package showroom

import (
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/demo"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/showroom"
)

// Handler serves the demo's pages.
type Handler struct {
	Mailbox *demo.Mailbox

	outage atomic.Bool
}

// Mount adds the routes.
func (h *Handler) Mount(r *edge.Routes) {
	r.Visitor(http.MethodGet, "/demo", func(c *gin.Context) error {
		return edge.Render(c, http.StatusOK, pages.Site(h.outage.Load()))
	})
	r.Visitor(http.MethodPost, "/demo/outage", func(c *gin.Context) error {
		h.outage.Store(c.PostForm("outage") == "on")
		return edge.Redirect(c, "/demo", "")
	})
	r.Visitor(http.MethodGet, "/demo/mail", func(c *gin.Context) error {
		return edge.Render(c, http.StatusOK, pages.Mail(h.Mailbox.Letters()))
	})
	r.Public(http.MethodGet, "/demo/mail/:number", h.letter)
}

// letter shows a message as a mail app would: with its inline styles, and nothing that runs.
func (h *Handler) letter(c *gin.Context) error {
	for _, letter := range h.Mailbox.Letters() {
		if strconv.Itoa(letter.Number) == c.Param("number") {
			c.Header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
			c.Data(http.StatusOK, "text/html; charset=utf-8", []byte(letter.HTML))
			return nil
		}
	}
	return fault.Missing()
}

// Interrupt fails every enquiry while the switch is on, as a database that is away would.
func (h *Handler) Interrupt(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !h.outage.Load() || r.Method != http.MethodPost || !strings.HasPrefix(r.URL.Path, "/api/hotels/") {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("X-App-Handled", "1")
		w.Header().Set("Retry-After", "5")
		http.Error(w, "The demo is faking an outage.", http.StatusServiceUnavailable)
	})
}
