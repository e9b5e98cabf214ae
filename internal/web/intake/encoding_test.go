package intake_test

import (
	"bytes"
	"encoding/json"
	"mime/multipart"
	"net/url"
	"strings"

	"github.com/hotelierkit/enquiries/internal/testkit"
)

// form is fields in order, as name and value by turns.
type form []string

func valid(more ...string) form {
	return append(form{"name", "Ada Byrne", "email", "ada@guest.example", "message", "A room\nwith a view?"}, more...)
}

var encodings = []string{"application/json", "text/plain;charset=UTF-8", "application/x-www-form-urlencoded", "multipart/form-data"}

// encode writes the form as a browser would, which in forms means CRLF.
func (f form) encode(encoding string) (contentType string, body []byte) {
	var out bytes.Buffer
	parts, values, pairs := multipart.NewWriter(&out), url.Values{}, []string{}
	for i := 0; i < len(f); i += 2 {
		name, crlf := f[i], strings.ReplaceAll(f[i+1], "\n", "\r\n")
		values.Add(name, f[i+1])
		pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(crlf))
		_ = parts.WriteField(name, crlf)
	}
	switch encoding {
	case "multipart/form-data":
		_ = parts.Close()
		return parts.FormDataContentType(), out.Bytes()
	case "application/x-www-form-urlencoded":
		return encoding, []byte(strings.Join(pairs, "&"))
	default:
		body, _ = json.Marshal(values)
		return encoding, body
	}
}

func (f form) send(kit *testkit.Kit, slug, encoding string, headers ...string) testkit.Answer {
	contentType, body := f.encode(encoding)
	return kit.Post(slug, contentType, body, headers...)
}

// post sends the form as a browser does with JavaScript off.
func (f form) post(kit *testkit.Kit, slug string, headers ...string) testkit.Answer {
	return f.send(kit, slug, "application/x-www-form-urlencoded", append(headers, "Accept", "text/html,*/*;q=0.8")...)
}
