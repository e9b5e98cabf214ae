package email

import (
	"context"
	"strings"
)

// Alert tells a hotel all of one enquiry, so that it can answer without the dashboard.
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
	facts := make([]string, len(a.Facts))
	for i, fact := range a.Facts {
		// Indenting keeps a line of the guest's from passing for a fact of ours.
		facts[i] = strings.ReplaceAll(fact.Label+": "+fact.Value, "\n", "\n  ")
	}
	blocks := []string{a.Heading, a.Notice, strings.Join(facts, "\n"), a.Message}
	for _, action := range a.Actions {
		blocks = append(blocks, action.text())
	}
	return render(ctx, alert(a), append(blocks, a.Open.text(), a.Footer))
}
