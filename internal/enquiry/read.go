package enquiry

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/fold"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/plain"
)

// reading turns a submission's fields into an enquiry, and never refuses or
// guesses: a value that it cannot place is kept as typed among the answers.
type reading struct {
	form    hotel.Form
	printer i18n.Printer
	// standard holds the cleaned values of each standard field.
	standard map[string][]string
	answers  []Answer
}

// read returns the guest's part of an enquiry.
func read(s *Submission, h hotel.Hotel, form hotel.Form) Enquiry {
	e := Enquiry{Language: s.Language(h)}
	r := reading{form: form, printer: i18n.For(e.Language), standard: make(map[string][]string, len(s.Fields))}
	r.sort(s, h.FieldMap)

	e.Name = first(&r, "name", func(text string) (string, bool) { return plain.Line(text), true })
	e.Email = first(&r, "email", func(text string) (string, bool) {
		address, _ := contact.Email(text)
		return cmp.Or(address, plain.Line(text)), true // check refuses what is not an address
	})
	e.Message = first(&r, "message", func(text string) (string, bool) { return text, true })
	e.Phone = first(&r, "phone", readPhone)
	e.Arrival = first(&r, "arrival", ReadDate)
	e.Departure = first(&r, "departure", ReadDate)
	e.Adults = first(&r, "adults", readCount)
	e.Rooms = first(&r, "rooms", readCount)
	e.ChildrenAges = r.ages()
	first(&r, "language", func(text string) (struct{}, bool) {
		return struct{}{}, i18n.Choose(i18n.Languages(), strings.TrimSpace(text)) != ""
	})
	r.keep("flexible_dates", r.standard["flexible_dates"]...)
	e.Answers = r.answers
	return e
}

// Language is the guest's: the language field, then Accept-Language, then the hotel's.
func (s *Submission) Language(h hotel.Hotel) string {
	return cmp.Or(i18n.Choose(i18n.Languages(), s.Control("language"), s.AcceptLanguage, h.Language), i18n.English)
}

// sort parts the standard fields from the answers. A field under our own name comes before its aliases.
func (r *reading) sort(s *Submission, fieldMap map[string]string) {
	for _, field := range s.Fields {
		name := plain.Line(field.Name)
		var values []string
		for _, value := range field.Values {
			if value = plain.Text(value); !isBlank(value) {
				values = append(values, value)
			}
		}

		bare := strings.TrimSuffix(strings.ToLower(name), "[]")
		switch ours := standardName(name, fieldMap); {
		case isPlumbing(bare):
		case ours == "":
			r.keep(strings.TrimSuffix(name, "[]"), values...)
		case ours == bare:
			r.standard[ours] = append(values, r.standard[ours]...)
		default:
			r.standard[ours] = append(r.standard[ours], values...)
		}
	}
}

// Typed returns all that was sent, with standard fields under our names, to fill the form in again.
func (s *Submission) Typed(h hotel.Hotel) url.Values {
	typed := url.Values{}
	for _, field := range s.Fields {
		name := plain.Line(field.Name)
		if ours := standardName(name, h.FieldMap); ours != "" {
			name = ours
		}
		for _, value := range field.Values {
			typed.Add(name, plain.Text(value))
		}
	}
	for _, file := range s.Files {
		typed.Add("_files", plain.Line(file)) // so that the next Send still says that it was left out
	}
	return typed
}

// standardName returns our name for a field, or "" for an answer. Besides the
// hotel's own map, it knows the habits of forms made for other services and for WordPress.
func standardName(theirs string, fieldMap map[string]string) string {
	theirs = strings.ToLower(theirs)
	name := strings.TrimSuffix(theirs, "[]")
	if mapped := cmp.Or(fieldMap[theirs], fieldMap[name]); mapped != "" {
		return mapped
	}
	switch name {
	case "_replyto":
		return "email"
	case "your-name", "your-email", "your-message":
		return strings.TrimPrefix(name, "your-")
	}
	if slices.Contains(hotel.StandardFields(), name) {
		return name
	}
	return ""
}

// isPlumbing reports whether a field is for machines: ours, or a web framework's tokens.
func isPlumbing(name string) bool {
	switch name {
	case "submission_key", "_age_ms", "_attempt", "_page", "_form", "_gotcha", "_next", "_files", "_token", "_csrf":
		return true
	}
	return strings.HasPrefix(name, "_wp")
}

// first reads a standard field from its first value. Any other value that it has is kept.
func first[T any](r *reading, name string, parse func(string) (T, bool)) (parsed T) {
	values := r.standard[name]
	if len(values) == 0 {
		return parsed
	}
	if value, ok := parse(values[0]); ok {
		used := strings.TrimSpace(values[0])
		parsed, values = value, slices.DeleteFunc(values, func(v string) bool { return strings.TrimSpace(v) == used })
	}
	r.keep(name, values...)
	return parsed
}

func (r *reading) keep(name string, values ...string) {
	if len(values) == 0 {
		return
	}
	answer := Answer{Name: name, Label: name, Values: values}
	if i := slices.IndexFunc(r.form.Questions, func(q hotel.Question) bool { return strings.EqualFold(q.Name, name) }); i >= 0 {
		question := r.form.Questions[i]
		answer.Name, answer.Label = question.Name, question.Label.In(r.printer.Language())
	} else if slices.Contains(hotel.StandardFields(), name) {
		answer.Label = r.printer.T("form." + name)
	} else if strings.EqualFold(name, "_subject") {
		answer.Label = r.printer.T("intake.subject")
	}

	if i := slices.IndexFunc(r.answers, func(a Answer) bool { return a.Name == answer.Name }); i >= 0 {
		r.answers[i].Values = append(r.answers[i].Values, values...)
	} else {
		r.answers = append(r.answers, answer)
	}
}

// ages reads all the children's ages, or none: half a list would misstate the party.
func (r *reading) ages() []int {
	const oldest, mostChildren = 18, 99
	values := r.standard["children_ages"]
	parts := strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool {
		return r == ',' || r == ';' || r == '،' || unicode.IsSpace(r)
	})
	var ages []int
	for _, part := range parts {
		age, ok := readNumber(part, oldest)
		if !ok || len(parts) > mostChildren {
			r.keep("children_ages", values...)
			return nil
		}
		ages = append(ages, age)
	}
	return ages
}

func readPhone(text string) (string, bool) {
	const fewestDigits, longest = 3, 100
	phone := contact.Phone(plain.Line(text))
	return phone, len(contact.Digits(phone)) >= fewestDigits && len(phone) <= longest
}

func readCount(text string) (*int, bool) {
	const most = 999
	n, ok := readNumber(text, most)
	return &n, ok
}

func readNumber(text string, most uint64) (int, bool) {
	n, err := strconv.ParseUint(strings.TrimSpace(fold.Text(text)), 10, 16)
	return int(n), err == nil && n <= most
}

// stayIsBackwards reports the one thing about dates that is an error.
func stayIsBackwards(arrival, departure civil.Date) bool {
	return !departure.IsZero() && departure.Before(arrival)
}
