package dashboard

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/plain"
)

// draftOf reads the editor. It leaves out questions that are blank or marked for
// removal, and moves the one whose "up" was pressed. With an error the draft is
// still whole, so that it can be shown again.
func draftOf(typed url.Values) (hotel.Form, error) {
	draft := hotel.Form{
		EmailOrPhone: typed.Has("email_or_phone"), MessageOptional: typed.Has("message_optional"),
		Phone: typed.Has("phone"), Dates: typed.Has("dates"), FlexibleDates: typed.Has("flexible_dates"),
		Adults: typed.Has("adults"), ChildrenAges: typed.Has("children_ages"), Rooms: typed.Has("rooms"),
		PrivacyURL: typed.Get("privacy_url"),
	}
	var problems fault.Fields
	for i := range hotel.MaxQuestions + 1 {
		prefix := "question_" + strconv.Itoa(i)
		question, mismatched := questionOf(typed, prefix)
		if typed.Has(prefix+"_remove") || question.Label.Default == "" && len(question.Options) == 0 {
			continue
		}
		at := len(draft.Questions)
		draft.Questions = append(draft.Questions, question)
		if typed.Get("up") == strconv.Itoa(i) && at > 0 {
			draft.Questions[at-1], draft.Questions[at] = question, draft.Questions[at-1]
			at--
		}
		for _, lang := range mismatched {
			problems.Add("question_"+strconv.Itoa(at), "editor.options_differ", "Language", i18n.LanguageName(lang))
		}
	}
	draft, err := draft.Checked()
	if err == nil {
		err = problems.Err()
	}
	return draft, err
}

// questionOf also returns the languages that translate more or fewer options than there are.
func questionOf(typed url.Values, prefix string) (q hotel.Question, mismatched []string) {
	q = hotel.Question{
		Name: typed.Get(prefix + "_name"), Kind: hotel.QuestionKind(typed.Get(prefix + "_kind")),
		Label: hotel.Text{Default: strings.Join(linesOf(typed.Get(prefix)), " ")}, Required: typed.Has(prefix + "_required"),
	}
	for _, option := range linesOf(typed.Get(prefix + "_options")) {
		q.Options = append(q.Options, hotel.Text{Default: option})
	}
	for _, lang := range i18n.Languages() {
		q.Label.Translate(lang, strings.Join(linesOf(typed.Get(prefix+"_"+lang)), " "))
		options := linesOf(typed.Get(prefix + "_options_" + lang))
		if len(options) > 0 && len(options) != len(q.Options) {
			mismatched = append(mismatched, lang)
		}
		for i := range min(len(options), len(q.Options)) {
			q.Options[i].Translate(lang, options[i])
		}
	}
	return q, mismatched
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(plain.Text(text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
