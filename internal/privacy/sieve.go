package privacy

import (
	"strings"
	"unicode/utf8"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fold"
)

// sieve lets through all that an identity matches. It is quick because it reads an address
// or splits a text into names only after a cheap sign that this may be worth it.
type sieve struct {
	who *identity
	// localEnds has the [localEnd] of each address.
	localEnds map[string]bool
	// words has the longest word of each name, without any e but a first, since one may stand for an umlaut.
	words map[string]bool
	// initials marks their first bytes.
	initials [256]bool
}

func newSieve(who *identity) *sieve {
	s := &sieve{who: who, localEnds: map[string]bool{}, words: map[string]bool{}}
	for key := range who.emails {
		s.localEnds[localEnd(key)] = true
	}
	for _, names := range who.names {
		for _, name := range names {
			longest := ""
			for _, word := range name {
				if len(word) >= len(longest) {
					longest = word
				}
			}
			s.words[string(withoutE(nil, longest))], s.initials[longest[0]] = true, true
		}
	}
	return s
}

// recognises is true where [identity.recognise] has a reason.
func (s *sieve) recognises(e *enquiry.Enquiry) bool {
	return s.who.reference != "" && s.who.reference == e.Reference() || s.hasEmail(e.Email) ||
		len(s.who.phones) > 0 && s.who.hasPhone(e.Phone) ||
		len(s.words) > 0 && s.hasWord(fold.Text(e.Name)) && s.who.hasPartOfName(e.Name)
}

// isIn is true of a message that [identity.wroteOrWasWrittenTo] or [identity.isMentionedInThread] would find.
func (s *sieve) isIn(m *conversation.Message) bool {
	return s.hasEmail(m.Address) || s.hasEmail(m.AuthorEmail) || s.isMentionedIn(messageText(*m))
}

func (s *sieve) isMentionedIn(text string) bool {
	folded := fold.Text(text)
	// Splitting a text into names folds it once more.
	return s.who.emailIsIn(folded) || s.who.phoneIsIn(text) || len(s.words) > 0 && s.hasWord(fold.Text(folded)) && s.who.nameIsIn(folded)
}

func (s *sieve) hasEmail(email string) bool {
	if len(s.localEnds) == 0 {
		return false
	}
	isASCII := utf8.RuneCountInString(email) == len(email)
	return (!isASCII || s.localEnds[localEnd(email)]) && s.who.hasEmail(email)
}

// localEnd returns the letters and digits before the last @, which an ASCII address shares with its key.
func localEnd(email string) string {
	if at := strings.LastIndexByte(email, '@'); at >= 0 {
		email = email[:at]
	}
	email = strings.ToLower(email)
	return email[len(strings.TrimRightFunc(email, func(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' })):]
}

func (s *sieve) hasWord(folded string) bool {
	var buffer [64]byte
	start := -1
	isKnown := func(end int) bool {
		return start >= 0 && s.initials[folded[start]] && s.words[string(withoutE(buffer[:0], folded[start:end]))]
	}
	for at, r := range folded {
		switch inWord := 'a' <= r && r <= 'z' || fold.InWord(r); {
		case inWord && start < 0:
			start = at
		case inWord:
		case isKnown(at):
			return true
		default:
			start = -1
		}
	}
	return isKnown(len(folded))
}

func withoutE(into []byte, word string) []byte {
	for i := range len(word) {
		if i == 0 || word[i] != 'e' {
			into = append(into, word[i])
		}
	}
	return into
}
