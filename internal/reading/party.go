package reading

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hotelierkit/enquiries/internal/fold"
)

const (
	maxCount = 999
	// maxFoundCount keeps an id or a room's number from passing for a count, in a field that nobody declared.
	maxFoundCount = 99
	maxAge        = 18
	maxPartyText  = 300

	// units are what a number can count.
	units = saysAdults | saysChildren | saysGuests | saysRooms | saysRoom | saysNights | saysWeeks
)

var (
	partyToken = regexp.MustCompile(`\d+|\pL+|[^\s,;:()&./·|،]`)
	// "(3-12 years)" in an option's text says who counts as a child.
	bandAside = regexp.MustCompile(`\([^)]*(\d\s*[-–]\s*\d|\d\+)[^)]*\)`)
	decimal   = regexp.MustCompile(`\d\.\d`)
	// andAHalf is one age or two, where the comma is the decimal sign.
	andAHalf = regexp.MustCompile(`(^|[^\d,])\d+,5($|[^\d,]|, )`)
	half     = regexp.MustCompile(`(^|\D)1/2($|\D)`)
	// ageMark and agePlus say nothing in "4 J. + 7 J.".
	ageMark        = regexp.MustCompile(`(\d) ?[jy]\b`)
	agePlus        = regexp.MustCompile(`\+ ?(\d)`)
	betweenNumbers = regexp.MustCompile(`^\d+ (\pL+) \d`)
)

// party is who is coming. What was not said is nil.
type party struct {
	adults, guests, children, rooms *int
	ages                            []int
}

// party reads the counts and the ages. A number of guests is a number of adults only
// when it cannot include any children.
func (r *reader) party(result *Result) {
	var p party
	var totals []*field
	r.adoptChildrenByRoom()
	for _, role := range []Role{Adults, Children, Rooms, Guests} {
		f := r.soleCount(role)
		if f == nil {
			continue
		}
		if said, ok := r.readParty(f.values[0], role); ok && p.add(said) {
			if said.guests != nil {
				totals = append(totals, f)
			} else {
				r.markCountRead(f)
			}
		}
	}
	if p.ages == nil {
		r.adoptSomeAges(p.children)
		p.ages = r.ages(p.children)
	}
	noChildren := p.children == nil && p.ages == nil && !r.mentionsChildren() || p.children != nil && *p.children == 0
	tooFewToIncludeThem := p.children != nil && p.guests != nil && *p.guests <= *p.children
	if p.adults == nil && (noChildren || tooFewToIncludeThem) {
		p.adults = p.guests
		for _, f := range totals {
			r.markCountRead(f)
		}
	}
	result.Adults, result.Children, result.Rooms, result.ChildrenAges = p.adults, p.children, p.rooms, p.ages
}

// markCountRead also marks any field of the same role that repeats the count.
func (r *reader) markCountRead(f *field) {
	for _, twin := range r.withRole(f.role) {
		twin.markRead(f.values[0])
	}
}

// mentionsChildren also counts a label such as "Guests, including children", and a "yes" under "Children".
func (r *reader) mentionsChildren() bool {
	return len(r.withRole(Children, ChildrenAges)) > 0 || slices.ContainsFunc(r.withRole(Guests, someAge, Other), func(f *field) bool {
		if n, _, isNumber := amountOf(f.values[0]); f.role == Other && (isNumber && n == 0 || len(fold.Words(f.values[0])) == 0) {
			return false
		}
		label := labelPhrase(f.Label)
		return !f.isDeclared() && (f.says | label.hint).any(saysChildren)
	})
}

// adoptChildrenByRoom takes "child1" for a count where it stands beside "adult1".
func (r *reader) adoptChildrenByRoom() {
	if !slices.ContainsFunc(r.withRole(Adults), func(f *field) bool { return numberAtEnd.MatchString(f.Name) && f.Label == "" }) {
		return
	}
	for _, f := range r.withRole(someAge) {
		if f.says.any(saysChild) {
			f.role = Children
		}
	}
}

// adoptSomeAges takes fields such as "age1" and "Kind 2" for the children's ages, if there is one for each child.
func (r *reader) adoptSomeAges(children *int) {
	fields := r.withRole(someAge)
	if children == nil || *children != len(fields) || len(r.withRole(ChildrenAges)) > 0 {
		return
	}
	for _, f := range fields {
		f.role = ChildrenAges
	}
}

