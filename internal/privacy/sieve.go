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
	// starts marks the two bytes that one of them can start with in a text.
	starts [256][256]bool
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
			word := withoutE(nil, longest)
			s.words[string(word)] = true
			for next := range s.starts[word[0]] {
				if len(word) == 1 || next == 'e' || next == int(word[1]) {
					s.starts[word[0]][next] = true
				}
			}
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
	return s.who.emailIsIn(folded) || s.who.phoneIsIn(text) || len(s.words) > 0 && s.hasWordIn(folded) && s.who.nameIsIn(folded)
}

func (s *sieve) hasEmail(email string) bool {
	if len(s.localEnds) == 0 {
		return false
	}
	return (!fold.IsASCII(email) || s.localEnds[localEnd(email)]) && s.who.hasEmail(email)
}

// localEnd returns the letters and digits before the last @, which an ASCII address shares with its key.
func localEnd(email string) string {
	if at := strings.LastIndexByte(email, '@'); at >= 0 {
		email = email[:at]
	}
	email = strings.ToLower(email)
	return email[len(strings.TrimRightFunc(email, func(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' })):]
}

// hasWordIn folds once more, as splitting a text into names does. That changes nothing in ASCII.
func (s *sieve) hasWordIn(folded string) bool {
	if !fold.IsASCII(folded) {
		folded = fold.Text(folded)
	}
	return s.hasWord(folded)
}

// hasWord looks at a whole word only where its start fits.
func (s *sieve) hasWord(folded string) bool {
	var buffer [64]byte
	for at := range len(folded) {
		if at+1 < len(folded) && !s.starts[folded[at]][folded[at+1]] {
			continue
		}
		if before, _ := utf8.DecodeLastRuneInString(folded[:at]); fold.InWord(before) {
			continue
		}
		word := folded[at:]
		if end := strings.IndexFunc(word, func(r rune) bool { return !fold.InWord(r) }); end >= 0 {
			word = word[:end]
		}
		if s.words[string(withoutE(buffer[:0], word))] {
			return true
		}
	}
	return false
}

func withoutE(into []byte, word string) []byte {
	for i := range len(word) {
		if i == 0 || word[i] != 'e' {
			into = append(into, word[i])
		}
	}
	return into
}
