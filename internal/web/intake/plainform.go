package intake

import (
	"cmp"
	"net/url"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/web/edge"
	"github.com/hotelierkit/enquiries/internal/web/guest"
)

// thanksAddress is where a browser's own form post goes next. A _next may name
// only the hotel's own sites, and gives way when we must say that a file was left out.
func thanksAddress(s *enquiry.Submission, result enquiry.Result) string {
	filesLeftOut := len(result.Enquiry.FilesLeftOut) > 0
	if next := s.Control("_next"); next != "" && !filesLeftOut {
		if page, err := url.Parse(cmp.Or(s.Referer, s.Origin)); err == nil {
			if target, err := page.Parse(next); err == nil && result.Hotel.OwnsSite(target.String()) {
				return target.String()
			}
		}
	}
	return guest.ThanksPath(result.Hotel.Slug, s.Language(result.Hotel), result.Enquiry.Reference(), filesLeftOut)
}

// showAgain answers a browser's own form post with the form, its errors and all that was typed.
func showAgain(c *gin.Context, s *enquiry.Submission, result enquiry.Result, problem edge.Problem) error {
	return guest.ShowAgain(c, problem.Status, result.Hotel, result.Form, s.Language(result.Hotel), s.Typed(result.Hotel), problem.Errors)
}
