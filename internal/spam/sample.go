package spam

import (
	"strings"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/weblink"
)

// Sample is what is known about one enquiry.
type Sample struct {
	Name, Email, Phone, Message string
	// Answers are the values of the form's other fields.
	Answers []string
	// Site is the host of the page that has the form. A link to it is no sign.
	Site string
	// HasStay is set when the form's dates were filled in.
	HasStay bool
	// OtherForm is set when the form is not about a stay.
	OtherForm bool
	Honeypot  bool
	// Sender is that of a mail, where it is known. Bulk is [enquiry.Mail.Bulk].
	Sender string
	Bulk   bool
	// PortalStay marks a portal's mail with a guest's dates. Around her words it has the portal's own, which sell and urge.
	PortalStay bool
	// Oversized is set when the answers are too long to be read whole.
	Oversized bool
	// Repeated, Burst and Flood come from [Traffic].
	Repeated, Burst, Flood bool
}

// SampleOf is what the enquiry itself shows, without what is known of the traffic around it.
func SampleOf(e enquiry.Enquiry) Sample {
	s := Sample{Name: e.Name, Email: e.Email, Phone: e.Phone, Message: e.Message, HasStay: e.Nights() > 0, Honeypot: e.Honeypot}
	s.OtherForm = !e.AboutStay()
	if e.Mail != nil {
		return s.ofMail(e)
	}
	answers, abridged := enquiry.Abridge(e.OtherAnswers())
	s.Oversized = abridged
	for _, answer := range answers {
		s.Answers = append(s.Answers, answer.Values...)
	}
	if origin := weblink.Find(e.Origin); len(origin) > 0 {
		s.Site = origin[0].Host
	}
	return s
}

// ofMail leaves out the answers, which only repeat the text. A portal that names a guest is
// trusted with links to itself, as a form's site is, unless its own name is a sign.
func (s Sample) ofMail(e enquiry.Enquiry) Sample {
	s.Sender, s.Bulk = e.Mail.From, e.Mail.Bulk
	s.Message = strings.TrimSpace(e.MailSubject() + "\n" + s.Message)
	if l := readLinks("https://"+e.Mail.Via, ""); e.Mail.Via != "" && !l.hidden && !l.lookalike && !l.shared {
		s.PortalStay = !e.Arrival.IsZero()
		if s.PortalStay || e.Email != "" && !s.Bulk {
			s.Site = e.Mail.Via
		}
	}
	return s
}

// written is the message with the answers that the sender seems to have written. The rest are
// likely the hotel's own words: a choice such as "Search engine", or the text of a consent box.
func (s Sample) written() string {
	const minWords, maxConsent = 4, 400
	text := []string{s.Message}
	for _, answer := range s.Answers {
		words := len(strings.Fields(answer))
		if words >= minWords && (len(answer) > maxConsent || countPhrases(answer)[consent] == 0) || words > 1 && weblink.In(answer) {
			text = append(text, answer)
		}
	}
	return strings.Join(text, "\n")
}

// pastedLinks are the answers that are one address each. A form may fill these in itself, as with the referring page.
func (s Sample) pastedLinks() string {
	var links []string
	for _, answer := range s.Answers {
		if len(strings.Fields(answer)) == 1 {
			links = append(links, answer)
		}
	}
	return strings.Join(links, "\n")
}
