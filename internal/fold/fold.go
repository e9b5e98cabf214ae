// Package fold reduces text to the letters that someone would type to look for it.
package fold

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Text lowers the case, removes accents and invisible marks, and spells out
// the letters that have no accent to remove: Işık, Søren and Strauß become
// isik, soren and strauss. Digits of every script become ASCII.
func Text(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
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
	return strings.FieldsFunc(Text(text), func(r rune) bool {
		if r <= unicode.MaxASCII {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mc)
	})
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

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] > unicode.MaxASCII {
			return false
		}
	}
	return true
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
