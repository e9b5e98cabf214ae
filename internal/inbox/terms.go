package inbox

import (
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fold"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// The index holds folded words, and a search matches their beginnings. Terms are of four kinds:
//
//	ada, 7k2m     a word of the name, address or reference, which support searches across hotels
//	#6641234567   each ending of the phone's digits, so that any run of them is a beginning
//	@3f9a61c0     the hotel's mark
//	~3f9a61c0sea  a word of the message or answers after the hotel's mark, so that
//	              a common word costs a hotel only its own enquiries
const (
	longestWord  = 40
	mostTerms    = 5000 // keeps a row within the 1 MB of a tsvector
	mostSought   = 12
	fewestDigits = 4
)

var (
	likePhone = regexp.MustCompile(`^[\d\s+()./\p{Pd}]+$`)
	umlauts   = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue")
)

func markOf(hotel tenant.HotelID) string { return hex.EncodeToString(hotel.UUID[12:]) }

// termsOf returns the terms of an enquiry, parted by spaces.
func termsOf(e enquiry.Enquiry) string {
	mark := markOf(e.HotelID)
	terms := append([]string{"@" + mark}, words(e.Name, umlauts.Replace(strings.ToLower(e.Name)), e.Email, e.Reference())...)
	for digits := contact.Digits(e.Phone); len(digits) >= fewestDigits; digits = digits[1:] {
		terms = append(terms, "#"+digits)
	}
	said := []string{e.Message}
	for _, answer := range e.Answers {
		said = append(said, answer.Values...)
	}
	for _, word := range words(said...) {
		terms = append(terms, "~"+mark+word)
	}
	return strings.Join(terms[:min(len(terms), mostTerms)], " ")
}

// words returns the distinct folded words of the texts, in order. They hold only letters and digits.
func words(texts ...string) (distinct []string) {
	seen := map[string]bool{}
	for _, word := range fold.Words(strings.Join(texts, " ")) {
		if len(word) > longestWord {
			letters := []rune(word)
			word = string(letters[:min(len(letters), longestWord)])
		}
		if !seen[word] {
			seen[word] = true
			distinct = append(distinct, word)
		}
	}
	return distinct
}

// queryFor makes a tsquery of what was typed: all its words, or else the phone
// number or reference that it could be. With no hotel it leaves messages out.
// Text with nothing to look for matches nothing.
func queryFor(typed string, hotel tenant.HotelID) string {
	sought := words(typed)
	if len(sought) == 0 {
		return "'-'"
	}
	var all []string
	for _, word := range sought[:min(len(sought), mostSought)] {
		if hotel.IsZero() {
			all = append(all, "'"+word+"':*")
		} else {
			all = append(all, "('"+word+"':* | '~"+markOf(hotel)+word+"':*)")
		}
	}
	readings := slices.Concat([]string{strings.Join(all, " & ")}, phoneReadings(typed))
	if reference, ok := enquiry.ParseReference(typed); ok {
		readings = append(readings, "'"+strings.Join(fold.Words(reference), "' & '")+"'")
	}

	query := strings.Join(readings, " | ")
	if hotel.IsZero() {
		return query
	}
	return "'@" + markOf(hotel) + "' & (" + query + ")"
}

// phoneReadings finds a number whether or not either side has a country code or a leading zero.
func phoneReadings(typed string) (readings []string) {
	const longestCode, shortestNational = 3, 7
	digits := contact.Digits(typed)
	if len(digits) < fewestDigits || len(digits) > longestWord || !likePhone.MatchString(fold.Text(typed)) {
		return nil
	}
	readings = append(readings, "'#"+digits+"':*")
	if significant := strings.TrimLeft(digits, "0"); len(significant) >= fewestDigits {
		readings = append(readings, "'#"+significant+"':*")
		for code := 1; code <= longestCode && len(significant)-code >= shortestNational; code++ {
			readings = append(readings, "'#"+significant[code:]+"'")
		}
	}
	return readings
}
