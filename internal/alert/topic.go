package alert

import (
	"slices"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// topic is what an alert tells of: an enquiry's arrival, or with a message the guest's later answer.
// Each topic has copies of its own, and one's success makes nothing good for another.
type topic struct {
	enquiry.Enquiry
	message *conversation.ID
}

func (t topic) owed() bool {
	if t.message == nil {
		return t.OwedAlert()
	}
	return !t.ID.IsZero() && !t.Spam
}

func (t topic) copyFor(recipient string, resent, digest bool) Alert {
	return Alert{HotelID: t.HotelID, EnquiryID: &t.ID, MessageID: t.message, Recipient: recipient, Resent: resent, Digest: digest}
}

// of picks the copies of one topic from those of its enquiry.
func (c copies) of(t topic) copies {
	return slices.DeleteFunc(slices.Clone(c), func(a Alert) bool {
		return (a.MessageID == nil) != (t.message == nil) || t.message != nil && *a.MessageID != *t.message
	})
}

// topics lists what a resend looks at: the enquiry's arrival, and each message with a copy that has not arrived.
// A recipient who joined later is not sent a whole conversation.
func (c copies) topics(e enquiry.Enquiry) []topic {
	topics, listed := []topic{{Enquiry: e}}, map[conversation.ID]bool{}
	for _, a := range c {
		if a.MessageID != nil && (a.Unresolved || a.State.Unsent()) && !listed[*a.MessageID] {
			topics, listed[*a.MessageID] = append(topics, topic{e, a.MessageID}), true
		}
	}
	return slices.DeleteFunc(topics, func(t topic) bool { return !t.owed() })
}

// lastTopic is the enquiry's latest news.
func (c copies) lastTopic(e enquiry.Enquiry) topic {
	last := topic{Enquiry: e}
	for _, a := range c {
		if a.MessageID != nil && !a.Resent {
			last.message = a.MessageID
		}
	}
	return last
}

// FanOutMessage is the [conversation.Hook] that tells the form's recipients of a guest's message.
func (s *Service) FanOutMessage(tx postgres.HotelTx, e enquiry.Enquiry, m conversation.Message) (err error) {
	defer fault.Wrap(&err, "fan out a message's alerts")
	return s.fanOut(tx, []topic{{e, &m.ID}})
}
