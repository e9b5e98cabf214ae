package ui

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/i18n"
)

// Form is the state of a form. The zero value is one that has not been sent;
// after a refusal it holds what was typed, which then outranks each Field's Value.
type Form struct {
	Typed url.Values
	Err   error
}

// Field describes one control.
type Field struct {
	Name  string
	Label string
	Hint  string
	Value string // what is stored
	Type  string // of an Input; "text" by default
	// ID is needed only where two controls of one page share a Name.
	ID           string
	Placeholder  string
	Autocomplete string
	Required     bool
	Optional     bool // says so beside the label
	Rows         int  // of a Textarea
	Attrs        templ.Attributes
}

// Option is one choice of a Select.
type Option struct{ Value, Label string }

// LanguageOptions offers each language under its own name for itself.
func LanguageOptions(languages []string) []Option {
	options := make([]Option, len(languages))
	for i, language := range languages {
		options[i] = Option{Value: language, Label: i18n.LanguageName(language)}
	}
	return options
}

// Value is what was typed into the named control, or else what is stored.
func (f Form) Value(name, stored string) string {
	if f.Typed.Has(name) {
		return f.Typed.Get(name)
	}
	return stored
}

// Problem says what is wrong with the named control, if anything is.
func (f Form) Problem(ctx context.Context, name string) string {
	if f.Err == nil {
		return ""
	}
	return strings.Join(fault.From(f.Err).Fields.In(i18n.From(ctx))[name], " ")
}

func (f Form) summary(ctx context.Context) string {
	if f.Err == nil {
		return ""
	}
	return cmp.Or(f.Problem(ctx, "form"), i18n.From(ctx).Say(fault.From(f.Err).Message))
}

// checked cannot ask whether the name was sent, since a browser leaves out a box that is not ticked.
func (f Form) checked(name, value string, stored bool) bool {
	if f.Typed == nil {
		return stored
	}
	return slices.Contains(f.Typed[name], value)
}

func (f Form) attributes(ctx context.Context, field Field) templ.Attributes {
	attrs := templ.Attributes{"id": field.id(), "name": field.Name, "required": field.Required}
	var describers []string
	if f.Problem(ctx, field.Name) != "" {
		attrs["aria-invalid"] = "true"
		describers = append(describers, field.id()+"-error")
	}
	if field.Hint != "" {
		describers = append(describers, field.id()+"-hint")
	}
	for name, value := range map[string]string{
		"aria-describedby": strings.Join(describers, " "),
		"placeholder":      field.Placeholder,
		"autocomplete":     field.Autocomplete,
	} {
		if value != "" {
			attrs[name] = value
		}
	}
	maps.Copy(attrs, field.Attrs)
	return attrs
}

func (f Field) id() string { return cmp.Or(f.ID, "field-"+f.Name) }
