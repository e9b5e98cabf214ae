// Package alert tells a hotel of each enquiry and each guest's answer by email, at least once, and can say
// afterwards who was told and when, or why not.
//
// Whatever changes the copies of an enquiry's alert locks the enquiry's row first, so
// dispatch, workers, bounces and resends take turns and cannot deadlock. Every time
// here is by the database's clock, which all processes share.
package alert

import (
	"time"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// ID identifies one copy. Later copies have greater ids.
type ID = id.Of[Alert]

// State is how far one copy has come. Its catalogue message is "alerts.state.STATE".
type State string

// The states. Accepted means that our mail server took it, which is not delivery.
const (
	Waiting  State = "waiting"
	Retrying State = "retrying"
	Accepted State = "accepted"
	Bounced  State = "bounced"
	Failed   State = "failed"
	// Withdrawn is a copy that was no longer owed before it could be sent.
	Withdrawn State = "withdrawn"
	// Delayed is the state of an [Attempt] alone: the relay has accepted the copy, and is still trying to deliver it.
	Delayed State = "delayed"
)

// Unsent reports whether the copy is still to be tried.
func (s State) Unsent() bool { return s == Waiting || s == Retrying }

// unsent is [State.Unsent] in SQL, spelled as the partial index is.
const unsent = `state IN ('waiting', 'retrying')`

// Alert is one recipient's copy of the email about one enquiry.
type Alert struct {
	HotelID tenant.HotelID
	ID      ID
	// EnquiryID is nil for a test.
	EnquiryID *enquiry.ID
	// MessageID is set when the email is about a guest's later message.
	MessageID *conversation.ID
	Recipient string
	// Resent is false for the copies that an enquiry got first, until a resend finds them unsent.
	Resent bool
	// Digest marks a copy that shares its email with others, because the hotel was past its budget.
	Digest bool
	State  State
	// Unresolved marks a copy that failed or bounced, until a resend makes that good.
	Unresolved bool
	// Answer is what the mail server said last.
	Answer string
	// RelayFault marks a failure that says nothing about the recipient.
	RelayFault   bool
	JobID        int64
	CreatedAt    time.Time
	FirstTriedAt *time.Time
	ChangedAt    time.Time
}
