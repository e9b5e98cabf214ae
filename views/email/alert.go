package email

import (
	"context"
	"slices"
	"strings"

	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/weblink"
)

// Alert tells a hotel all of one enquiry, so that it can answer without the dashboard.
// No web address in Heading, Facts or Message can be clicked, and a caution stands above them.
type Alert struct {
	Language string
	Heading  string
	// Notice stands above everything else, as on a test.
	Notice  string
	Facts   []Fact
	Message string
	// Actions reach the guest. The first is the likeliest.
	Actions []Link
	Open    Link
	Footer  string
}

// Fact is one labelled detail.
type Fact struct {
	Label, Value string
}

// Render writes both parts.
func (a Alert) Render(ctx context.Context) (Body, error) {
	caution := a.defuse()
	facts := make([]string, len(a.Facts))
	for i, fact := range a.Facts {
		// Indenting keeps a line of the guest's from passing for a fact of ours.
		facts[i] = strings.ReplaceAll(fact.Label+": "+fact.Value, "\n", "\n  ")
	}
	blocks := []string{a.Heading, a.Notice, caution, strings.Join(facts, "\n"), a.Message}
	for _, action := range a.Actions {
		blocks = append(blocks, action.text())
	}
	return render(ctx, alert(a, caution), append(blocks, a.Open.text(), a.Footer))
}

// defuse rewrites the web addresses in what the guest typed, and returns the caution if there are any.
func (a *Alert) defuse() (caution string) {
	typed := []*string{&a.Heading, &a.Message}
	a.Facts = slices.Clone(a.Facts)
	for i := range a.Facts {
		typed = append(typed, &a.Facts[i].Label, &a.Facts[i].Value)
	}
	for _, text := range typed {
		defused := weblink.Defuse(*text)
		if defused != *text && weblink.In(*text) {
			caution = i18n.For(a.Language).T("mail.link_caution")
		}
		*text = defused
	}
	return caution
}
