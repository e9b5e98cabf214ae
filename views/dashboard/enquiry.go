package dashboard

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/reply"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/views/layout"
)

// EnquiryView is all that one enquiry's page shows.
type EnquiryView struct {
	enquiry.Enquiry
	Hotel     hotel.Hotel
	Team      []account.Member
	History   []enquiry.Event
	Drafts    []reply.Draft
	Alongside []enquiry.Enquiry
	// Above and Aside are the other features' panels.
	Above, Aside templ.Component
}

func (v EnquiryView) tab() inbox.Filter {
	if v.Spam {
		return inbox.Filter{Tab: inbox.Spam}
	}
	return inbox.Filter{Tab: inbox.Tab(v.Status)}
}

func (v EnquiryView) assignee() string {
	if v.AssigneeID == nil {
		return ""
	}
	return v.AssigneeID.String()
}

func (v EnquiryView) canTake(ctx context.Context) bool {
	shell := layout.From(ctx)
	return !shell.Visiting && v.assignee() != shell.Person.ID.String()
}

// site is where the guest wrote. It is the guest's word, so it is shown as text and never as a link.
func (v EnquiryView) site() string {
	page, err := url.Parse(cmp.Or(v.Page, v.Origin))
	if err != nil || page.Host == "" {
		return ""
	}
	return page.Host + strings.TrimSuffix(page.Path, "/")
}

// moment is one line of the timeline.
type moment struct {
	at         time.Time
	text, note string
}

// timeline is the history and what the enquiry's own row says of its arrival, in the order of time.
func (v EnquiryView) timeline(ctx context.Context) (moments []moment) {
	add := func(at time.Time, id string, pairs ...any) {
		moments = append(moments, moment{at: at, text: i18n.T(ctx, id, pairs...)})
	}
	earlier := v.ReceivedAt.Sub(v.WrittenAt) >= time.Minute
	if v.Source != enquiry.FromForm {
		if earlier {
			add(v.WrittenAt, "timeline.taken", "Source", i18n.T(ctx, "source."+string(v.Source)))
		}
		add(v.ReceivedAt, "timeline.entered", "Actor", v.EnteredBy)
	} else {
		if earlier {
			add(v.WrittenAt, "timeline.written")
		}
		if v.Attempt > 1 {
			add(v.ReceivedAt, "timeline.rescued", "Attempt", v.Attempt)
		} else {
			add(v.ReceivedAt, "timeline.received")
		}
	}

	for _, event := range v.History {
		pairs := []any{"Actor", actorOf(ctx, event)}
		for name, value := range event.Details {
			pairs = append(pairs, name, value)
		}
		add(event.At, "event."+event.Kind, pairs...)
		moments[len(moments)-1].note = event.Note
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return a.at.Compare(b.at) })
	return moments
}

func actorOf(ctx context.Context, event enquiry.Event) string {
	switch event.ActorKind {
	case tenant.Member:
		return event.ActorName
	case tenant.Staff:
		return event.ActorName + " (HotelierKit)"
	case tenant.APIKey:
		return i18n.T(ctx, "timeline.program", "Name", event.ActorName)
	default:
		return "HotelierKit"
	}
}
