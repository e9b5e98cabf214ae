package enquiry

import (
	"maps"
	"slices"
	"time"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Attempt describes one answered request to the enquiry API. It holds nothing that a guest typed.
type Attempt struct {
	// Code is empty when the enquiry was received.
	Code     fault.Code
	Replayed bool
	// HotelID is zero when the hotel is unknown or the database was away.
	HotelID tenant.HotelID
	// EnquiryID is set when it was received.
	EnquiryID ID
	// Overdue marks a replay of an enquiry that has waited over a minute for its alert.
	Overdue bool
	// Reference is empty for a refused request with no key.
	Reference string
	Origin    string
	// Fields names those that were refused.
	Fields []string
	Took   time.Duration
}

// Observer hears of every attempt while the guest waits, so it must not block.
type Observer func(Attempt)

// Attempt describes the result of a request that ended with err at the given time.
func (r Result) Attempt(s *Submission, err error, now time.Time) Attempt {
	const longestOrigin = 255
	e := r.Enquiry
	attempt := Attempt{HotelID: r.Hotel.ID, EnquiryID: e.ID, Replayed: r.Replayed, Origin: clip(s.Origin, longestOrigin)}
	if e.SubmissionKey.Valid || !e.ID.IsZero() {
		attempt.Reference = e.Reference()
	}
	attempt.Overdue = r.Replayed && e.OwedAlert() && e.HotelAlertedAt == nil && now.Sub(e.ReceivedAt) > time.Minute
	if failure := fault.From(err); failure != nil {
		attempt.Code, attempt.Fields = failure.Code, slices.Sorted(maps.Keys(failure.Fields))
	}
	return attempt
}
