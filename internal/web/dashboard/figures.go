package dashboard

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/insight"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/dashboard"
	"github.com/hotelierkit/enquiries/views/layout"
)

// Figures serves the charts and the coming arrivals.
type Figures struct{ Insights *insight.Service }

// Mount adds the routes.
func (h Figures) Mount(r *edge.Routes) {
	r.Desk(http.MethodGet, string(layout.Figures), h.figures)
	r.Desk(http.MethodGet, string(layout.Arrivals), h.arrivals)
}

func (h Figures) figures(c *gin.Context, scope tenant.Scope) error {
	period, err := insight.ParsePeriod(c.Query("period"))
	if err != nil {
		return err
	}
	figures, err := h.Insights.Figures(c.Request.Context(), scope, period)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, pages.Figures(figures))
}

func (h Figures) arrivals(c *gin.Context, scope tenant.Scope) error {
	from, ok := civil.ParseISO(c.Query("from"))
	if !ok && c.Query("from") != "" {
		return fault.New(fault.Invalid, "fault.not_a_date", "Value", c.Query("from"))
	}
	arrivals, err := h.Insights.Arrivals(c.Request.Context(), scope, from)
	if err != nil {
		return err
	}
	return edge.Render(c, http.StatusOK, pages.Arrivals(arrivals, arrivals.Today.Before(from)))
}
