package feed

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/enquiry"
)

// Cursor is a place in a hotel's feed. The zero value is the beginning.
type Cursor struct {
	// Since is the earliest stamp that has not been read.
	Since time.Time
	// Status, when set, leaves out the others. It travels with the place, so that
	// a client need not repeat it for each page.
	Status enquiry.Status
}

// String returns the cursor as opaque text that needs no escaping in an address.
func (c Cursor) String() string {
	return base64.RawURLEncoding.EncodeToString([]byte(c.Since.UTC().Format(time.RFC3339Nano) + " " + string(c.Status)))
}

// ParseCursor reads what [Cursor.String] wrote, and nothing else.
func ParseCursor(text string) (Cursor, bool) {
	// Whatever fails to decode also fails to write the same text again.
	plain, _ := base64.RawURLEncoding.DecodeString(text)
	stamp, status, _ := strings.Cut(string(plain), " ")
	since, _ := time.Parse(time.RFC3339, stamp)

	c := Cursor{Since: since, Status: enquiry.Status(status)}
	if c.String() != text || status != "" && !slices.Contains(enquiry.Statuses(), c.Status) {
		return Cursor{}, false
	}
	return c, true
}
