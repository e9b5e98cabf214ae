package enquiry

import (
	"strings"
	"unicode"
)

// Clean makes any bytes storable text: broken UTF-8 becomes U+FFFD, line breaks
// become LF, and control characters other than those and tabs go. PostgreSQL
// would refuse a NUL, and with it everything else in the same batch.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\v' || r == '\f' || r == '\u0085':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, withLF(strings.ToValidUTF8(text, "\uFFFD")))
}

// cleanLine is [Clean] for text that belongs on one line.
func cleanLine(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(Clean(text), "\n", " "))
}

// isBlank reports whether text shows nothing.
func isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// clip shortens what is only recorded, such as a page's address, and so is never refused.
func clip(text string, longestInBytes int) string {
	text = cleanLine(text)
	return strings.ToValidUTF8(text[:min(len(text), longestInBytes)], "")
}
