package enquiry

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/fold"
	"github.com/hotelierkit/enquiries/internal/i18n"
)

var (
	// A time says nothing against the date when it is local, or midnight. At any other
	// time with a zone, the guest's own day may be the one before or after.
	harmlessTime = regexp.MustCompile(`[t ](\d\d:\d\d(:\d\d(\.\d+)?)?|00:00(:00(\.0+)?)?(z|[+-]\d\d:?\d\d))$`)
	compactDate  = regexp.MustCompile(`^(20\d\d)(\d\d)(\d\d)$`)
	dateToken    = regexp.MustCompile(`\d+|\pL+|[^\s.,/-]`)
)

// ReadDate reads a date that has one possible meaning, in digits or with the
// month named in any of our languages. 24.09.2027 has one; 03/04/2027 has two,
// and so has every date with a two-digit year.
func ReadDate(typed string) (civil.Date, bool) {
	const longest = 80
	if date, ok := civil.ParseISO(typed); ok || len(typed) > longest {
		return date, ok
	}
	text := harmlessTime.ReplaceAllString(strings.TrimSpace(fold.Text(typed)), "")
	text = compactDate.ReplaceAllString(text, "$1-$2-$3")

	var numbers, words []string
	for _, token := range dateToken.FindAllString(text, -1) {
		if token[0] >= '0' && token[0] <= '9' {
			numbers = append(numbers, token)
		} else if !isFiller(token) {
			words = append(words, token)
		}
	}
	meanings := slices.Compact(meaningsOf(numbers, words))
	if len(meanings) != 1 {
		return civil.Date{}, false
	}
	return meanings[0], true
}

// meaningsOf tries every way to read the tokens. A word that is not the month must be the right weekday.
func meaningsOf(numbers, words []string) (meanings []civil.Date) {
	try := func(year, month, day string, rest []string) {
		date, ok := civil.ParseISO(fmt.Sprintf("%s-%02s-%02s", year, month, day))
		wrong := func(word string) bool {
			return !slices.Contains(named(word, i18n.Printer.WeekdayNames), int(date.In(time.UTC).Weekday()))
		}
		if ok && !slices.ContainsFunc(rest, wrong) {
			meanings = append(meanings, date)
		}
	}
	switch len(numbers) {
	case 3:
		try(numbers[0], numbers[1], numbers[2], words)
		try(numbers[2], numbers[1], numbers[0], words)
		try(numbers[2], numbers[0], numbers[1], words)
	case 2:
		for i, word := range words {
			rest := slices.Delete(slices.Clone(words), i, i+1)
			for _, index := range named(word, i18n.Printer.MonthNames) {
				if month := strconv.Itoa(index + 1); len(word) >= 3 {
					try(numbers[1], month, numbers[0], rest)
					try(numbers[0], month, numbers[1], rest)
				}
			}
		}
	}
	return meanings
}

// named returns the positions of the names, in any language, that word is the beginning of.
func named(word string, names func(i18n.Printer) []string) (positions []int) {
	for _, lang := range i18n.Languages() {
		for i, name := range names(i18n.For(lang)) {
			if len(word) >= 2 && strings.HasPrefix(fold.Text(name), word) {
				positions = append(positions, i)
			}
		}
	}
	return positions
}

func isFiller(word string) bool {
	return slices.Contains([]string{"st", "nd", "rd", "th", "of", "the", "er", "le", "de", "del", "den", "г", "года", "،"}, word)
}
