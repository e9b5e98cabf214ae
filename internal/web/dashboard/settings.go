package dashboard

import (
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	pages "github.com/hotelierkit/enquiries/views/dashboard"
	"github.com/hotelierkit/enquiries/views/layout"
	"github.com/hotelierkit/enquiries/views/ui"
)

// Settings serves the hotel's details, and the page on putting its form on a site.
type Settings struct {
	Hotels  *hotel.Service
	BaseURL string
}

// Mount adds the routes.
func (h Settings) Mount(r *edge.Routes) {
	install := func(form ui.Form, of hotel.Hotel) templ.Component { return pages.Install(form, of, h.BaseURL) }
	h.mountTab(r, layout.TabHotel, pages.HotelDetails, h.saveDetails)
	h.mountTab(r, layout.TabInstall, install, h.saveSites)
}

// mountTab serves a form about the hotel, and shows it again when save refuses it.
func (h Settings) mountTab(r *edge.Routes, tab layout.Tab,
	page func(ui.Form, hotel.Hotel) templ.Component, save func(*gin.Context, tenant.Scope) error,
) {
	show := func(c *gin.Context, scope tenant.Scope, refusal error) error {
		of, err := h.Hotels.Get(c.Request.Context(), scope)
		if err != nil {
			return err
		}
		return edge.Refused(c, refusal, func(form ui.Form) templ.Component { return page(form, of) })
	}
	r.Owner(http.MethodGet, string(tab), func(c *gin.Context, scope tenant.Scope) error { return show(c, scope, nil) })
	r.Owner(http.MethodPost, string(tab), func(c *gin.Context, scope tenant.Scope) error {
		if err := save(c, scope); err != nil {
			return show(c, scope, err)
		}
		return edge.Redirect(c, layout.Path(c.Request.Context(), string(tab)), "ui.saved")
	})
}

func (h Settings) saveDetails(c *gin.Context, scope tenant.Scope) error {
	return h.Hotels.SetDetails(c.Request.Context(), scope, hotel.Details{
		Name: c.PostForm("name"), Timezone: c.PostForm("timezone"), Language: c.PostForm("language"),
		Country: c.PostForm("country"), Website: c.PostForm("website"),
		Contact: hotel.Contact{
			Email: c.PostForm("contact_email"), Phone: c.PostForm("contact_phone"), WhatsApp: c.PostForm("contact_whatsapp"),
		},
		Colour: c.PostForm("colour"), Languages: c.PostFormArray("languages"),
	})
}

func (h Settings) saveSites(c *gin.Context, scope tenant.Scope) error {
	fieldMap := map[string]string{}
	for _, ours := range hotel.StandardFields() {
		for theirs := range strings.SplitSeq(c.PostForm("map_"+ours), ",") {
			if theirs = strings.TrimSpace(theirs); theirs != "" {
				fieldMap[theirs] = ours
			}
		}
	}
	return h.Hotels.SetSites(c.Request.Context(), scope, hotel.SplitList(c.PostForm("sites")), fieldMap)
}
