package spam_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hotelierkit/enquiries/internal/spam"
)

// labelled returns the messages of the model-labelled set that have a label.
func labelled(t *testing.T, label string) (messages []string) {
	t.Helper()
	file, err := os.ReadFile("testdata/labelled.tsv")
	require.NoError(t, err)
	for line := range strings.Lines(string(file)) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); fields[0] == label {
			messages = append(messages, fields[2])
		}
	}
	return messages
}

func TestNoRealEnquiryIsHeld(t *testing.T) {
	t.Parallel()
	messages := labelled(t, "real")
	require.GreaterOrEqual(t, len(messages), 100)
	for _, message := range messages {
		assert.False(t, spam.Judge(spam.Sample{Name: "Guest", Message: message}, nil).Held, message)
	}
}

func TestMostSpamIsHeldOnItsTextAlone(t *testing.T) {
	t.Parallel()
	messages := labelled(t, "spam")
	require.GreaterOrEqual(t, len(messages), 50)
	held := 0
	for _, message := range messages {
		if spam.Judge(spam.Sample{Name: "Sender", Message: message}, nil).Held {
			held++
		} else {
			t.Log("passed:", message)
		}
	}
	t.Logf("held %d of %d", held, len(messages))
	require.GreaterOrEqual(t, held*100, len(messages)*80)
}

func TestWeakSignsHoldOnlyTogether(t *testing.T) {
	t.Parallel()
	const links = "https://a.example https://b.example https://c.example https://d.example"
	for name, c := range map[string]struct {
		sample spam.Sample
		held   bool
	}{
		"autofill in the honeypot":       {spam.Sample{Message: "Hello?", Honeypot: true}, false},
		"autofill and a guest's links":   {spam.Sample{Message: "Is this room free? " + links, Honeypot: true}, false},
		"autofill on a busy day":         {spam.Sample{Message: "A room, please", Honeypot: true, Repeated: true, Burst: true}, false},
		"autofill and a surname":         {spam.Sample{Name: "Loan Seo", Message: "Hello?", Honeypot: true}, false},
		"links":                          {spam.Sample{Message: links}, false},
		"a load test":                    {spam.Sample{Message: "lorem ipsum", Repeated: true, Burst: true}, false},
		"a shared link to the same room": {spam.Sample{Message: "This room: https://a.example", Repeated: true, Burst: true}, false},
		"markup":                         {spam.Sample{Message: `<a href="https://a.example">click here</a>`}, false},
		"autofill and one link":          {spam.Sample{Message: "This one? https://a.example", Honeypot: true, Burst: true}, false},
		"autofill and a villa's link":    {spam.Sample{Message: "Is the villa at https://lagoon.example/villa free in May? What would it cost?", Honeypot: true}, false},
		"autofill and a passing word":    {spam.Sample{Message: "How far is the casino?", Honeypot: true}, false},
		"autofill and many plain words":  {spam.Sample{Message: "Hello 17", Honeypot: true, Repeated: true, Burst: true}, false},
		"honeypot and two links":         {spam.Sample{Message: "Look https://a.example https://b.example", Honeypot: true}, true},
		"honeypot, links and a price":    {spam.Sample{Message: "Best price " + links, Honeypot: true}, true},
		"honeypot, links, pitch, dates":  {spam.Sample{Message: "Buy now " + links, Honeypot: true, HasStay: true}, true},
		"honeypot and gibberish":         {spam.Sample{Name: "xKqPzRtLmW", Message: "aBcDeFgHiJ", Honeypot: true}, true},
		"the same links many times":      {spam.Sample{Message: links, Repeated: true}, true},
	} {
		assert.Equal(t, c.held, spam.Judge(c.sample, nil).Held, name)
	}
}

func TestAHeldEnquiryHasSeveralReasons(t *testing.T) {
	t.Parallel()
	words := strings.Fields(strings.Join(labelled(t, "spam"), " "))
	rapid.Check(t, func(t *rapid.T) {
		verdict := spam.Judge(spam.Sample{
			Name:     rapid.String().Draw(t, "name"),
			Message:  strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), " "),
			Honeypot: rapid.Bool().Draw(t, "honeypot"),
			Repeated: rapid.Bool().Draw(t, "repeated"),
		}, nil)
		signs := slices.DeleteFunc(verdict.Reasons, func(r spam.Reason) bool { return r == spam.NoStay })
		require.True(t, !verdict.Held || len(signs) > 1, "held for %v", signs)
	})
}

func TestBlockListHoldsWhatTheHotelListed(t *testing.T) {
	t.Parallel()
	list, err := spam.ParseBlockList(" Pest <Pest@Example.com>\r\n\r\n*@ads.example; bücher.example\nGünstige Möbel\npest@example.com")
	require.NoError(t, err)
	require.Equal(t, spam.BlockList{"pest@example.com", "@ads.example", "@xn--bcher-kva.example", "Günstige Möbel"}, list)

	for sample, held := range map[spam.Sample]bool{
		{Email: "PEST@example.com"}:       true,
		{Email: "a@mail.ads.example"}:     true,
		{Email: "a@bücher.example"}:       true,
		{Message: "GUNSTIGE  MOBEL!"}:     true,
		{Email: "tempest@example.com"}:    false,
		{Email: "a@roads.example"}:        false,
		{Message: "ungünstige Möbelwahl"}: false,
	} {
		assert.Equal(t, held, spam.Judge(sample, list).Held, "%+v", sample)
	}
}

func TestBlockListRefusesWhatWouldHoldEverything(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{"a", "***", "@", "pest@", "@com"} {
		_, err := spam.ParseBlockList(typed)
		assert.Error(t, err, typed)
	}
}

func FuzzASavedBlockListSavesAgainUnchanged(f *testing.F) {
	f.Add("Pest <pest@example.com>\n*@ads.example, bücher.example\ncheap, nasty furniture")
	f.Fuzz(func(t *testing.T, typed string) {
		list, err := spam.ParseBlockList(typed)
		if err != nil {
			return
		}
		again, err := spam.ParseBlockList(strings.Join(list, "\n"))
		require.NoError(t, err)
		require.Equal(t, list, again)
	})
}
