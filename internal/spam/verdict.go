// Package spam decides which enquiries to hold back from the hotel's mailbox. Holding a
// real one costs a booking and passing a false one costs a glance, so it takes several
// signs at once. Screening discards nothing: what is held can be released for 30 days,
// and is then erased.
package spam

import (
	"strings"

	"github.com/hotelierkit/enquiries/internal/fold"
)

// Reason is one sign of spam. Its catalogue message is "spam.REASON".
type Reason string

// The signs.
const (
	Blocked   Reason = "blocked"
	Honeypot  Reason = "honeypot"
	Links     Reason = "links"
	OddLinks  Reason = "odd_links"
	Topic     Reason = "topic"
	Pitch     Reason = "pitch"
	Gibberish Reason = "gibberish"
	Repeated  Reason = "repeated"
	Burst     Reason = "burst"
	NoStay    Reason = "no_stay"
)

// An enquiry is held from this score, made of at least this many signs. [NoStay] adds to
// the score and is no sign of its own. Only the hotel's block list holds alone.
const (
	holdAt     = 100
	leastSigns = 2
)

// Sample is what is known about one enquiry.
type Sample struct {
	Name, Email, Message string
	// HasStay is set when the form's dates were filled in.
	HasStay  bool
	Honeypot bool
	// Repeated and Burst come from [Traffic].
	Repeated, Burst bool
}

// Verdict is the outcome of screening.
type Verdict struct {
	Held bool
	// Reasons are the signs that were weighed, whether or not they were enough.
	Reasons []Reason
}

// Judge weighs the signs in a sample.
func Judge(s Sample, blocked BlockList) Verdict {
	// Only the block list reads the name, since Seo and Loan are people too.
	text := wordsOf(s.Message)
	if blocked.matches(s, text) {
		return Verdict{Held: true, Reasons: []Reason{Blocked}}
	}
	var t tally
	words, links := vocabulary(), countLinks(s.Message)
	t.add(Links, scale(links, 20, 25, 40))
	t.add(OddLinks, oddLinks(s))
	t.add(Topic, max(scale(words.trade.count(text), 40, 60, 80), scale(words.junk.count(text), 60, 80)))
	t.add(Pitch, scale(words.pitch.count(text), 30, 60, 70))
	t.add(Gibberish, when(isGibberish(s.Message), 40)+when(isGibberish(s.Name), 20))
	if t.score == 0 {
		// Autofill and a busy hour can befall any guest, so they only add to what the text shows.
		return Verdict{}
	}
	t.add(Honeypot, when(s.Honeypot, 35)+when(s.Honeypot && links > 1, 40))
	t.add(Repeated, when(s.Repeated, 45))
	t.add(Burst, when(s.Burst, 15))
	signs := len(t.reasons)
	switch asking := words.asking.count(text); {
	case s.HasStay || words.stay.count(text) > 0 || asking > 1:
		t.score -= 35
	case asking == 0:
		t.add(NoStay, 20)
	}
	return Verdict{Held: t.score >= holdAt && signs >= leastSigns, Reasons: t.reasons}
}

type tally struct {
	score   int
	reasons []Reason
}

func (t *tally) add(reason Reason, weight int) {
	if weight > 0 {
		t.score += weight
		t.reasons = append(t.reasons, reason)
	}
}

func when(found bool, weight int) int {
	if found {
		return weight
	}
	return 0
}

// scale gives the weight of finding something n times; more than are listed weigh as the last.
func scale(n int, weights ...int) int {
	if n == 0 {
		return 0
	}
	return weights[min(n, len(weights))-1]
}

// wordsOf folds text to its words, each with a space on either side.
func wordsOf(text string) string { return " " + strings.Join(fold.Words(text), " ") + " " }
