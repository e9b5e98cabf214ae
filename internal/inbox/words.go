package inbox

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/hotelierkit/enquiries/internal/fold"
)

// All words here are folded and hold only letters and digits, so they need no escaping in a tsquery.

var (
	umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue")
	// apostrophes evens out what keyboards give for one. Two of these are letters to Unicode.
	apostrophes = strings.NewReplacer("’", "'", "‘", "'", "ʼ", "'", "ʻ", "'", "´", "'", "`", "'")
	joiners     = strings.NewReplacer("'", "", "-", "", "‐", "", "‑", "")
)

// spellings returns text as it is, with its umlauts spelled out, and each with no apostrophes or hyphens.
func spellings(text string) (distinct []string) {
	text = apostrophes.Replace(norm.NFC.String(strings.ToLower(text)))
	spelled := umlauts.Replace(text)
	for _, spelling := range []string{text, spelled, joiners.Replace(text), joiners.Replace(spelled)} {
		if !slices.Contains(distinct, spelling) {
			distinct = append(distinct, spelling)
		}
	}
	return distinct
}

// findableBy returns the distinct words that find the texts: each whole in every
// spelling, its letters and its digits apart, and the pairs of a script that has no spaces.
func findableBy(texts ...string) (distinct []string) {
	const usualWords = 64
	seen := make(map[string]bool, usualWords)
	add := func(words ...string) {
		for _, word := range words {
			if word = shortened(word); !seen[word] {
				seen[word] = true
				distinct = append(distinct, word)
			}
		}
	}
	for token := range strings.FieldsSeq(strings.ToLower(strings.Join(texts, " "))) {
		if word := strings.TrimRight(token, ".,?!"); word != "" && isPlain(word) {
			add(word)
			continue
		}
		for _, spelling := range spellings(token) {
			for _, word := range fold.Words(spelling) {
				add(word)
				add(partsOf(word)...)
			}
		}
	}
	return distinct
}

// partsOf returns what else finds a word that is not plain.
func partsOf(word string) (parts []string) {
	if isPlain(word) {
		return nil
	}
	for _, part := range split(word, isUnspaced) {
		if isUnspaced(part[0]) {
			parts = append(append(parts, pairs(part)...), string(part[len(part)-1:])) // the one character that begins no pair
			continue
		}
		parts = append(parts, string(part))
		for _, run := range split(string(part), unicode.IsDigit) {
			parts = append(parts, string(run))
		}
	}
	return parts
}

// soughtIn returns the words that must all be found for text to match.
func soughtIn(text string) (sought []string) {
	for _, word := range fold.Words(text) {
		for _, part := range split(word, isUnspaced) {
			if isUnspaced(part[0]) && len(part) > 1 {
				sought = append(sought, pairs(part)...)
			} else {
				sought = append(sought, shortened(string(part)))
			}
		}
	}
	return sought
}

// isPlain reports whether a word is of the letters a to z alone, as most are. It then has no parts.
func isPlain(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// isUnspaced reports whether r is of a script that puts no spaces between its words.
func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 &&
		(r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// split cuts a word wherever the test's answer changes.
func split(word string, test func(rune) bool) (parts [][]rune) {
	letters, start := []rune(word), 0
	for i := 1; i <= len(letters); i++ {
		if i == len(letters) || test(letters[i]) != test(letters[start]) {
			parts, start = append(parts, letters[start:i]), i
		}
	}
	return parts
}

func pairs(letters []rune) (all []string) {
	for i := 1; i < len(letters); i++ {
		all = append(all, string(letters[i-1:i+1]))
	}
	return all
}

func shortened(word string) string {
	if len(word) <= maxWord {
		return word
	}
	letters := []rune(word)
	return string(letters[:min(len(letters), maxWord)])
}
