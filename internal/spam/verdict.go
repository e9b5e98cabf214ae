// Package spam decides which enquiries to hold back from the hotel's mailbox. Holding a
// real one costs a booking and passing a false one costs a glance, so it takes several
// signs at once. Screening discards nothing: what is held can be released for 30 days,
// and is then erased.
package spam

import "strings"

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
	Threat    Reason = "threat"
	Lure      Reason = "lure"
	Gibberish Reason = "gibberish"
	Disguised Reason = "disguised"
	Sender    Reason = "sender"
	Repeated  Reason = "repeated"
	Burst     Reason = "burst"
	Flood     Reason = "flood"
	NoStay    Reason = "no_stay"
	NoErrand  Reason = "no_errand"
	Bulk      Reason = "bulk"
)

// holdAt is the score from which an enquiry is held. No one phrase or plain link reaches it.
const holdAt = 100

// Verdict is the outcome of screening.
type Verdict struct {
	Held bool
	// Reasons are the signs that were weighed, whether or not they were enough.
	Reasons []Reason
}

// Judge weighs the signs in a sample.
func Judge(s Sample, blocked BlockList) Verdict {
	if blocked.matches(s) {
		return Verdict{Held: true, Reasons: []Reason{Blocked}}
	}
	if s.Flood {
		return Verdict{Held: true, Reasons: []Reason{Flood}}
	}
	// The name is not searched for phrases, since Seo and Loan are people too.
	text := s.written()
	found, l := countPhrases(text), readLinks(text, s.Site)
	// What a form filled in itself adds nothing to the score, but a lure's link may have a field of its own.
	lure := isLure(text+"\n"+s.pastedLinks(), s.Site, s.PortalStay)
	if s.Bulk && !lure && !asksThroughList(s, found, l) {
		return Verdict{Held: true, Reasons: []Reason{Bulk}}
	}

	var t tally
	t.add(Links, scale(l.count, 20, 25, 40))
	t.add(OddLinks, l.oddness(s.Name, text))
	t.add(Topic, max(topic(found), scale(found[probe], 60, 130)))
	t.add(Pitch, scale(found[pitch], 30, 55, 70, 85, 100))
	t.add(Threat, scale(found[threat], 40, 70, 90, 130)+when(found[threat] > 0, scale(found[notice], 20, 40)))
	t.add(Lure, when(lure, holdAt))
	t.add(Gibberish, randomness(s))
	t.add(Disguised, when(isDisguised(text), 60))
	t.add(Sender, madeUpSender(s))
	if t.score == 0 {
		// Autofill and a busy hour can befall any guest, so they only add to what the text shows.
		return Verdict{}
	}
	t.add(Honeypot, when(s.Honeypot, 35)+when(s.Honeypot && l.count > 1, 40))
	t.add(Repeated, when(s.Repeated, 45))
	t.add(Burst, when(s.Burst, 15))
	credit := guestCredit(s, found)
	lacking := NoStay
	if s.OtherForm {
		lacking, credit = NoErrand, credit+errandCredit(found, l)
	}
	t.add(lacking, when(credit == 0 && (found[asking] == 0 || found[pitch] > 1), 20))
	return Verdict{Held: lure || t.score-credit >= holdAt, Reasons: t.reasons}
}

// asksThroughList finds a guest's own mail to an address that is a mailing list, as a hotel's info@ may be.
func asksThroughList(s Sample, found counts, l links) bool {
	const maxLinks = 2 // the list's footer
	return s.Email != "" && l.count <= maxLinks && found[pitch] < 2 && (found[guest] > 0 || found[stay] > 0 && found[asking] > 0)
}

// topic weighs what the text is about. A guest may name a trade or two, so trades count for less than junk.
func topic(found counts) int {
	const maxWeight = 110
	subject := scale(found[junk], 60, 80, 100) + scale(found[trade], 40, 55, 70, 80) - when(found[junk] > 0 && found[trade] > 0, 30)
	return min(maxWeight, subject+scale(found[jargon], 0, 15, 25, 35, 40, 50))
}

// guestCredit is what speaks for a real sender. Sellers to hotels mention rooms too, but seldom ask for one.
func guestCredit(s Sample, found counts) int {
	chosen := countPhrases(strings.Join(s.Answers, "\n"))
	stays := found[stay] + when(s.HasStay || chosen[stay] > found[stay], 1) + when(found[asking] > 1 && found[pitch] < 2, 1)
	return scale(stays, 30, 45, 60, 75) + scale(found[guest], 60, 100, 130) + when(s.PortalStay, 100)
}

// errandCredit is what speaks for an applicant, a diner or a supplier, who may well have to praise what
// they offer. It excuses neither junk, a threat nor a link that hides where it leads.
func errandCredit(found counts, l links) int {
	return when(found[junk]+found[threat] == 0 && !l.hidden && !l.lookalike && !l.program, scale(found[errand], 45, 90, 130, 170))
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