// soleCount returns the field to read a count from. Several are one for each room or
// each age, or alternatives, and any one of them would misstate the party.
func (r *reader) soleCount(role Role) *field {
	fields := r.surest(role)
	if len(fields) == 0 || r.Own && len(fields[0].values) > 1 {
		return nil
	}
	if !fields[0].isDeclared() {
		fields = slices.DeleteFunc(r.withRole(role), func(f *field) bool { return f.rank > byLooseName && f != fields[0] })
	}
	some := slices.DeleteFunc(slices.Clone(fields), func(f *field) bool {
		return strings.TrimSpace(f.values[0]) == "0" || f.isHiddenCopyOf(fields[0])
	})
	switch {
	case len(some) == 0 || !r.Own:
		return fields[0]
	case len(some) == 1:
		return some[0]
	}
	return nil
}

// isHiddenCopyOf knows the field in which a site's own picker repeats what the guest chose.
func (f *field) isHiddenCopyOf(shown *field) bool {
	isHidden := func(f *field) bool { return f.Type == "hidden" || strings.Contains(bareName(f.Name), "hidden") }
	return isHidden(f) && !isHidden(shown) && f.values[0] == shown.values[0]
}

// add takes over what another field says, unless that contradicts what is known.
func (p *party) add(more party) bool {
	sum := *p
	counts := [...]*int{more.adults, more.guests, more.children, more.rooms}
	for i, known := range [...]**int{&sum.adults, &sum.guests, &sum.children, &sum.rooms} {
		said := counts[i]
		if said != nil && *known != nil && **known != *said {
			return false
		} else if said != nil {
			*known = said
		}
	}
	if sum.ages == nil {
		sum.ages = more.ages
	}
	*p = sum
	return true
}

// readParty reads "2", "3 guests", "Erwachsene: 2, Kinder: 1" and "2 adults and 2 children (4, 7)".
// A bare number counts what the role says. It reads all of the text, or nothing.
func (r *reader) readParty(text string, role Role) (p party, ok bool) {
	text = bandAside.ReplaceAllStringFunc(fold.Text(text), withoutBand)
	if len(text) > maxPartyText || decimal.MatchString(text) || known().decimalComma[r.Language] && andAHalf.MatchString(text) {
		return p, false
	}
	tokens := partyTokens(text)
	for len(tokens) > 0 {
		var counted **int
		n, unit, rest, found := nextAmount(tokens)
		switch {
		case !found || n > maxCount || tokens[0].isNone && role != Children && !unit.any(saysChildren):
			return p, false
		case unit.any(saysAdults), role == Adults && unit == 0:
			counted = &p.adults
		case unit.any(saysChildren), role == Children && unit == 0:
			counted = &p.children
		case unit.any(saysGuests) && (role == Adults || role == Guests), role == Guests && unit == 0:
			counted = &p.guests
		case unit.any(saysRooms | saysRoom), role == Rooms && unit == 0:
			counted = &p.rooms
		}
		if counted == nil || *counted != nil || unit == 0 && len(rest) > 0 && role != Children {
			return p, false
		}
		if *counted, tokens = &n, rest; counted == &p.children && (unit != 0 || strings.Contains(text, "(")) {
			p.ages, tokens = agesAfter(n, tokens)
		}
	}
	if role == Adults && p.adults == nil && p.children == nil {
		p.adults, p.guests = p.guests, nil
	}
	return p, p.adults != nil || p.guests != nil || p.children != nil || p.rooms != nil
}

// withoutBand keeps an aside that speaks of anything but ages, as "(2-3 children)" does.
func withoutBand(aside string) string {
	isAboutAges := func(word string) bool {
		return len(word) == 1 || known().lookUp(word).any(saysYear|saysAge|saysFrom|saysTo|saysFiller)
	}
	if slices.ContainsFunc(letterRun.FindAllString(aside, -1), func(word string) bool { return !isAboutAges(word) }) {
		return aside
	}
	return ""
}

// token is a number, or a word with its meaning, which is 0 if it has none.
type token struct {
	number   int
	isNumber bool
	// isNone marks a 0 that was written as "no" or "none".
	isNone bool
	meaning
}

func partyTokens(folded string) (tokens []token) {
	if n, err := strconv.ParseUint(folded, 10, 16); err == nil {
		return []token{{number: int(n), isNumber: true}}
	}
	words := partyToken.FindAllString(folded, -1)
	for i, word := range words {
		n, err := strconv.ParseUint(word, 10, 16)
		spelled, isSpelled := known().numbers[word]
		m := known().lookUp(arabicVariants.Replace(word))
		if m == 0 {
			m = compound([]rune(word))
		}
		switch {
		case err == nil:
			tokens = append(tokens, token{number: int(n), isNumber: true})
		case isSpelled:
			tokens = append(tokens, token{number: spelled, isNumber: true, isNone: spelled == 0})
			if m.any(units) { // Arabic has one word for "two children"
				tokens = append(tokens, token{meaning: m})
			}
		case word == "+" && i > 0 && letterRun.MatchString(words[i-1]): // "2 adults + 1 child", but not "5+"
		case m == 0 || m.any(^(saysFiller | saysWhether)):
			tokens = append(tokens, token{meaning: m &^ saysFiller})
		}
	}
	return tokens
}

