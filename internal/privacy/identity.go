package privacy

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/duplicate"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fold"
)

const (
	// minDigits is the length of the shortest number that can tell one person from another.
	minDigits = 6
	// subscriberDigits is how much of a number's end counts as a mention of it.
	subscriberDigits = 7
)

// identity is what is known of a guest, in forms that do not depend on how it was
// spelled. It is indexed, because an agent's address can stand for hundreds of names.
type identity struct {
	reference string
	// emails maps an address's key to its folded spelling.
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
	switch address, isEmail := contact.Email(typed); {
	case isEmail:
		who.learn("", address, "")
	case ending(typed) == "":
		who.learn(typed, "", "")
	case strings.ContainsFunc(typed, unicode.IsLetter):
		who.learn(typed, "", typed)
	default:
		who.learn("", "", typed)
	}
	return who
}

func (who *identity) isEmpty() bool {
	return who.reference == "" && len(who.emails)+len(who.phones)+len(who.names) == 0
}

func (who *identity) learn(name, email, phone string) {
	if words := duplicate.NameWords(name); len(words) > 0 && !who.hasName(name) {
		who.names[words[0]] = append(who.names[words[0]], words)
	}
	if email != "" {
		who.emails[duplicate.EmailKey(email)] = fold.Text(email)
	}
	if end := ending(phone); end != "" && !slices.Contains(who.phones[end], phone) {
		who.phones[end] = append(who.phones[end], phone)
	}
}

func (who *identity) hasEmail(email string) bool {
	_, known := who.emails[duplicate.EmailKey(email)]
	return known
}

func (who *identity) hasPhone(phone string) bool {
	return slices.ContainsFunc(who.phones[ending(phone)], func(known string) bool { return samePhone(known, phone) })
}

// hasName takes the words in any order.
func (who *identity) hasName(name string) bool {
	words := duplicate.NameWords(name)
	return who.anyName(words, func(_ int, known []string) bool { return within(known, words) && within(words, known) })
}

// hasPartOfName finds "Dr Ada Byrne" by "Byrne".
func (who *identity) hasPartOfName(name string) bool {
	words := duplicate.NameWords(name)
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
	folded := fold.Text(text)
	return who.emailIsIn(folded) || who.phoneIsIn(text) || who.nameIsIn(folded)
}

func (who *identity) emailIsIn(folded string) bool {
	for _, email := range who.emails {
		if strings.Contains(folded, email) {
			return true
		}
	}
	return false
}

func (who *identity) phoneIsIn(text string) bool {
	if len(who.phones) == 0 {
		return false
	}
	digits := contact.Digits(text)
	for end := minDigits; end <= len(digits); end++ {
		for _, phone := range who.phones[digits[end-minDigits:end]] {
			if number := significant(phone); strings.HasSuffix(digits[:end], number[max(0, len(number)-subscriberDigits):]) {
				return true
			}
		}
	}
	return false
}

func (who *identity) nameIsIn(folded string) bool {
	words := duplicate.NameWords(folded)
	return who.anyName(words, func(at int, known []string) bool {
		reach := len(known) - 1
		return reach > 0 && within(known, words[max(0, at-reach):min(len(words), at+reach+1)])
	})
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(word string) bool { return !slices.Contains(all, word) })
}

// ending returns the digits that every spelling of a number shares, or nothing when it is too short to be one.
func ending(phone string) string {
	if number := significant(phone); len(number) >= minDigits {
		return number[len(number)-minDigits:]
	}
	return ""
}

// samePhone is the rule for duplicates. Since erasure cannot be undone, it
// also tells apart two numbers that name different countries or networks.
func samePhone(a, b string) bool {
	if key := duplicate.PhoneKey(a); key == "" || key != duplicate.PhoneKey(b) {
		return false
	}
	fullA, knownA := contact.International(a, "")
	fullB, knownB := contact.International(b, "")
	return !knownA || !knownB || fullA == fullB
}

// significant returns a number's digits without the zeros that only say how to dial it.
func significant(phone string) string {
	return strings.TrimLeft(contact.Digits(strings.Replace(phone, "(0)", "", 1)), "0")
}
