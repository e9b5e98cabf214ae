// Package fold reduces text to the letters that someone would type to look for it.
package fold

import (
	"encoding/binary"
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
	folded := make([]byte, 0, len(text))
	for text != "" {
		switch c := text[0]; {
		case len(text) >= 8 && eight(text)&topBits == 0:
			folded, text = binary.LittleEndian.AppendUint64(folded, lower(eight(text))), text[8:]
		case c < utf8.RuneSelf:
			folded, text = append(folded, byte(lower(uint64(c)))), text[1:]
		default:
			end := 1
			for end < len(text) && text[end] >= utf8.RuneSelf {
				end++
			}
			folded, text = appendFolded(folded, text[:end]), text[end:]
		}
	}
	return string(folded)
}

// Finding a guest reads all of a hotel's text, so ASCII is taken eight bytes at a time.
const eachByte, topBits = 0x0101010101010101, 0x80 * 0x0101010101010101

func eight(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }

// lower adds to each ASCII byte so that its top bit says whether it has reached A, and whether it is past Z.
func lower(ascii uint64) uint64 {
	capitals := (ascii + (0x80-'A')*eachByte) &^ (ascii + (0x7f-'Z')*eachByte) & topBits
	return ascii | capitals>>2
}

// IsASCII reports whether all of text is.
func IsASCII(text string) bool {
	var bits uint64
	for ; len(text) >= 8; text = text[8:] {
		bits |= eight(text)
	}
	for i := range len(text) {
		bits |= uint64(text[i])
	}
	return bits&topBits == 0
}

// Digits returns only the decimal digits of text, in ASCII whatever their script.
func Digits(text string) string {
	digits := make([]byte, 0, 64)
	for text != "" {
		// Of ASCII's printed signs, only 0 to 9 and the six after them have the bit 0x10 without 0x40.
		if len(text) >= 8 && eight(text)&topBits == 0 && eight(text)&^(eight(text)>>2)&(0x10*eachByte) == 0 {
			text = text[8:]
			continue
		}
		at := 0
		for at < min(8, len(text)) {
			r, size := rune(text[at]), 1
			if r >= utf8.RuneSelf {
				r, size = utf8.DecodeRuneInString(text[at:])
				r = Digit(r)
			}
			if at += size; '0' <= r && r <= '9' {
				digits = append(digits, byte(r))
			}
		}
		text = text[at:]
	}
	return string(digits)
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
