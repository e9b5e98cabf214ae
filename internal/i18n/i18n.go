// Package i18n holds everything that the product says, in every language.
//
// A catalogue is messages/AREA.LANG.toml. Areas that guests read exist in all of
// [Languages], the dashboard's in [DashboardLanguages], and the rest in English.
package i18n

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// English is the language of last resort, and of logs and the command line.
const English = "en"

// Languages lists the languages of the form and of mail.
func Languages() []string { return []string{"en", "de", "it", "fr", "es", "nl", "tr", "ru", "ar"} }

// DashboardLanguages lists the languages of the pages behind the sign-in.
func DashboardLanguages() []string { return []string{"en", "de", "it", "fr", "es", "tr"} }

// Message is something to say, before the reader's language is known.
type Message struct {
	ID    string
	Pairs []any
}

// Msg returns the message id, with pairs as in [Printer.T].
func Msg(id string, pairs ...any) Message { return Message{ID: id, Pairs: pairs} }

// Printer speaks one language.
type Printer struct{ lang string }

// For returns the printer for lang, or for English when we do not have lang.
func For(lang string) Printer {
	if !slices.Contains(Languages(), lang) {
		lang = English
	}
	return Printer{lang}
}

// Language returns the printer's two-letter code.
func (p Printer) Language() string { return p.lang }

// Direction returns "rtl" or "ltr", for HTML's dir attribute.
func (p Printer) Direction() string {
	if p.lang == "ar" {
		return "rtl"
	}
	return "ltr"
}

// T returns the message id. Pairs of names and values fill its {{.Name}}
// places, and the one named "Count" also chooses the plural. An unknown id is
// returned as it is.
func (p Printer) T(id string, pairs ...any) string {
	c := loaded()[p.lang]
	if text := fill(c.singular[id], pairs); text != "" {
		return text
	}
	return cmp.Or(c.localize(id, pairs), id)
}

// Say translates a [Message].
func (p Printer) Say(m Message) string { return p.T(m.ID, m.Pairs...) }

type languageKey struct{}

// WithLanguage sets the language of everything rendered under ctx.
func WithLanguage(ctx context.Context, lang string) context.Context {
	return context.WithValue(ctx, languageKey{}, lang)
}

// From returns the printer for the language of ctx.
func From(ctx context.Context) Printer {
	lang, _ := ctx.Value(languageKey{}).(string)
	return For(lang)
}

// T is [Printer.T] in the language of ctx.
func T(ctx context.Context, id string, pairs ...any) string { return From(ctx).T(id, pairs...) }

// Choose returns the first offered language that a wish names, or "". A wish is
// a tag such as "de-AT", or a whole Accept-Language header.
func Choose(offered []string, wishes ...string) string {
	for _, wish := range wishes {
		if slices.Contains(offered, wish) {
			return wish
		}
		for _, lang := range languagesIn(wish) {
			if slices.Contains(offered, lang) {
				return lang
			}
		}
	}
	return ""
}

// NamesLanguage reports whether a wish names any language, ours or not. "*" and "und" name none.
func NamesLanguage(wish string) bool { return len(languagesIn(wish)) > 0 }

// languagesIn returns the codes that a wish names, the most wanted first.
func languagesIn(wish string) (codes []string) {
	if wish == "" {
		return nil
	}
	tags, _, _ := language.ParseAcceptLanguage(strings.ReplaceAll(wish, "_", "-"))
	for _, tag := range tags {
		base, _, _ := tag.Raw()
		if code := base.String(); code != "und" && code != "mul" && code != "zxx" {
			codes = append(codes, code)
		}
	}
	return codes
}

// LanguageName returns what a language calls itself.
func LanguageName(lang string) string { return For(lang).T("calendar.language") }
