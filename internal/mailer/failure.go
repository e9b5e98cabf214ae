package mailer

import (
	"errors"
	"fmt"
	"net/textproto"
	"regexp"

	"github.com/hotelierkit/enquiries/internal/plain"
)

// ErrBusy means that no connection came free in time. Nothing was tried, so it says nothing about the relay.
var ErrBusy = errors.New("every connection to the mail server is in use")

// Failure says why a message was not accepted.
type Failure struct {
	// Permanent is set only when the recipient was refused for good. Whatever is wrong
	// with the relay or our sign-in can be put right, so it is never permanent.
	Permanent bool
	// Recipient is set when the failure is about this address, and the relay itself works.
	Recipient bool
	// Outage is set when the failure cannot be about this message, so that any other would meet it too.
	Outage bool
	// Code is the SMTP reply code, or 0 when the server gave none.
	Code int
	// Answer is the server's reply, or what went wrong with the connection.
	Answer string
}

// Error leaves out the server's words, which may repeat a guest's address, so it is safe to log.
func (f *Failure) Error() string {
	if f.Code != 0 {
		return fmt.Sprintf("the mail server answered %d", f.Code)
	}
	return f.Answer
}

// FailureOf explains any error of a Sender. One that it does not know is temporary.
func FailureOf(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return &Failure{Answer: err.Error()}
}

// step is a part of the SMTP dialogue.
type step string

const (
	stepConnect   step = "connecting to the mail server"
	stepSender    step = "naming the sender"
	stepRecipient step = "naming the recipient"
	stepContent   step = "sending the message"
)

const maxAnswer = 500

var (
	enhancedCode = regexp.MustCompile(`^[45]\.\d{1,3}\.\d{1,3}`)
	// mailboxCode is the part of RFC 3463 that blames the recipient's address or mailbox.
	mailboxCode = regexp.MustCompile(`^[45]\.(1\.(1|2|3|6|10)|2\.[12])$`)
	// relayCode blames the sender's address, the mail system or its security policy.
	relayCode = regexp.MustCompile(`^[45]\.(1\.[78]|[37]\.\d+)$`)
	// relayWords is how servers refuse to pass mail on, which they may do for some domains only.
	relayWords = regexp.MustCompile(`(?i)relay(ing)? (access )?(denied|not )|(unable|permitted) to relay|server configuration`)
	// clientWords is how they refuse us at RCPT under a code that says nothing, or under none.
	// Postfix keeps its objections to the client and its greeting until then.
	clientWords = regexp.MustCompile(`(?i)authenticat|sender (address|verify)|\b(helo|ehlo)\b|client host`)
	// senderWords blames the sender's own mailbox or quota, for which Microsoft 365 uses the codes of a recipient's.
	senderWords = regexp.MustCompile(`(?i)STOREDRV\.Submission|(sending|submission) (quota|limit|rate)`)
	// quotedAddress may spell any of those words.
	quotedAddress = regexp.MustCompile(`\S+@\S+`)
)

func failureAt(at step, err error) *Failure {
	reply, ok := errors.AsType[*textproto.Error](err)
	if !ok {
		return &Failure{Outage: true, Answer: fmt.Sprintf("%s: %v", at, err)}
	}
	words := quotedAddress.ReplaceAllString(reply.Msg, "")
	recipient := blamesRecipient(at, reply, words)
	return &Failure{
		Permanent: recipient && reply.Code >= 500,
		Recipient: recipient,
		Outage:    !recipient && blamesNoMessage(at, reply, words),
		Code:      reply.Code,
		Answer:    answerText(reply.Code, reply.Msg),
	}
}

func blamesRecipient(at step, reply *textproto.Error, words string) bool {
	switch enhanced := enhancedCode.FindString(reply.Msg); {
	case at == stepConnect || at == stepSender:
		return false
	case reply.Code == 421 || reply.Code == 503 || reply.Code/10 == 53 || senderWords.MatchString(words):
		return false
	case mailboxCode.MatchString(enhanced):
		return true
	default:
		return at == stepRecipient && !relayCode.MatchString(enhanced) && !relayWords.MatchString(words) && !clientWords.MatchString(words)
	}
}

// blamesNoMessage leaves out what a relay may say of one domain or of one text, such as a verdict of its filter.
func blamesNoMessage(at step, reply *textproto.Error, words string) bool {
	switch at {
	case stepRecipient:
		return reply.Code == 421 || reply.Code/10 == 53 || senderWords.MatchString(words) || clientWords.MatchString(words)
	case stepContent:
		return reply.Code < 500 || senderWords.MatchString(words)
	default:
		return true
	}
}

// answerText makes a reply fit to store: one bounded line of valid UTF-8.
func answerText(code int, text string) string {
	return plain.Shorten(plain.Line(fmt.Sprintf("%d %s", code, text)), maxAnswer)
}
