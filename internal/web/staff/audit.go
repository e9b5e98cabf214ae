package staff

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	view "github.com/hotelierkit/enquiries/views/staff"
)

// Audit serves the audit log of the whole installation.
type Audit struct{ Log *audit.Log }

// Mount adds the route.
func (h Audit) Mount(r *edge.Routes) { r.Staff(http.MethodGet, "/audit", h.show) }

func (h Audit) show(c *gin.Context, _ tenant.Actor) error {
	before, _ := id.Parse[audit.Entry](c.Query("before"))
	consoleOnly := c.Query("show") == "console"
	page, err := h.Log.AcrossHotels(c.Request.Context(), consoleOnly, before)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, view.Audit(page, consoleOnly, before.IsZero()))
}
