// Package fold reduces text to the letters that someone would type to look for it.
package fold

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Text lowers the case, removes accents and invisible marks, and spells out
// the letters that have no accent to remove: Işık, Søren and Strauß become
// isik, soren and strauss. Digits of every script become ASCII.
func Text(text string) string {
	same := 0
	for same < len(text) && text[same] < utf8.RuneSelf && (text[same] < 'A' || text[same] > 'Z') {
		same++
	}
	if same == len(text) {
		return text
	}
	folded := append(make([]byte, 0, len(text)), text[:same]...)
	for at := same; at < len(text); at++ {
		switch c := text[at]; {
		case 'A' <= c && c <= 'Z':
			folded = append(folded, c-'A'+'a')
		case c < utf8.RuneSelf:
			folded = append(folded, c)
		default:
			start := at
			for at+1 < len(text) && text[at+1] >= utf8.RuneSelf {
				at++
			}
			folded = appendFolded(folded, text[start:at+1])
		}
	}
	return string(folded)
}

// alphabets has what each rune of the Latin, Greek, Cyrillic, Hebrew and Arabic
// alphabets becomes. Among these, that does not depend on the runes around it.
var alphabets = sync.OnceValue(func() *[0x800]string {
	var table [0x800]string
	for r := range table {
		table[r] = decompose(string(rune(r)))
	}
	return &table
})

func appendFolded(folded []byte, text string) []byte {
	table, before := alphabets(), len(folded)
	for _, r := range text {
		if int(r) >= len(table) {
			return append(folded[:before], decompose(text)...)
		}
		folded = append(folded, table[r]...)
	}
	return folded
}

// decompose is the rule of [Text], which only spares most runes the work.
func decompose(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	for _, r := range norm.NFKD.String(text) {
		if r > unicode.MaxASCII && unicode.In(r, unicode.Mn, unicode.Cf) {
			continue
		}
		r = Digit(unicode.ToLower(r))
		if plain, ok := spelling(r); ok {
			folded.WriteString(plain)
		} else {
			folded.WriteRune(r)
		}
	}
	return folded.String()
}

// Words returns the runs of letters and digits in text, folded.
func Words(text string) []string {
	return strings.FieldsFunc(Text(text), func(r rune) bool { return !InWord(r) })
}

// InWord reports whether r is part of one of the [Words].
func InWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r > unicode.MaxASCII && unicode.Is(unicode.Mc, r)
}

// Digit returns the ASCII form of a decimal digit of any script, and any other rune as it is.
func Digit(r rune) rune {
	if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
		return r
	}
	// Unicode lays every script's digits out as a run from zero to nine.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

func spelling(r rune) (string, bool) {
	switch r {
	case 'ı':
		return "i", true
	case 'ø':
		return "o", true
	case 'ł':
		return "l", true
	case 'đ', 'ð':
		return "d", true
	case 'ħ':
		return "h", true
	case 'ə':
		return "e", true
	case 'ß':
		return "ss", true
	case 'æ':
		return "ae", true
	case 'œ':
		return "oe", true
	case 'þ':
		return "th", true
	case 'ς':
		return "σ", true
	case 'ـ': // Arabic tatweel only stretches a word.
		return "", true
	}
	return "", false
}
