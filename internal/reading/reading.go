// Package reading works out what the fields of a form say: who the guest is, when she wants to come,
// and with whom. It never refuses and never guesses. What it cannot place stays an answer, as typed.
package reading

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/plain"
)

// Post is a form as it was sent, with what the hotel has said about its fields.
type Post struct {
	Fields []Field
	// Own marks a form that the hotel built. Only there are names recognised and other services' fields left out.
	Own bool
	// NoStay marks a form that is about something else, so that no dates or party are recognised in it.
	NoStay bool
	// Language is the guest's, and Region the country that her browser is set to, if any.
	Language, Region string
	Today            civil.Date
	// Page is the whole address of the page that has the form.
	Page string

	// Map has the hotel's own word on fields, by their lower-case names.
	Map map[string]Role
	// Questions are the hotel's, each with the label that the guest saw.
	Questions []Question
	// IsHotels reports whether an email address is the hotel's own.
	IsHotels func(address string) bool
}

// Field is a name with its values, and the control that they came from if the script has described it.
type Field struct {
	Name    string
	Values  []string
	Control Control
}

// Control is a part of a form as the guest saw it.
type Control struct {
	Name string `json:"name"`
	// Type is an input's type, "select" or "textarea".
	Type         string `json:"type"`
	Label        string `json:"label"`
	Autocomplete string `json:"autocomplete"`
	Placeholder  string `json:"placeholder"`
	// Group is the heading over a control that is one of several parts.
	Group string `json:"group"`
	// Texts has the wording of the options that were chosen, by their values.
	Texts map[string]string `json:"texts"`
	// Unseen marks a honeypot, but also a control behind a date picker or on an earlier step.
	Unseen bool `json:"unseen"`
}

// Question is a field that the hotel has defined, and that is therefore always an answer.
type Question struct {
	Name, Label string
	IsDate      bool
}

// Result is what a post said. Text that is absent is empty.
type Result struct {
	Name, Email, Phone, Message string
	Arrival, Departure          civil.Date
	Adults, Children, Rooms     *int
	ChildrenAges                []int
	Answers                     []Answer
	Campaign                    Campaign
	Honeypot                    bool
	// BadEmail marks an Email that is no address, and is as it was typed.
	BadEmail bool
	// Placements say what became of each field of a hotel's own form.
	Placements []Placement
}

// Placement is the role that one field had. It holds nothing that the guest typed.
type Placement struct {
	Name  string `json:"name"`
	Label string `json:"label,omitempty"`
	Role  Role   `json:"role"`
}

// field is a [Field] on its way through the reading.
type field struct {
	Control
	// posted are the cleaned values, and values the same in the words that the guest saw.
	posted, values []string
	role           Role
	rank           rank
	// says is all that its name and its label say.
	says meaning
	// nameless is set when they say nothing, and only number the field.
	nameless bool
	// unread are the values that no standard field has taken.
	unread []string
}

type reader struct {
	Post
	fields []*field
}

// Read returns what the post says.
func Read(post Post) (result Result) {
	r := reader{Post: post, fields: make([]*field, 0, len(post.Fields))}
	for _, f := range post.Fields {
		r.fields = append(r.fields, cleaned(f))
	}
	r.assignRoles()
	if r.NoStay {
		r.forgetStay()
	}

	result.Name = r.name()
	result.Phone = r.phone()
	result.Email, result.BadEmail = r.email(result.Phone != "")
	result.Message = take(&r, Message, func(text string) (string, bool) { return text, true })
	result.Arrival, result.Departure = r.stay()
	r.party(&result)
	take(&r, Language, readLanguage)

	result.Honeypot = len(r.withRole(honeypot)) > 0
	result.Answers = r.answers()
	result.Campaign = CampaignOf(result.Answers, r.Page, r.carried())
	if r.Own {
		result.Placements = r.placements()
	}
	return result
}

func cleaned(sent Field) *field {
	const maxLabel = 200
	f := &field{Control: sent.Control}
	f.Name, f.Type = plain.Line(sent.Name), strings.ToLower(f.Type)
	for _, text := range []*string{&f.Label, &f.Group, &f.Placeholder} {
		*text = plain.Shorten(plain.Line(*text), maxLabel)
	}
	for _, sent := range sent.Values {
		if value := plain.Text(sent); !isBlank(value) {
			f.posted = append(f.posted, value)
			f.values = append(f.values, cmp.Or(plain.Shorten(plain.Line(f.Texts[sent]), maxLabel), value))
		}
	}
	f.unread = slices.Clone(f.values)
	return f
}

// isBlank reports whether text shows nothing.
func isBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
}

// withRole returns the fields that have a value and one of the roles, the surest first.
func (r *reader) withRole(roles ...Role) (found []*field) {
	for _, f := range r.fields {
		if len(f.values) > 0 && slices.Contains(roles, f.role) {
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b *field) int { return cmp.Compare(a.rank, b.rank) })
	return found
}

// take reads a role from the surest field whose first value can be read. A field that repeats the value is read too.
func take[T any](r *reader, role Role, parse func(string) (T, bool)) (none T) {
	fields := r.withRole(role)
	for _, f := range fields {
		if value, ok := parse(f.values[0]); ok {
			for _, twin := range fields {
				twin.markRead(f.values[0])
			}
			return value
		}
		if !r.Own {
			break
		}
	}
	return none
}

func (f *field) markRead(value string) {
	f.unread = slices.DeleteFunc(f.unread, func(v string) bool { return strings.TrimSpace(v) == strings.TrimSpace(value) })
}

func (f *field) isRead() bool { return len(f.unread) == 0 }
