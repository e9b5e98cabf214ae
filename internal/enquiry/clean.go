package enquiry

import (
	"strings"
	"unicode"

	"github.com/hotelierkit/enquiries/internal/plain"
)

// isBlank reports whether text shows nothing.
func isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// clip shortens what is only recorded, such as a page's address, and so is never refused.
func clip(text string, longest int) string { return plain.Shorten(plain.Line(text), longest) }
