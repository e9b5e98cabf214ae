package alert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/reading"
	"github.com/hotelierkit/enquiries/internal/weblink"
	"github.com/hotelierkit/enquiries/views/email"
)

// minDelayShown is how long an enquiry must have waited in the guest's browser for the alert to say so.
const minDelayShown = 10 * time.Minute

// compose writes the email. A reply quotes it to the guest, so it holds nothing that
// the guest should not see: no token, note or spam verdict.
func (s *Service) compose(d delivery) letter.Letter {
	h, e, say := d.routing.Hotel, d.enquiry, i18n.For(d.routing.Hotel.Language)
	view := View(h, d.routing.Forms, e.WithoutColleague())
	if d.MessageID != nil {
		view = messageView(view, d)
	}
	if d.answerAt != "" {
		// Its own button would pass us by, and the thread would lack the answer.
		view.Actions[0].URL = contact.MailtoLink(d.answerAt, "Re: "+e.Headline(say, weblink.Defuse(view.Heading)), "")
		view.Footer = say.T("message.answer_hint") + " " + view.Footer
	}
	view.Open = email.Link{Label: say.T("mail.open"), URL: s.baseURL + enquiry.Path(h.Slug, e.ID)}
	if d.EnquiryID == nil {
		view.Notice, view.Open = say.T("mail.test_notice"), email.Link{Label: say.T("mail.open_inbox"), URL: s.baseURL + enquiry.InboxPath(h.Slug)}
	}
	l := letter.Letter{To: d.Recipient, Subject: e.Headline(say, weblink.Defuse(view.Heading)), Body: view, ID: letter.Token(d.HotelID, d.ID)}
	l.Headers = letter.TokenHeaders(l.ID)
	if d.answerAt != "" || d.settings.ReplyToGuest {
		l.ReplyTo, l.ReplyToName = cmp.Or(d.answerAt, e.Email), e.Name
	}
	return l
}

// messageView turns an enquiry's view into that of the guest's later message.
func messageView(view email.Alert, d delivery) email.Alert {
	h, e, m, say := d.routing.Hotel, d.enquiry, d.message, i18n.For(view.Language)
	view.Heading = e.Labelled(d.routing.Forms, say.T("message.alert_subject", "Name", e.Guest()))
	view.Message, view.Notice = plain.Shorten(cmp.Or(m.Text, m.Quoted), reading.MaxMessage), ""
	switch m.Kind {
	case conversation.KindAccepted:
		view.Heading = e.Labelled(d.routing.Forms, say.T("offer.alert_accepted", "Name", e.Guest(), "Option", m.Subject))
		view.Notice = say.T("offer.alert_confirm")
	case conversation.KindDeclined:
		view.Heading = e.Labelled(d.routing.Forms, say.T("offer.alert_declined", "Name", e.Guest()))
	}
	if m.Stranger {
		view.Heading = e.Labelled(d.routing.Forms, say.T("message.alert_subject_stranger", "Name", e.Guest()))
		view.Notice = say.T("message.alert_stranger")
	}
	if m.Unreadable {
		view.Notice = strings.TrimSpace(view.Notice + " " + say.T("message.alert_unreadable"))
	}
	view.Facts = slices.DeleteFunc([]email.Fact{
		{Label: say.T("message.from"), Value: m.Address},
		{Label: say.T("mail.arrival"), Value: say.Date(e.Arrival)},
		{Label: say.T("mail.departure"), Value: say.Date(e.Departure)},
		{Label: say.T("files.stored"), Value: strings.Join(m.Names(), ", ")},
		{Label: say.T("mail.received"), Value: say.Time(m.At.In(h.Zone()))},
		{Label: say.T("mail.reference"), Value: e.Reference()},
	}, func(fact email.Fact) bool { return fact.Value == "" })
	return view
}

// View is what an email tells the hotel of an enquiry, with no link to the dashboard.
func View(h hotel.Hotel, forms hotel.Forms, e enquiry.Enquiry) email.Alert {
	say := i18n.For(h.Language)
	answers, abridged := enquiry.Abridge(e.OtherAnswers())
	view := email.Alert{
		Language: say.Language(),
		Heading:  e.Labelled(forms, say.T("mail.subject", "Name", e.Guest())),
		Facts:    facts(say, h, forms, e, answers),
		Message:  e.Message,
		Actions:  actions(say, h, e),
		Footer:   h.Name,
	}
	if e.IsConfirmation() {
		view.Heading = e.SourceName(say)
	}
	if e.AboutStay() {
		view.Footer += " · " + say.T("mail.footer")
	}
	if e.AfterClosing {
		view.Notice = say.T("mail.while_open")
	}
	if e.CharsetGuessed {
		view.Notice = strings.TrimSpace(view.Notice + " " + say.T("mail.charset_guessed"))
	}
	if e.Mail != nil && e.Mail.Partial {
		view.Notice = say.T("mailed.partial")
	}
	if e.UnknownForm != "" {
		view.Notice = strings.TrimSpace(view.Notice + " " + say.T("mail.unknown_form"))
	}
	if abridged {
		view.Notice = strings.TrimSpace(view.Notice + " " + say.T("digest.abridged"))
	}
	return view
}

func facts(say i18n.Printer, h hotel.Hotel, forms hotel.Forms, e enquiry.Enquiry, answers []enquiry.Answer) []email.Fact {
	var list []email.Fact
	add := func(label, value string) {
		if value != "" {
			list = append(list, email.Fact{Label: label, Value: value})
		}
	}
	if e.Mail != nil {
		add(say.T("mailed.source"), e.SourceName(say))
	}
	add(say.T("mail.form"), e.FormTitle(say, forms))
	add(say.T("mail.sent_to"), e.UnknownForm)
	add(say.T("mail.arrival"), say.Date(e.Arrival))
	add(say.T("mail.departure"), say.Date(e.Departure))
	if e.Nights() > 0 {
		add(say.T("mail.nights"), strconv.Itoa(e.Nights()))
	}
	add(say.T("mail.adults"), number(e.Adults))
	add(say.T("form.children"), number(e.Children))
	add(say.T("mail.children"), numbers(e.ChildrenAges))
	add(say.T("mail.rooms"), number(e.Rooms))
	for _, answer := range answers {
		add(cmp.Or(answer.Label, answer.Name), strings.Join(answer.Shown(say), ", "))
	}
	add(say.T("files.stored"), strings.Join(attachment.Names(e.Files), ", "))
	for _, file := range e.LeftOut() {
		add(say.T("mail.files"), file.Name+": "+file.Reason.In(say))
	}
	add(say.T("mail.email"), e.Email)
	add(say.T("mail.phone"), e.Phone)
	if e.Language != "" && e.Language != h.Language {
		add(say.T("mail.language"), i18n.LanguageName(e.Language))
	}
	add(say.T("campaign.label"), e.Campaign().Summary())
	zone := h.Zone()
	if e.ReceivedAt.Sub(e.WrittenAt) > minDelayShown {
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
	tel, whatsApp := contact.Links(e.Phone, h.Country)
	return slices.DeleteFunc([]email.Link{
		{Label: say.T("mail.reply"), URL: reply},
		{Label: say.T("mail.call"), URL: tel},
		{Label: "WhatsApp", URL: whatsApp},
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
