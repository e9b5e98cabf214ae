// Package intake is the public route by which enquiries arrive.
package intake

import (
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/google/uuid"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/web/edge"
)

// Handler answers the enquiry API.
type Handler struct {
	intake    *enquiry.Intake
	hotels    *hotel.Service
	observers []enquiry.Observer
	now       func() time.Time
	// large has a place for each large body that may be in memory.
	large chan struct{}
}

// New returns a handler that tells the observers of every attempt.
func New(intake *enquiry.Intake, hotels *hotel.Service, observers []enquiry.Observer, now func() time.Time) *Handler {
	return &Handler{intake: intake, hotels: hotels, observers: observers, now: now, large: make(chan struct{}, largeBodies)}
}

// Mount adds the route and its preflight.
func (h *Handler) Mount(r *edge.Routes) {
	const path = "/api/hotels/:slug/enquiries"
	r.Public(http.MethodPost, path, h.submit)
	r.Public(http.MethodOptions, path, preflight)
}

// receipt is the same for an enquiry and for every replay of it.
type receipt struct {
	Outcome       string        `json:"outcome"`
	ID            enquiry.ID    `json:"id"`
	Reference     string        `json:"reference"`
	SubmissionKey uuid.NullUUID `json:"submission_key"`
	FilesLeftOut  bool          `json:"files_left_out,omitempty"`
}

func (h *Handler) submit(c *gin.Context) error {
	start := time.Now()
	allowAnyOrigin(c)
	s := submissionOf(c)
	body := &body{reader: c.Request.Body, places: h.large}
	defer body.release()

	result, err := h.receive(c, s, body)
	attempt := result.Attempt(s, err, h.now())
	attempt.Took = time.Since(start)
	for _, observe := range h.observers {
		observe(attempt)
	}
	if err != nil {
		return h.refuse(c, s, result, err)
	}
	accept(c, s, result)
	return nil
}

func submissionOf(c *gin.Context) *enquiry.Submission {
	const usualFields = 16
	encoding := strings.ToLower(c.ContentType())
	return &enquiry.Submission{
		Fields:         make([]enquiry.Field, 0, usualFields),
		HeaderKey:      c.GetHeader("Idempotency-Key"),
		Origin:         c.GetHeader("Origin"),
		Referer:        c.GetHeader("Referer"),
		AcceptLanguage: c.GetHeader("Accept-Language"),
		Client:         edge.Client(c),
		// Some HTTP libraries ask for HTML by default, but no browser's form sends JSON.
		PlainForm: strings.Contains(c.GetHeader("Accept"), "text/html") && (encoding == urlEncoded || encoding == multipartForm),
	}
}

func (h *Handler) receive(c *gin.Context, s *enquiry.Submission, body *body) (result enquiry.Result, err error) {
	ctx, slug := c.Request.Context(), c.Param("slug")
	if err = decode(s, c.Request.Header, c.Request.ContentLength, body); err == nil {
		return h.intake.Receive(ctx, slug, s)
	}
	// The refusal stands without these. They give it the hotel's language, and support a trace.
	result.Enquiry.SubmissionKey, _ = s.Key()
	if listing, unknown := h.hotels.Listing(ctx, slug); unknown == nil {
		result.Hotel, result.Form = listing.Hotel, listing.Form
	}
	return result, err
}

func accept(c *gin.Context, s *enquiry.Submission, result enquiry.Result) {
	if result.Replayed {
		c.Header("Idempotent-Replayed", "true")
	}
	if s.PlainForm {
		c.Redirect(http.StatusSeeOther, thanksAddress(s, result))
		return
	}
	e := result.Enquiry
	c.JSON(http.StatusCreated, receipt{"received", e.ID, e.Reference(), e.SubmissionKey, len(e.FilesLeftOut) > 0})
}

func (h *Handler) refuse(c *gin.Context, s *enquiry.Submission, result enquiry.Result, err error) error {
	failure := *edge.Note(c, err)
	status := edge.Status(failure.Code)
	switch failure.Code {
	case fault.RateLimited:
		status = http.StatusServiceUnavailable // simple outboxes delete a message on any 4xx of ours
	case fault.Unavailable, fault.Internal:
		failure.Message = i18n.Msg("intake.unavailable")
	case fault.Invalid:
		failure.Message = i18n.Msg("intake.invalid")
	}
	if status >= http.StatusInternalServerError {
		edge.RetryAfter(c, h.intake.RetryAfter(err))
	}

	problem := edge.NewProblem(status, &failure, i18n.For(s.Language(result.Hotel)))
	if s.PlainForm {
		return showAgain(c, s, result, problem)
	}
	problem.Write(c)
	return nil
}

func allowAnyOrigin(c *gin.Context) {
	c.Header("Access-Control-Allow-Origin", "*")
	c.Header("Access-Control-Expose-Headers", "X-App-Handled, Idempotent-Replayed, Retry-After")
}

func preflight(c *gin.Context) error {
	allowAnyOrigin(c)
	c.Header("Access-Control-Allow-Methods", "POST")
	c.Header("Access-Control-Allow-Headers", "Content-Type, Idempotency-Key")
	c.Header("Access-Control-Max-Age", "86400")
	c.Status(http.StatusNoContent)
	return nil
}
