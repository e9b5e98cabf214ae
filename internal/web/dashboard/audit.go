package dashboard

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	view "github.com/hotelierkit/enquiries/views/dashboard"
	"github.com/hotelierkit/enquiries/views/layout"
)

// Audit serves a hotel's own part of the audit log to its owners.
type Audit struct{ Log *audit.Log }

// Mount adds the route.
func (h Audit) Mount(r *edge.Routes) { r.Owner(http.MethodGet, string(layout.TabAudit), h.show) }

func (h Audit) show(c *gin.Context, scope tenant.Scope) error {
	before, _ := id.Parse[audit.Entry](c.Query("before"))
	page, err := h.Log.OfHotel(c.Request.Context(), scope, before)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, view.Audit(page, before.IsZero()))
}
