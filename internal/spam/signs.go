package spam

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	link = regexp.MustCompile(`(?i)(?:https?://|\bwww\.|\b(?:bit\.ly|t\.me|tinyurl\.com|cutt\.ly)/)[^\s<>"\]]+`)
	// throwaway is a link that hides where it leads, or is on a domain that costs next to nothing.
	throwaway = regexp.MustCompile(`(?i)\b(?:bit\.ly|t\.me|tinyurl\.com|cutt\.ly|is\.gd|rb\.gy|clck\.ru|telegra\.ph)/|` +
		`(?://|www\.)[\w.-]+\.(?:xyz|top|click|icu|buzz|monster|cfd|sbs|tk|pw)(?:[/\s]|$)`)
)

func countLinks(text string) int {
	if !mayLink(text) {
		return 0
	}
	return len(link.FindAllStringIndex(text, 3))
}

// mayLink spares most messages the regular expressions.
func mayLink(text string) bool {
	return strings.Contains(text, "/") || strings.Contains(strings.ToLower(text), "www.")
}

// oddLinks weighs the oddest way in which a link is given. Forum markup weighs most,
// since only a program that posts to every form it finds would write it here.
func oddLinks(s Sample) int {
	weight := when(countLinks(s.Name) > 0, 50)
	if !mayLink(s.Message) {
		return weight
	}
	lower := strings.ToLower(s.Message)
	return max(weight,
		when(strings.Contains(lower, "[/url]") || strings.Contains(lower, "[/link]"), 60),
		when(throwaway.MatchString(lower), 30),
		when(strings.Contains(lower, "<a href"), 20))
}

// isGibberish finds a field that is one run of letters in random case, as "xKqPzRtLmW".
func isGibberish(text string) bool {
	const leastChanges = 3
	changes, previous := 0, ' '
	for _, r := range strings.TrimSpace(text) {
		if !unicode.IsLetter(r) {
			return false
		}
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			changes++
		}
		previous = r
	}
	return changes >= leastChanges
}
