package privacy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fold"
)

// fewestDigits is the length of the shortest number that can tell one person from another.
const fewestDigits = 6

// identity is what is known of a guest, in forms that do not depend on how it was spelled.
type identity struct {
	references []string
	emails     []string
	phones     []string
	names      [][]string
}

// identityOf reads what an owner typed. Text that could be two things, such as
// eight digits or an eight-letter name, is looked for as both.
func identityOf(typed string) (who identity) {
	if reference, ok := enquiry.ParseReference(typed); ok {
		who.references = []string{reference}
	}
	if address, ok := contact.Email(typed); ok {
		who.learn("", address, "")
	} else if len(significant(typed)) >= fewestDigits {
		who.learn("", "", typed)
	} else {
		who.learn(typed, "", "")
	}
	return who
}

func (who *identity) isEmpty() bool {
	return len(who.references)+len(who.emails)+len(who.phones)+len(who.names) == 0
}

func (who *identity) learn(name, email, phone string) {
	if words := nameWords(name); len(words) > 0 && !who.hasName(name) {
		who.names = append(who.names, words)
	}
	if email != "" && !who.hasEmail(email) {
		who.emails = append(who.emails, email)
	}
	if len(significant(phone)) >= fewestDigits && !slices.Contains(who.phones, phone) {
		who.phones = append(who.phones, phone)
	}
}

func (who *identity) hasEmail(email string) bool {
	return email != "" && slices.ContainsFunc(who.emails, func(known string) bool { return sameEmail(known, email) })
}

func (who *identity) hasPhone(phone string) bool {
	return slices.ContainsFunc(who.phones, func(known string) bool { return samePhone(known, phone) })
}

// hasName takes the words in any order.
func (who *identity) hasName(name string) bool {
	words := nameWords(name)
	return slices.ContainsFunc(who.names, func(known []string) bool { return within(known, words) && within(words, known) })
}

// hasPartOfName finds "Dr Ada Byrne" by "Byrne".
func (who *identity) hasPartOfName(name string) bool {
	words := nameWords(name)
	return slices.ContainsFunc(who.names, func(known []string) bool { return within(known, words) })
}

// isMentionedIn looks through free text. It passes over a name of one word, which may be any word.
func (who *identity) isMentionedIn(text string) bool {
	const subscriberDigits = 7
	folded, digits := fold.Text(text), contact.Digits(text)
	for _, email := range who.emails {
		if strings.Contains(folded, fold.Text(email)) {
			return true
		}
	}
	for _, phone := range who.phones {
		if number := significant(phone); strings.Contains(digits, number[max(0, len(number)-subscriberDigits):]) {
			return true
		}
	}
	words := nameWords(folded)
	return slices.ContainsFunc(who.names, func(name []string) bool {
		for i := 0; len(name) > 1 && i+len(name) <= len(words); i++ {
			if within(name, words[i:i+len(name)]) {
				return true
			}
		}
		return false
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

func sameEmail(a, b string) bool {
	plainA, _ := contact.Mailbox(a)
	plainB, _ := contact.Mailbox(b)
	return strings.EqualFold(cmp.Or(plainA, a), cmp.Or(plainB, b))
}

// samePhone compares numbers from their ends, because a foreign guest's may be
// written with its country code, or with the trunk prefix of a country that we do not know.
func samePhone(a, b string) bool {
	const nationalDigits = 10
	x, y := significant(a), significant(b)
	shared := min(len(x), len(y), nationalDigits)
	if shared < fewestDigits || x[len(x)-fewestDigits:] != y[len(y)-fewestDigits:] {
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