// nextAmount takes a number from the front, with the word that follows or leads it.
func nextAmount(tokens []token) (n int, unit meaning, rest []token, ok bool) {
	switch paired := len(tokens) > 1; {
	case paired && tokens[0].isNumber && tokens[1].any(units):
		return tokens[0].number, tokens[1].meaning, tokens[2:], true
	case paired && tokens[1].isNumber && tokens[0].any(units&^saysRoom): // "Room 12" counts nothing
		return tokens[1].number, tokens[0].meaning, tokens[2:], true
	}
	return tokens[0].number, 0, tokens[1:], tokens[0].isNumber
}

// agesAfter reads the ages that follow a number of children, if there is one for each and nothing else.
func agesAfter(children int, tokens []token) ([]int, []token) {
	if ages, ok := agesIn(tokens); ok && len(ages) == children {
		return ages, nil
	}
	return nil, tokens
}

func agesIn(tokens []token) (ages []int, ok bool) {
	for i, t := range tokens {
		switch {
		case i == 0 && t.any(saysFrom): // "1 kind van 5 jaar"
		case t.isNumber && !t.isNone && t.number <= maxAge:
			ages = append(ages, t.number)
		case !t.any(saysYear | saysAge):
			return nil, false
		}
	}
	return ages, len(ages) > 0 && len(ages) <= maxFoundCount
}

// ages reads all the children's ages, or none: half a list would misstate the party.
func (r *reader) ages(children *int) []int {
	fields := r.withRole(ChildrenAges)
	if len(fields) == 0 {
		return nil
	}
	var values []string
	for _, f := range fields {
		values = append(values, f.values...)
	}
	text := ageMark.ReplaceAllString(fold.Text(strings.Join(values, "; ")), "$1 ")
	text = agePlus.ReplaceAllString(text, " $1")
	if len(text) > maxPartyText || decimal.MatchString(text) || beginsWithCount(text) {
		return nil
	}
	ages, ok := agesIn(partyTokens(text))
	settled := children != nil && *children == len(ages)
	if !ok || r.Own && children != nil && len(ages) > *children ||
		!settled && (half.MatchString(text) || known().decimalComma[r.Language] && andAHalf.MatchString(text)) {
		return nil
	}
	for _, f := range fields {
		f.unread = nil
	}
	return ages
}

// beginsWithCount knows "2 aged 5" and "2 de 5 años".
func beginsWithCount(ages string) bool {
	match := betweenNumbers.FindStringSubmatch(ages)
	return match != nil && (known().dateFillers[match[1]] || known().lookUp(match[1]).any(saysAge))
}

// amountOf reads a text that is one number, with or without a word for what it counts.
func amountOf(text string) (n int, unit meaning, ok bool) {
	if len(text) > maxPartyText || decimal.MatchString(text) {
		return 0, 0, false
	}
	tokens := partyTokens(fold.Text(text))
	if len(tokens) == 0 {
		return 0, 0, false
	}
	n, unit, rest, ok := nextAmount(tokens)
	return n, unit, ok && len(rest) == 0
}

func isCount(text string) bool {
	n, unit, ok := amountOf(text)
	return ok && unit == 0 && n <= maxFoundCount
}

func isNo(text string) bool {
	n, isSpelled := known().numbers[strings.TrimSpace(fold.Text(text))]
	return isSpelled && n == 0
}

func isRooms(text string) bool {
	_, unit, ok := amountOf(text)
	return ok && unit.any(saysRooms|saysRoom)
}

// isParty reports whether text begins as a party does. One that then cannot be read, such
// as "2 or 3", still has the role, so that a lesser field is not read in its place.
func isParty(text string) bool {
	tokens := partyTokens(fold.Text(text[:min(len(text), maxPartyText)]))
	if len(tokens) == 0 {
		return false
	}
	n, _, _, ok := nextAmount(tokens)
	return ok && n <= maxFoundCount
}

func isAges(text string) bool {
	_, ok := agesIn(partyTokens(fold.Text(text[:min(len(text), maxPartyText)])))
	return ok
}
