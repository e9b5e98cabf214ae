package privacy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fold"
)

const (
	// fewestDigits is the length of the shortest number that can tell one person from another.
	fewestDigits = 6
	// subscriberDigits is how much of a number's end counts as a mention of it.
	subscriberDigits = 7
)

// identity is what is known of a guest, in forms that do not depend on how it was
// spelled. It is indexed, because an agent's address can stand for hundreds of names.
type identity struct {
	reference string
	// emails maps an address's emailKey to its folded spelling.
	emails map[string]string
	// phones holds each number under its ending, and names each name under its first word.
	phones map[string][]string
	names  map[string][][]string
}

func newIdentity() *identity {
	return &identity{emails: map[string]string{}, phones: map[string][]string{}, names: map[string][][]string{}}
}

// identityOf reads what an owner typed. Text that could be two things, such as
// eight digits or an eight-letter name, is looked for as both.
func identityOf(typed string) *identity {
	who := newIdentity()
	who.reference, _ = enquiry.ParseReference(typed)
	if address, ok := contact.Email(typed); ok {
		who.learn("", address, "")
	} else if ending(typed) != "" {
		who.learn("", "", typed)
	} else {
		who.learn(typed, "", "")
	}
	return who
}

func (who *identity) isEmpty() bool {
	return who.reference == "" && len(who.emails)+len(who.phones)+len(who.names) == 0
}

func (who *identity) learn(name, email, phone string) {
	if words := nameWords(name); len(words) > 0 && !who.hasName(name) {
		who.names[words[0]] = append(who.names[words[0]], words)
	}
	if email != "" {
		who.emails[emailKey(email)] = fold.Text(email)
	}
	if end := ending(phone); end != "" && !slices.Contains(who.phones[end], phone) {
		who.phones[end] = append(who.phones[end], phone)
	}
}

func (who *identity) hasEmail(email string) bool {
	_, known := who.emails[emailKey(email)]
	return known
}

func (who *identity) hasPhone(phone string) bool {
	return slices.ContainsFunc(who.phones[ending(phone)], func(known string) bool { return samePhone(known, phone) })
}

// hasName takes the words in any order.
func (who *identity) hasName(name string) bool {
	words := nameWords(name)
	return who.anyName(words, func(_ int, known []string) bool { return within(known, words) && within(words, known) })
}

// hasPartOfName finds "Dr Ada Byrne" by "Byrne".
func (who *identity) hasPartOfName(name string) bool {
	words := nameWords(name)
	return who.anyName(words, func(_ int, known []string) bool { return within(known, words) })
}

// anyName tries each known name whose first word is among the words, with that word's place.
func (who *identity) anyName(words []string, fits func(at int, known []string) bool) bool {
	for at, word := range words {
		if slices.ContainsFunc(who.names[word], func(known []string) bool { return fits(at, known) }) {
			return true
		}
	}
	return false
}

// isMentionedIn looks through free text. It passes over a name of one word, which may be any word.
func (who *identity) isMentionedIn(text string) bool {
	folded, digits := fold.Text(text), contact.Digits(text)
	for _, email := range who.emails {
		if strings.Contains(folded, email) {
			return true
		}
	}
	for end := fewestDigits; end <= len(digits); end++ {
		for _, phone := range who.phones[digits[end-fewestDigits:end]] {
			if number := significant(phone); strings.HasSuffix(digits[:end], number[max(0, len(number)-subscriberDigits):]) {
				return true
			}
		}
	}
	words := nameWords(folded)
	return who.anyName(words, func(at int, known []string) bool {
		reach := len(known) - 1
		return reach > 0 && within(known, words[max(0, at-reach):min(len(words), at+reach+1)])
	})
}

// umlauts makes Mueller the same as Müller, which folds to muller.
var umlauts = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")

func nameWords(name string) []string {
	words := fold.Words(name)
	for i, word := range words {
		words[i] = umlauts.Replace(word)
	}
	return words
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}

func emailKey(email string) string {
	plain, _ := contact.Mailbox(email)
	return cmp.Or(plain, strings.ToLower(email))
}

// ending returns the digits that every spelling of a number shares, or nothing when it is too short to be one.
func ending(phone string) string {
	if number := significant(phone); len(number) >= fewestDigits {
		return number[len(number)-fewestDigits:]
	}
	return ""
}

// samePhone compares numbers from their ends, because a foreign guest's may be
// written with its country code, or with the trunk prefix of a country that we do not know.
func samePhone(a, b string) bool {
	const nationalDigits = 10
	x, y := significant(a), significant(b)
	shared := min(len(x), len(y), nationalDigits)
	if shared < fewestDigits {
		return false
	}
	fullA, knownA := contact.International(a, "")
	fullB, knownB := contact.International(b, "")
	if knownA && knownB {
		return fullA == fullB
	}
	return x[len(x)-shared:] == y[len(y)-shared:]
}

// significant returns a number's digits without the zeros that only say how to dial it.
func significant(phone string) string {
	return strings.TrimLeft(contact.Digits(strings.Replace(phone, "(0)", "", 1)), "0")
}
