package privacy_test

import (
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/privacy"
	"github.com/hotelierkit/enquiries/internal/reading"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

// spellings has a few guests' details, each written in several ways.
var spellings = []struct{ names, emails, phones []string }{
	{
		[]string{"Jürgen Müller", "MUELLER, Juergen", "Dr Ju\u0308rgen Mül\u00adler", "Ｊｕｒｇｅｎ Ｍｕｌｌｅｒ", "Müller", "Al Öztürk", "OEZTUERK, Al"},
		[]string{"jm@bücher.example", "JM@xn--bcher-kva.example", "J M <jm@xn--bcher-kva.example.>", "mailto:jm@xn--bcher-kva.example", "j\u200em＠bücher.example"},
		[]string{"+43 664 1234567", "0664/123 45 67", "0043 (0)664 123\n45\n67", "٠٦٦٤١٢٣٤٥٦٧"},
	},
	{
		[]string{"Ёлка Петрова", "ПЕТРОВА елка", "Петрова"},
		[]string{"ёлка@post.example", "Ёлка@POST.example", `"e p"@post.example`},
		[]string{"+45 20 12 34 56", "20123456", "２０１２３４５６"},
	},
	{
		[]string{"Ee Lee", "lee-ee", "Lee", "Bo Keller", "Æsa Strauß-Lee", "Aesa STRAUẞ lee"},
		[]string{"e.lee+x@post.example", "E.Lee+X@post.example", "lee at post", "-@post.example"},
		[]string{"123456", "12 34 56", "+1 202 555 0199"},
	},
}

// draws fills one place of an enquiry at a time, so that nothing else gives it away.
type draws struct {
	*rapid.T
	names, emails, phones []string
}

func (d draws) one(of []string) string { return rapid.SampledFrom(of).Draw(d.T, "spelling") }

// mention returns a detail among other text, in two pieces, of which either may be empty.
func (d draws) mention() (start, end string) {
	around := []string{"", " ", "\n", "x", "7", "“", `"\`, " für "}
	text := []rune(d.one(around) + d.one([]string{d.one(d.names), d.one(d.emails), d.one(d.phones)}) + d.one(around))
	cut := len(text)
	if rapid.IntRange(0, 3).Draw(d.T, "whole") == 3 {
		cut = rapid.IntRange(0, len(text)).Draw(d.T, "cut")
	}
	return string(text[:cut]), string(text[cut:])
}

// traces returns an enquiry for each place in which a guest can be, with any event or message that belongs to it.
func (d draws) traces(h hotel.Hotel) (enquiries []enquiry.Enquiry, events []enquiry.Event, messages []conversation.Message) {
	type e = enquiry.Enquiry
	type m = conversation.Message
	add := func(one e) enquiry.ID {
		one.HotelID, one.ID, one.Source, one.Status, one.FormKind = h.ID, id.New[e](), enquiry.FromForm, enquiry.New, hotel.StayForm
		enquiries = append(enquiries, one)
		return one.ID
	}
	event := func(of e, one enquiry.Event) {
		one.HotelID, one.EnquiryID, one.ID = h.ID, add(of), id.New[enquiry.Event]()
		events = append(events, one)
	}
	a, b := d.mention()
	add(e{Name: d.one(d.names), Email: d.one(d.emails), Phone: d.one(d.phones), SubmissionKey: uuid.NullUUID{UUID: uuid.New(), Valid: true}})
	for _, one := range []e{
		{Name: d.one(d.names)}, {Email: d.one(d.emails)}, {Phone: d.one(d.phones)}, {Name: a, Email: b}, {Message: a, Page: b}, {Page: a + b},
		{Page: "/?utm_term=" + strings.ReplaceAll(a+b, " ", "%20")}, {StoredCampaign: reading.Campaign{"utm_term": a + b}},
		{Answers: []enquiry.Answer{{Name: "field_1", Values: []string{a}}, {Name: "field_2", Values: []string{b}}}},
		{Answers: []enquiry.Answer{{Posted: []string{a, b}}}}, {Files: []attachment.File{{Name: a + b}}}, {FilesLeftOut: []string{a + b}},
		{Mail: &enquiry.Mail{From: a + b}}, {Mail: &enquiry.Mail{ForwardedBy: a + b}}, {Message: "Nobody"},
	} {
		add(one)
	}
	event(e{Message: a}, enquiry.Event{Kind: "noted", Note: b})
	event(e{}, enquiry.Event{Kind: "noted", Note: a + b})
	for field, old := range map[string]string{"name": d.one(d.names), "email": d.one(d.emails), "phone": d.one(d.phones)} {
		event(e{}, enquiry.Event{Kind: enquiry.Corrected, Details: map[string]string{field + "_before": old}})
	}
	for _, one := range []m{
		{Address: d.one(d.emails)}, {AuthorEmail: d.one(d.emails), State: conversation.Held}, {AuthorName: a + b},
		{Subject: a, Text: b}, {Text: a, Quoted: b}, {Quoted: a + b},
		{Set: attachment.Set{Files: []attachment.File{{Name: a + b}}}}, {Set: attachment.Set{LeftOut: []attachment.LeftOut{{Name: a + b}}}},
	} {
		one.HotelID, one.EnquiryID, one.ID, one.Direction = h.ID, add(e{}), id.New[m](), conversation.FromGuest
		messages = append(messages, one)
	}
	return enquiries, events, messages
}

func TestTheSieveLosesNothingThatReadingEverythingFinds(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon, reasons := kit.Hotel("Lagoon"), map[privacy.Reason]bool{}
	quick, plain, scope := kit.App.Privacy, kit.App.Privacy.WithoutSieve(), testkit.Scope(lagoon)

	rapid.Check(t, func(rt *rapid.T) {
		guest := rapid.SampledFrom(spellings).Draw(rt, "guest")
		d := draws{rt, guest.names, guest.emails, guest.phones}
		enquiries, events, messages := d.traces(lagoon)
		kit.Exec(`DELETE FROM enquiries`)
		for _, rows := range []any{&enquiries, &events, &messages} {
			require.NoError(rt, kit.App.DB.AcrossHotels(t.Context(), "test", func(tx postgres.UnscopedTx) error { return tx.Create(rows).Error }))
		}

		typed := d.one([]string{d.one(d.names), d.one(d.emails), d.one(d.phones), enquiries[0].Reference()})
		want, err := plain.Find(t.Context(), scope, typed)
		require.NoError(rt, err)
		got, err := quick.Find(t.Context(), scope, typed)
		require.NoError(rt, err)
		require.Equal(rt, want, got)
		for _, match := range want.Matches {
			reasons[match.Reason] = true
		}
	})
	assert.Len(t, reasons, 8, "the cases reach every reason but a link")
}

func TestAGuestIsFoundOnBothSidesOfWhereTheSieveTakesABreak(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	kit.Exec(`INSERT INTO enquiries (hotel_id, id, email, message)
		SELECT ?, lpad(to_hex(n), 32, '0')::uuid, CASE WHEN n IN (1, 5000) THEN 'ada@home.example' ELSE '' END,
			CASE WHEN n IN (4999, 5001, 5002) THEN 'For ada@home.example' ELSE '' END
		FROM generate_series(1, 5002) AS n`, lagoon.ID)

	assert.Len(t, find(kit, lagoon, "ada@home.example"), 5)
}
