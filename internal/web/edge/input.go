package edge

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/fault"
)

const (
	maxPageBody = 1 << 20
	// Staff upload spreadsheets. The import has its own, lower limit with a better message.
	maxStaffBody = 32 << 20
)

// readInput bounds the body and parses a URL-encoded one, so that a form that
// was cut short is refused and never taken for an empty one. No value of the
// path, query or form is left with bytes that PostgreSQL would refuse.
func readInput(c *gin.Context, access Access) error {
	limit := int64(maxPageBody)
	if access == AccessStaff {
		limit = maxStaffBody
	}
	request := c.Request
	request.Body = http.MaxBytesReader(c.Writer, request.Body, limit)
	request.URL.RawQuery = storableValues(request.URL.Query()).Encode()
	if err := request.ParseForm(); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return fault.New(fault.TooLarge, "fault.too_large")
		}
		return fault.New(fault.Malformed, "account.unreadable")
	}
	request.Form, request.PostForm = storableValues(request.Form), storableValues(request.PostForm)
	for i := range c.Params {
		c.Params[i].Value = storable(c.Params[i].Value)
	}
	return nil
}

func storableValues(values url.Values) url.Values {
	cleaned := make(url.Values, len(values))
	for name, list := range values {
		for _, value := range list {
			cleaned.Add(storable(name), storable(value))
		}
	}
	return cleaned
}

func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}
