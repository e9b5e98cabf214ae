package intake

import (
	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/web/edge"
)

func thanksAddress(_ *enquiry.Submission, result enquiry.Result) string {
	return "/enquire/" + result.Hotel.Slug + "/thanks"
}

func showAgain(c *gin.Context, _ *enquiry.Submission, _ enquiry.Result, problem edge.Problem) error {
	problem.Write(c)
	return nil
}
