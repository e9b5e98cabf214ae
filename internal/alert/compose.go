package alert

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/views/email"
)

// BounceMetadata is the name under which Postmark gives a copy's token back in a bounce.
const BounceMetadata = "alert"

// delayWorthShowing is how long an enquiry must have waited in the guest's browser for the alert to say so.
const delayWorthShowing = 10 * time.Minute

// compose writes the email. A reply quotes it to the guest, so it holds nothing that
// the guest should not see: no token, note or spam verdict.
func (s *Service) compose(ctx context.Context, d delivery) (mailer.Message, error) {
	h, e, say := d.hotel, d.enquiry, i18n.For(d.hotel.Language)
	view := email.Alert{
		Language: say.Language(),
		Heading:  say.T("mail.subject", "Name", guestName(e)),
		Facts:    facts(say, h, e),
		Message:  e.Message,
		Actions:  actions(say, h, e),
		Open:     email.Link{Label: say.T("mail.open"), URL: s.inboxURL(h, e.ID.String())},
		Footer:   h.Name + " · " + say.T("mail.footer"),
	}
	if e.AfterClosing {
		view.Notice = say.T("mail.while_open")
	}
	if d.EnquiryID == nil {
		view.Notice, view.Open = say.T("mail.test_notice"), email.Link{Label: say.T("mail.open_inbox"), URL: s.inboxURL(h)}
	}
	body, err := view.Render(ctx)
	msg := mailer.Message{
		To: d.Recipient, Subject: summary(say, view.Heading, e), Text: body.Text, HTML: body.HTML,
		MessageID: s.messageID(d.token()),
		Headers:   map[string]string{"X-PM-Metadata-" + BounceMetadata: d.token()},
	}
	if d.ReplyToGuest {
		msg.ReplyTo, msg.ReplyToName = e.Email, e.Name
	}
	return msg, err
}

func guestName(e enquiry.Enquiry) string { return cmp.Or(e.Name, e.Email, e.Phone) }

// summary ends with the reference, so that no mailbox folds two enquiries into one thread.
func summary(say i18n.Printer, who string, e enquiry.Enquiry) string {
	if stay := say.Stay(e.Arrival, e.Departure); stay != "" {
		who += " · " + stay
	}
	return who + " [" + e.Reference() + "]"
}

func facts(say i18n.Printer, h hotel.Hotel, e enquiry.Enquiry) []email.Fact {
	var list []email.Fact
	add := func(label, value string) {
		if value != "" {
			list = append(list, email.Fact{Label: label, Value: value})
		}
	}
	add(say.T("mail.arrival"), say.Date(e.Arrival))
	add(say.T("mail.departure"), say.Date(e.Departure))
	if e.Nights() > 0 {
		add(say.T("mail.nights"), strconv.Itoa(e.Nights()))
	}
	add(say.T("mail.adults"), number(e.Adults))
	add(say.T("mail.children"), numbers(e.ChildrenAges))
	add(say.T("mail.rooms"), number(e.Rooms))
	for _, answer := range e.Answers {
		add(cmp.Or(answer.Label, answer.Name), strings.Join(answer.Values, ", "))
	}
	add(say.T("mail.files"), strings.Join(e.FilesLeftOut, ", "))
	add(say.T("mail.email"), e.Email)
	add(say.T("mail.phone"), e.Phone)
	if e.Language != "" && e.Language != h.Language {
		add(say.T("mail.language"), i18n.LanguageName(e.Language))
	}
	zone := h.Zone()
	if e.ReceivedAt.Sub(e.WrittenAt) > delayWorthShowing {
		add(say.T("mail.written"), say.Time(e.WrittenAt.In(zone)))
	}
	add(say.T("mail.received"), say.Time(e.ReceivedAt.In(zone)))
	add(say.T("mail.reference"), e.Reference())
	return list
}

func actions(say i18n.Printer, h hotel.Hotel, e enquiry.Enquiry) []email.Link {
	var reply string
	if e.Email != "" {
		subject := i18n.For(cmp.Or(e.Language, h.Language)).T("mail.reply_subject", "Hotel", h.Name, "Reference", e.Reference())
		reply = contact.MailtoLink(e.Email, subject, "")
	}
	return slices.DeleteFunc([]email.Link{
		{Label: say.T("mail.reply"), URL: reply},
		{Label: say.T("mail.call"), URL: contact.TelLink(e.Phone, h.Country)},
		{Label: "WhatsApp", URL: contact.WhatsAppLink(e.Phone, h.Country, "")},
	}, func(link email.Link) bool { return link.URL == "" })
}

func number(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func numbers(list []int) string {
	words := make([]string, len(list))
	for i, n := range list {
		words[i] = strconv.Itoa(n)
	}
	return strings.Join(words, ", ")
}

// messageID is the same at each attempt, so that a mailbox can drop a repeat.
func (s *Service) messageID(name string) string {
	if base, err := url.Parse(s.baseURL); err == nil && !strings.Contains(base.Hostname(), ":") {
		return name + "@" + base.Hostname()
	}
	return name + "@hotelierkit.invalid" // an IPv6 address has no place in one
}
