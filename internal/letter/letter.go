// Package letter is the one way by which an email leaves. A capability says what
// a job's letter is; rendering it, retrying it and giving up on it happen here.
package letter

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/views/email"
)

// GiveUpAfter is the [Letter.MaxAge] of what must not be lost.
const GiveUpAfter = 72 * time.Hour

// Letter is one email to one recipient. The zero Letter means that none is due any more.
type Letter struct {
	To, ReplyTo, ReplyToName string
	Subject                  string
	Body                     Body
	Headers                  map[string]string
	// FromName, References and Personal are those of a [mailer.Message].
	FromName   string
	References []string
	Personal   bool
	// Files, if it is set, is called once a connection is free, so that few letters have theirs in memory at once.
	Files func(context.Context) ([]mailer.File, error)
	// ID is the first half of the Message-ID. Keeping it the same at each attempt lets
	// a mailbox drop a repeat. Leave it empty when each attempt says something else.
	ID string

	// Age is how long the letter has waited. The pause before another attempt grows with it.
	Age time.Duration
	// MaxAge is the age from which a failure is final.
	MaxAge time.Duration
	// DropLate leaves a letter that is past MaxAge untried, for news that would be stale.
	DropLate bool

	// Record, if it is set, writes down what came of an attempt. Its error has the attempt repeated,
	// except that it is called again for an acceptance for as long as the database is unavailable.
	Record func(context.Context, Outcome) error
}

// Body is what a letter says, such as an [email.Letter].
type Body interface {
	Render(context.Context) (email.Body, error)
}

// State is how an attempt ended.
type State string

// The states. Accepted means that our mail server took the letter, which is not delivery.
const (
	Accepted State = "accepted"
	Retrying State = "retrying"
	Failed   State = "failed"
)

// Outcome is what the mail server made of one attempt.
type Outcome struct {
	State State
	// Answer is in the mail server's words, which may repeat an address.
	Answer string
	// RelayFault marks a failure that says nothing about the recipient.
	RelayFault bool
	// RetryIn is the wait before the next attempt of a letter that is retrying.
	RetryIn time.Duration
}

// WhenAccepted makes a [Letter.Record] that notes success alone.
func WhenAccepted(record func(context.Context) error) func(context.Context, Outcome) error {
	return func(ctx context.Context, o Outcome) error {
		if o.State != Accepted {
			return nil
		}
		return record(ctx)
	}
}
