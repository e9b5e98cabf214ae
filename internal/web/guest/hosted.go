package guest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/a-h/templ"
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/views/form"
)

// referencePattern keeps a crafted link from putting other words on a hotel's page.
var referencePattern = regexp.MustCompile(`^[0-9A-Z]{4}-[0-9A-Z]{4}$`)

func (h *Handler) hosted(c *gin.Context) error {
	listing, err := h.hotels.Listing(c.Request.Context(), c.Param("slug"))
	if err != nil {
		return showUnavailable(c, err)
	}
	lang := languageFor(c, listing.Hotel)
	view := form.View{Hotel: listing.Hotel, Form: listing.Form, Open: listing.Hotel.OpenAt(h.now()), Typed: url.Values{}}
	for name := range form.Strings(i18n.For(lang), view.Form) {
		if values := c.QueryArray(name); len(values) > 0 && name != "send" {
			view.Typed[name] = values
		}
	}
	c.Header("Cache-Control", formCaching)
	c.Writer.Header().Add("Vary", "Accept-Language")
	return show(c, http.StatusOK, view.Hotel, lang, form.Page(view))
}

// ThanksPath returns where a browser's own form post goes once it is stored.
func ThanksPath(slug, lang, reference string, filesLeftOut bool) string {
	query := url.Values{"lang": {lang}, "reference": {reference}}
	if filesLeftOut {
		query.Set("files", "1")
	}
	return "/enquire/" + url.PathEscape(slug) + "/thanks?" + query.Encode()
}

func (h *Handler) thanks(c *gin.Context) error {
	var thanking hotel.Hotel
	reference := c.Query("reference")
	listing, err := h.hotels.Listing(c.Request.Context(), c.Param("slug"))
	switch {
	case !referencePattern.MatchString(reference):
		return showUnavailable(c, fault.Missing())
	case fault.Is(err, fault.UnknownHotel):
		return showUnavailable(c, err)
	case err == nil:
		// The enquiry is stored, so the guest is thanked even if the hotel cannot be read just now.
		thanking = listing.Hotel
	}
	c.Header("Cache-Control", "no-store")
	return show(c, http.StatusOK, thanking, languageFor(c, thanking), form.Thanks(thanking, reference, c.Query("files") != ""))
}

// ShowAgain answers a browser's own form post that was not stored: the hosted
// page, with the errors and all that was typed. The hotel and its form are zero
// when they are unknown. The general message is errors["form"].
func ShowAgain(c *gin.Context, status int, h hotel.Hotel, f hotel.Form, lang string, typed url.Values, errors map[string][]string) error {
	h.Slug = cmp.Or(h.Slug, c.Param("slug"))
	view := form.View{Hotel: h, Form: f, Open: h.OpenAt(time.Now()), Typed: typed, Errors: errors}
	c.Header("Cache-Control", "no-store")
	return show(c, status, h, lang, form.PageAgain(view))
}

func showUnavailable(c *gin.Context, err error) error {
	status, reason := http.StatusNotFound, "form.unknown"
	if !fault.Is(err, fault.UnknownHotel, fault.NotFound) {
		status, reason = http.StatusServiceUnavailable, "form.try_later"
		_ = edge.Note(c, err)
	}
	lang := languageFor(c, hotel.Hotel{})
	c.Header("Cache-Control", "no-store")
	return show(c, status, hotel.Hotel{}, lang, form.Unavailable(i18n.For(lang).T(reason)))
}

func languageFor(c *gin.Context, h hotel.Hotel) string {
	return h.FormLanguage(c.Query("lang"), c.GetHeader("Accept-Language"))
}

// show sends a page that any site may frame. Its policy has no form-action,
// which browsers would also apply to a redirect to the hotel's own thank-you page.
func show(c *gin.Context, status int, h hotel.Hotel, lang string, page templ.Component) error {
	html, err := templ.ToGoHTML(i18n.WithLanguage(c.Request.Context(), lang), page)
	if err != nil {
		return err
	}
	styles := sha256.Sum256([]byte(form.PageStyles(h)))
	c.Header("Content-Security-Policy", "default-src 'none'; base-uri 'none'; script-src 'self'; connect-src 'self'; "+
		"img-src 'self'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(styles[:])+"'")
	c.Writer.Header().Del("X-Frame-Options")
	c.Data(status, "text/html; charset=utf-8", []byte(html))
	return nil
}
