// Package plain makes what people type fit to be stored and shown.
package plain

import (
	"strings"
	"unicode"
)

// Text makes any bytes storable: broken UTF-8 becomes U+FFFD, line breaks become
// LF, and control characters other than those and tabs go. PostgreSQL would
// refuse a NUL, and with it everything else in the same statement.
func Text(text string) string {
	if isClean(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r' || r == '\v' || r == '\f' || r == '\u0085':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"))
}

func isClean(text string) bool {
	for _, r := range text {
		if r == unicode.ReplacementChar || r != '\n' && r != '\t' && unicode.IsControl(r) {
			return false
		}
	}
	return true
}

// Line is [Text] on one line: trimmed, with one space for each run of white space.
func Line(text string) string {
	if text = Text(text); !strings.ContainsFunc(text, unicode.IsSpace) {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}

// Shorten returns text in at most maxLength characters, of which the last is "…" if any are left out.
func Shorten(text string, maxLength int) string {
	if len(text) <= maxLength {
		return text
	}
	letters := []rune(text)
	if len(letters) <= maxLength {
		return text
	}
	return string(letters[:maxLength-1]) + "…"
}
