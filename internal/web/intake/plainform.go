package intake

import (
	"cmp"
	"net/url"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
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
	typed := s.Typed(result.Hotel)
	switch key := result.Enquiry.SubmissionKey; {
	case problem.Outcome == "retry" && key.Valid:
		// It may be stored after all, and our form would not send it back in the same words.
		typed.Set("submission_key", key.UUID.String())
	case problem.Code == fault.KeyReused:
		typed.Del("submission_key") // the guest has been told, so another Send asks for a new enquiry
	}
	return guest.ShowAgain(c, problem.Status, result.Hotel, result.Form, s.Language(result.Hotel), typed, problem.Errors)
}
