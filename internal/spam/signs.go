package spam

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// isLure finds the two tricks that are played on hotels, which both need a link to work.
// Each speaks of rooms and stays, so such words are no defence here.
func isLure(text, site string, portalStay bool) bool {
	l := readLinks(text, site)
	if !l.unfamiliar {
		return false
	}
	// The words in an address, as in /files/allergies, are not the sender's.
	found := countPhrases(strings.Join(slices.DeleteFunc(strings.Fields(text), hasLink), " "))

	// A guest with a grievance or a need, whose papers are behind the link.
	hasStory, hasFiles := found[story] > 0, found[files] > 0
	isLocked := found[locked] > 0 && (l.shared || l.hidden || l.program)
	switch {
	case hasStory && isLocked, hasFiles && isLocked && found[particulars] == 0:
		return true
	case found[particulars] > 0:
		return false
	case hasStory && (hasFiles || l.shared || l.program || l.lookalike || l.hidden && found[story] > 1), hasFiles && l.lookalike:
		return true
	}
	// A booking site, a registrar or a lawyer, who threatens and has the remedy behind the link.
	if portalStay {
		found[notice] = min(found[notice], 1) // every portal asks the hotel to sign in and answer soon
	}
	warnings := found[notice] + 2*found[threat] + when(l.hidden, 1) + when(l.lookalike, 2)
	return found[guest] == 0 && found[notice]+found[threat] > 0 && warnings > 2
}

// randomness weighs the fields that are random letters. An answer weighs least, since it may be a form's own token.
func randomness(s Sample) int {
	weight := max(when(isRandomCase(s.Name), 60), when(isMashed(s.Name), 20))
	weight += when(isRandomCase(s.Message) || isMashed(s.Message), 80)
	weight += when(weight > 0 && s.Message != "" && !strings.ContainsFunc(s.Message, unicode.IsLetter), 20)
	answers := 0
	for _, answer := range s.Answers {
		answers += when(isRandomCase(answer) || isMashed(answer), 1)
	}
	return weight + scale(answers, 20, 60, 80)
}

var (
	changingCase = regexp.MustCompile(`^[A-Za-z]*(?:[a-z][A-Z][A-Za-z]*){2}$|^[A-Za-z]*[a-z][A-Z]{2,}[a-z][A-Za-z]*$`)
	joinedWords  = regexp.MustCompile(`^[a-z]*(?:[A-Z][a-z]+)+[A-Z]{0,2}$`)
	// unspeakable is a stretch of a keyboard's row, or consonants that none of the guests' languages puts together.
	unspeakable = regexp.MustCompile(`asdf|sdfg|dfgh|fghj|ghjk|hjkl|qwer|zxcv|xcvb|^[^aeiouy]{6,}$|` +
		`(?:[qx][bdfgjkmnvwz]|[cfghkpvwz][qx]|j[fhqwxz]|[fhw]j|[kv][fgz]v|sdf|dfg|jkd|kjs).*(?:[qxj][^aeiouy]|[^aeiouy][qxj]|[^aeiouy]{4})`)
)

// isRandomCase finds words whose letters are in random case, as "xKqPzRtLmW" and unlike "AnnaMcDonald".
func isRandomCase(text string) bool {
	const minLength = 8
	return len(text) >= minLength && mostWords(text, 4, func(word string) bool {
		vowels := 0
		for _, r := range word {
			vowels += when(strings.ContainsRune("aeiouyAEIOUY", r), 1)
		}
		return changingCase.MatchString(word) && (!joinedWords.MatchString(word) || vowels*5 < len(word))
	})
}

// isMashed finds what a hand on a keyboard leaves, as "sdkjfh qwlkejr". Capitals and digits may be a booking's code.
func isMashed(text string) bool {
	return mostWords(text, 6, func(word string) bool {
		isPlain := !strings.ContainsFunc(word[1:], func(r rune) bool { return r < 'a' || r > 'z' })
		return isPlain && unspeakable.MatchString(strings.ReplaceAll(strings.ToLower(word), "ij", "i"))
	})
}

// mostWords reports whether half of a short text is words of some length that pass the test.
func mostWords(text string, minLength int, test func(string) bool) bool {
	const maxLength = 200
	if len(text) > maxLength {
		return false
	}
	all, passed := 0, 0
	for word := range strings.FieldsSeq(text) {
		all, passed = all+len(word), passed+when(len(word) >= minLength, len(word))
	}
	// Ordinary words soon show that half is out of reach.
	for word := range strings.FieldsSeq(text) {
		if passed*2 < all {
			return false
		}
		passed -= when(len(word) >= minLength && !test(word), len(word))
	}
	return passed > 0 && passed*2 >= all
}

// isDisguised finds Latin words with Cyrillic or Greek letters put in to get past filters.
// One or two such words may be a slip between keyboards.
func isDisguised(text string) bool {
	const minWords = 4
	mixed := 0
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		// A Ukrainian or Kazakh on a Russian keyboard borrows the Latin i.
		isLatin := func(r rune) bool { return r <= unicode.MaxASCII && r != 'i' && r != 'I' }
		isOther := func(r rune) bool { return r > unicode.MaxLatin1 && unicode.In(r, unicode.Cyrillic, unicode.Greek) }
		mixed += when(strings.ContainsFunc(word, isOther) && strings.ContainsFunc(word, isLatin), 1)
	}
	return mixed >= minWords
}

var (
	madeUpPhone = regexp.MustCompile(`^8\d{10}$`)
	oneWord     = regexp.MustCompile(`^[A-Za-z_\d]{6,}$`)
	twoJoined   = regexp.MustCompile(`^[A-Z][a-z]{2,}[A-Z][A-Za-z]{2,}$`)
)

// madeUpSender weighs the way in which a widespread posting program fills in a form: a name such as
// "RobertArosy", and an 8 with ten random digits. Real numbers have that shape too, above all
// the mobiles of Russia and Kazakhstan, so it is never enough.
func madeUpSender(s Sample) int {
	if !madeUpPhone.MatchString(s.Phone) || !oneWord.MatchString(s.Name) {
		return 0
	}
	return 20 + when(s.Phone[1] != '9' && s.Phone[1] != '7', 20) + when(twoJoined.MatchString(s.Name), 15)
}
