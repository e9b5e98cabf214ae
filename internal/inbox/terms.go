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
//	~3f9a61c0sea  a word of the message, answers, campaign, notes, conversation or files' names after the hotel's
//	              mark, so that a common word costs a hotel only its own enquiries
const (
	maxWord = 40
	// maxTermBytes keeps a row within the 1 MB of a tsvector, which adds four bytes to each term.
	maxTermBytes = 600_000
	// maxOwnTerms bounds the words of an enquiry's message and answers, at more than a message of the greatest length has.
	maxOwnTerms = 3000
	// maxHeldTerms is that bound for held spam, and maxEarlyTerms for all together that a search finds undispatched.
	// Dispatch gives the rest to each that is genuine.
	maxHeldTerms  = 300
	maxEarlyTerms = 40_000
	maxSought     = 12
	minDigits     = 4
)

var likePhone = regexp.MustCompile(`^[\d\s+()./\p{Pd}]+$`)

func markOf(hotel tenant.HotelID) string { return hex.EncodeToString(hotel.UUID[12:]) }

// termLimit is the most words of its own that an enquiry gets, as one of a batch.
func termLimit(e enquiry.Enquiry, batchSize int) int {
	limit := maxOwnTerms
	if e.Spam {
		limit = maxHeldTerms
	}
	if e.DispatchedAt == nil {
		return min(limit, maxEarlyTerms/batchSize)
	}
	return limit
}

// termsOf returns the terms of an enquiry, parted by spaces.
func termsOf(e enquiry.Enquiry, later []string, limit int) string {
	mark := markOf(e.HotelID)
	terms := slices.Concat([]string{"@" + mark}, findableBy(e.Name, e.Email), fold.Words(e.Reference()))
	for digits := contact.Digits(e.Phone); len(digits) >= minDigits; digits = digits[1:] {
		terms = append(terms, "#"+digits)
	}
	campaign := e.Campaign()
	said := slices.Concat([]string{e.Via(), campaign.Source()}, campaign.Values(), e.FileNames())
	for _, word := range wordsOf(e, said, later, limit) {
		terms = append(terms, "~"+mark+word)
	}
	all := strings.Join(terms, " ")
	if len(all) > maxTermBytes {
		return all[:strings.LastIndexByte(all[:maxTermBytes], ' ')]
	}
	return all
}

// wordsOf returns the words of an enquiry's details, answers and message, as far as the limit, and then those of its later texts.
func wordsOf(e enquiry.Enquiry, said, later []string, limit int) []string {
	answers, _ := enquiry.Abridge(e.Answers)
	said = append(said, e.Message)
	for _, answer := range answers {
		if !answer.Outdated {
			said = append(append(said, answer.Values...), answer.Posted...)
		}
	}
	// The limit then falls on the longest text, which hides no other.
	slices.SortStableFunc(said, func(a, b string) int { return len(a) - len(b) })
	const maxBytesATerm = 20
	text := strings.Join(said, " ")
	words := findableBy(strings.ToValidUTF8(text[:min(len(text), limit*maxBytesATerm)], ""))
	words = words[:min(len(words), limit)]
	if len(later) > 0 {
		words = append(words, findableBy(later...)...)
	}
	return words
}

// queryFor makes a tsquery of what was typed: all its words, each in any of its spellings, or else
// the phone number or reference that it could be. With no hotel it leaves messages out.
// Text with nothing to look for matches nothing.
func queryFor(typed string, hotel tenant.HotelID) string {
	var all []string
	for token := range strings.FieldsSeq(typed) {
		var ways []string
		for _, spelling := range spellings(token) {
			if sought := soughtIn(spelling); len(sought) > 0 {
				ways = append(ways, allOf(sought, hotel))
			}
		}
		if len(ways) > 0 && len(all) < maxSought {
			all = append(all, "("+strings.Join(ways, " | ")+")")
		}
	}
	if len(all) == 0 {
		return "'-'"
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

func allOf(words []string, hotel tenant.HotelID) string {
	var all []string
	for _, word := range words[:min(len(words), maxSought)] {
		if hotel.IsZero() {
			all = append(all, "'"+word+"':*")
		} else {
			all = append(all, "('"+word+"':* | '~"+markOf(hotel)+word+"':*)")
		}
	}
	return strings.Join(all, " & ")
}

// phoneReadings finds a number whether or not either side has a country code or a leading zero.
func phoneReadings(typed string) (readings []string) {
	const maxCode, minNational = 3, 7
	digits := contact.Digits(typed)
	if len(digits) < minDigits || len(digits) > maxWord || !likePhone.MatchString(fold.Text(typed)) {
		return nil
	}
	readings = append(readings, "'#"+digits+"':*")
	if significant := strings.TrimLeft(digits, "0"); len(significant) >= minDigits {
		readings = append(readings, "'#"+significant+"':*")
		for code := 1; code <= maxCode && len(significant)-code >= minNational; code++ {
			readings = append(readings, "'#"+significant[code:]+"'")
		}
	}
	return readings
}
