// Package mailer hands email to an SMTP relay, and says whether a failure is worth retrying.
package mailer

import (
	"bytes"
	"context"
	"net/mail"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/fold"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/rtl"
)

// Sender hands over one message. It returns the answer with which the mail server
// accepted it, or an error that FailureOf explains.
type Sender interface {
	Send(ctx context.Context, msg Message) (answer string, err error)
	// Connections is how many messages it can hand over at once.
	Connections() int
}

// Message is one email to one recipient. Any field may hold what a stranger typed:
// none of them can add a header or a recipient.
type Message struct {
	To string
	// FromName, if it is set, stands in place of our sender's name.
	FromName string
	// ReplyTo is left out when a header cannot carry it, and the message still goes.
	ReplyTo     string
	ReplyToName string
	Subject     string
	Text        string
	HTML        string
	// MessageID has no angle brackets. A message without one gets a random one.
	MessageID string
	// References are the Message-IDs of the mails that it follows, oldest first.
	References []string
	Headers    map[string]string
	Files      []File
	// Personal is for what a person wrote. All else is marked as automatic, so that no out-of-office reply answers it.
	Personal bool
}

// File is an attachment. It is whole in memory, since go-mail can lose a reader's error and send half a file.
type File struct {
	Name, Type string
	Content    []byte
}

// LoopMark is the X-Loop header of all that we send, by which we know it if it is forwarded back to us.
const LoopMark = "HotelierKit"

// compose builds the MIME message.
func (m Message) compose(from *mail.Address, to string) *gomail.Msg {
	msg := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	if m.FromName != "" {
		from = named(m.FromName, from.Address)
	}
	msg.FromMailAddress(from)
	msg.ToMailAddress(&mail.Address{Address: to})
	if address, ok := deliverable(m.ReplyTo); ok && fold.IsASCII(address) {
		msg.ReplyToMailAddress(named(m.ReplyToName, address))
	}
	msg.Subject(rtl.Mark(headerText(m.Subject)))
	if m.MessageID != "" {
		msg.SetMessageIDWithValue(m.MessageID)
		msg.SetGenHeader("X-PM-KeepID", "true") // or Postmark replaces it, and a mailbox cannot tell a repeat
	}
	if last := len(m.References) - 1; last >= 0 {
		msg.SetGenHeader(gomail.HeaderInReplyTo, headerText("<"+m.References[last]+">"))
		msg.SetGenHeader(gomail.HeaderReferences, headerText("<"+strings.Join(m.References, "> <")+">"))
	}
	msg.SetGenHeader("X-Loop", LoopMark)
	if !m.Personal {
		msg.SetGenHeader("Auto-Submitted", "auto-generated")
		msg.SetGenHeader("X-Auto-Response-Suppress", "OOF, AutoReply")
	}
	for name, value := range m.Headers {
		msg.SetGenHeader(gomail.Header(name), headerText(value))
	}
	msg.SetBodyString(gomail.TypeTextPlain, m.Text)
	if m.HTML != "" {
		msg.AddAlternativeString(gomail.TypeTextHTML, m.HTML)
	}
	for _, file := range m.Files {
		msg.AttachReadSeeker(headerText(file.Name), bytes.NewReader(file.Content), gomail.WithFileContentType(gomail.ContentType(file.Type)))
	}
	return msg
}

// named leaves out a name that would not read back. net/mail writes an invalid
// header for some, such as one with both a backslash and an accent.
func named(name, address string) *mail.Address {
	mailbox := &mail.Address{Name: headerText(name), Address: address}
	if _, err := mail.ParseAddress(mailbox.String()); err != nil {
		mailbox.Name = ""
	}
	return mailbox
}

// headerText puts text on one line, and breaks up anything that a mail program would
// decode as an RFC 2047 word and so show as other text than was typed.
func headerText(text string) string {
	return strings.ReplaceAll(plain.Line(text), "=?", "= ?")
}

// deliverable gives a bare address with its domain in ASCII, or false if it is not one.
func deliverable(address string) (string, bool) {
	at := strings.LastIndexByte(address, '@')
	if at < 0 {
		return "", false
	}
	domain, ok := contact.ASCIIDomain(address[at+1:])
	if !ok {
		return "", false
	}
	parsed, err := mail.ParseAddress("<" + address[:at+1] + domain + ">")
	if err != nil {
		return "", false
	}
	return parsed.Address, true
}
