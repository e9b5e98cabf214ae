package dashboard

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	guestform "github.com/hotelierkit/enquiries/views/form"
	"github.com/hotelierkit/enquiries/views/ui"
)

// FormEditorView is the form's tab of the settings.
type FormEditorView struct {
	Hotel hotel.Hotel
	Form  hotel.Form
	// Unsaved marks Form as a draft.
	Unsaved bool
	// Language is that of the preview.
	Language string
	Now      time.Time
}

// ClosureText says why, or until when, the form of h is closed.
func ClosureText(ctx context.Context, h hotel.Hotel) string {
	switch {
	case h.SuspendedAt != nil:
		return i18n.T(ctx, "closure.suspended")
	case h.ReopensAt != nil:
		return i18n.T(ctx, "closure.is_closed_until", "Date", i18n.From(ctx).Date(reopenDay(h)))
	default:
		return i18n.T(ctx, "closure.is_closed")
	}
}

func reopenDay(h hotel.Hotel) civil.Date {
	if h.ReopensAt == nil {
		return civil.Date{}
	}
	return civil.DateOf(h.ReopensAt.In(h.Zone()))
}

// states gives a refusal to the form that was sent. The editor's controls are filled from
// the draft and not from what was typed, since removing a question renumbers the rest.
func (v FormEditorView) states(form ui.Form) (closure, editor ui.Form) {
	if v.Unsaved {
		return ui.Form{}, ui.Form{Err: form.Err}
	}
	return form, ui.Form{}
}

func (v FormEditorView) preview() templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		return guestform.Embedded(guestform.View{Hotel: v.Hotel, Form: v.Form, Open: true}).Render(i18n.WithLanguage(ctx, v.Language), w)
	})
}

func questionKinds(ctx context.Context) (kinds []ui.Option) {
	for _, kind := range []hotel.QuestionKind{hotel.TextQuestion, hotel.ChoiceQuestion, hotel.CheckboxesQuestion} {
		kinds = append(kinds, ui.Option{Value: string(kind), Label: i18n.T(ctx, "editor.kind_"+string(kind))})
	}
	return kinds
}

// optionLines puts each option on a line, in a language or, for "", as first written.
func optionLines(q hotel.Question, lang string) string {
	var lines []string
	for _, option := range q.Options {
		if lang == "" {
			lines = append(lines, option.Default)
		} else if translated := option.Translations[lang]; translated != "" {
			lines = append(lines, translated)
		}
	}
	return strings.Join(lines, "\n")
}
