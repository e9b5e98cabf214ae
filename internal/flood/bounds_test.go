package flood_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func distinctWords(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "w%05d ", i)
	}
	return text.String() + "last"
}

func TestAHugeEnquiryIsStoredWholeAndIndexedAndMailedInPart(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	lagoon, padding := kit.Hotel("Lagoon"), distinctWords(30_000)
	e := kit.Enquire(lagoon, testkit.Fields{"a": padding, "wishes": "a tandem", strings.Repeat("n", 30_000): "yes"})

	mail := kit.Mail.WaitFor(t, "desk@lagoon.example", 1)[0]
	assert.Less(t, len(mail.Raw), 60_000)
	assert.Contains(t, mail.Text, "shortened here")
	assert.Contains(t, mail.Text, "wishes: a tandem")
	assert.Equal(t, 1, kit.Count("enquiry_search WHERE length(terms) < 3100"))
	assert.Contains(t, kit.Owner(lagoon).Get("/hotels/lagoon/enquiries?q=tandem+quiet+w00001").Body, e.ID.String())
	assert.Equal(t, []string{padding}, kit.Enquiry(lagoon, e.ID).Answers[0].Values)
}

func TestAFloodInOtherFieldsIsHeldAndFoundInFullOnceReleased(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	var last enquiry.Enquiry
	for range 11 {
		last = kit.Enquire(lagoon, testkit.Fields{"wishes": distinctWords(3000)})
	}
	guest := kit.Enquire(lagoon)
	kit.Dispatch()

	assert.Equal(t, 2, kit.Count("enquiries WHERE spam"), "a few may be real")
	assert.Equal(t, []string{"flood"}, kit.Enquiry(lagoon, last.ID).SpamReasons)
	assert.False(t, kit.Enquiry(lagoon, guest.ID).Spam)
	const brief = "enquiry_search WHERE length(terms) < 400 AND enquiry_id = ?"
	assert.Equal(t, 1, kit.Count(brief, last.ID))

	kit.Change(lagoon, last.ID, enquiry.Change{Spam: new(false)})
	kit.Dispatch()
	assert.Zero(t, kit.Count(brief, last.ID))
}

func TestASearchDoesBoundedWorkOnWhatDispatchHasNotReached(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	kit.Exec(`INSERT INTO enquiries (hotel_id, id, message) SELECT ?, gen_random_uuid(), ? FROM generate_series(1, 100)`, lagoon.ID, distinctWords(1000))
	guest := kit.Enquire(lagoon)

	assert.Contains(t, kit.Owner(lagoon).Get("/hotels/lagoon/enquiries?q=quiet+view").Body, guest.ID.String())
	assert.Equal(t, 101, kit.Count("enquiry_search WHERE length(terms) < 410"))
}

func TestATextThatKeepsComingInAnAnswerIsARepeat(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	for range 6 {
		kit.Enquire(lagoon, testkit.Fields{"message": "Hello", "more": "https://a.example https://b.example https://c.example https://d.example"})
	}
	kit.Dispatch()

	assert.Equal(t, 2, kit.Count(`enquiries WHERE spam AND spam_reasons @> '"repeated"'`))
}

func TestAbridgingKeepsToItsBoundAndSaysWhenItLeavesSomethingOut(t *testing.T) {
	t.Parallel()
	value := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.SampledFrom([]string{"a", "ä", "海"}).Draw(t, "letter"), rapid.IntRange(1, 9000).Draw(t, "length"))
	})
	rapid.Check(t, func(t *rapid.T) {
		var answers []enquiry.Answer
		for _, values := range rapid.SliceOfN(rapid.SliceOfN(value, 1, 4), 1, enquiry.MaxFields).Draw(t, "answers") {
			answers = append(answers, enquiry.Answer{Values: values})
		}
		before := fmt.Sprint(answers)
		abridged, shortened := enquiry.Abridge(answers)

		require.Equal(t, before, fmt.Sprint(answers), "what is stored is not cut")
		require.Equal(t, before != fmt.Sprint(abridged), shortened)
		size := 0
		for i, answer := range abridged {
			text := strings.Join(answer.Values, "")
			require.True(t, utf8.ValidString(text) && strings.HasPrefix(strings.Join(answers[i].Values, ""), strings.TrimSuffix(text, "…")))
			size += len(text)
		}
		require.LessOrEqual(t, size, enquiry.MaxAbridged)
	})
}

func TestAHotelsLongConsentIsNeitherAFloodNorCutInTheAlert(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	lagoon, wording := kit.Hotel("Lagoon"), strings.Repeat("Send me news. ", 70)+"Until I object."
	form, err := kit.App.Hotels.Form(t.Context(), testkit.Scope(lagoon), hotel.Main)
	require.NoError(t, err)
	form.Newsletter, form.Consent = true, hotel.Text{Default: wording}
	require.NoError(t, kit.App.Hotels.PublishForm(t.Context(), testkit.Scope(lagoon), hotel.Main, form.Definition))

	for range 11 {
		kit.Enquire(lagoon, testkit.Fields{"_form": "2", hotel.NewsletterField: "Yes", "message": "Hello"})
	}
	kit.Dispatch()

	require.Zero(t, kit.Count("enquiries WHERE spam"))
	mail := kit.Mail.WaitFor(t, "desk@lagoon.example", 11)[0]
	assert.Contains(t, strings.Join(strings.Fields(mail.Text), " "), wording)
	assert.NotContains(t, mail.Text, "shortened here")
}
