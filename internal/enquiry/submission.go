package enquiry

import (
	"crypto/sha256"
	"encoding/binary"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/hotelierkit/enquiries/internal/fault"
)

// The limits of one submission.
const (
	MaxFields = 100
	MaxText   = 256 << 10
	// maxValues keeps a list of single letters from taking many times its size in memory.
	maxValues = 10_000
)

// Field is a name with its values, exactly as they were sent.
type Field struct {
	Name   string
	Values []string
}

// Submission is what a request said, whatever its encoding, before any of it is interpreted.
type Submission struct {
	Fields []Field
	// Files names the attachments.
	Files []string

	HeaderKey      string
	Origin         string
	Referer        string
	AcceptLanguage string
	Client         netip.Addr
	// PlainForm marks a browser's own form post.
	PlainForm bool

	size, values int
}

// Add appends a value. An empty one is dropped, though its name counts. Past a
// limit Add fails, so that a decoder stops there.
func (s *Submission) Add(name, value string) error {
	i := slices.IndexFunc(s.Fields, func(f Field) bool { return f.Name == name })
	if i < 0 {
		if i = len(s.Fields); i == MaxFields {
			return fault.New(fault.TooLarge, "intake.too_many_fields", "Max", MaxFields)
		}
		s.Fields = append(s.Fields, Field{Name: name})
		s.size += len(name)
	}
	if value != "" {
		s.Fields[i].Values = append(s.Fields[i].Values, value)
	}
	return s.count(value)
}

// AddFile notes an attachment by its file name. The field's name counts as any other does.
func (s *Submission) AddFile(field, filename string) error {
	s.Files = append(s.Files, filename)
	if err := s.count(filename); err != nil {
		return err
	}
	return s.Add(field, "")
}

func (s *Submission) count(text string) error {
	s.size, s.values = s.size+len(text), s.values+min(len(text), 1)
	if s.size > MaxText || s.values > maxValues {
		return TooMuchText()
	}
	return nil
}

// TooMuchText is the failure for a submission over [MaxText].
func TooMuchText() error { return fault.New(fault.TooLarge, "intake.too_much_text") }

// Control returns the first value of a field such as "_next", in whatever case its name came.
func (s *Submission) Control(name string) string {
	for _, field := range s.Fields {
		if len(field.Values) > 0 && strings.EqualFold(field.Name, name) {
			return strings.TrimSpace(field.Values[0])
		}
	}
	return ""
}

// number returns a control's value as a whole number from 0 to most, and 0 for anything else.
func (s *Submission) number(name string, most float64) int {
	// Scripts that subtract clocks send fractions.
	n, err := strconv.ParseFloat(s.Control(name), 64)
	if err == nil && n >= 0 && n <= most {
		return int(n)
	}
	return 0
}

// Fingerprint tells a retry from other content under the same key. Stored
// fingerprints depend on every step, so none may ever change: it is SHA-256 over
// the fields sorted by name, each as its name, its number of values and the
// values, where text is preceded by its length and numbers are 64-bit big-endian.
func (s *Submission) Fingerprint() []byte {
	fields := make([]Field, 0, len(s.Fields))
	for _, field := range s.Fields {
		if len(field.Values) > 0 && isContent(field.Name) {
			fields = append(fields, Field{withLF(field.Name), field.Values})
		}
	}
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })

	stream := make([]byte, 0, s.size+32*len(fields))
	appendText := func(text string) {
		stream = append(binary.BigEndian.AppendUint64(stream, uint64(len(text))), text...)
	}
	for _, field := range fields {
		appendText(field.Name)
		stream = binary.BigEndian.AppendUint64(stream, uint64(len(field.Values)))
		for _, value := range field.Values {
			appendText(withLF(value))
		}
	}
	sum := sha256.Sum256(stream)
	return sum[:]
}

func isContent(name string) bool {
	if strings.HasPrefix(name, "_") {
		return strings.EqualFold(name, "_replyto") || strings.EqualFold(name, "_subject")
	}
	return !strings.EqualFold(name, "submission_key")
}

func withLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
