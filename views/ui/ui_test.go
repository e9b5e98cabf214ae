package ui_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/a-h/templ"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/views/ui"
)

func render(t *testing.T, component templ.Component) string {
	t.Helper()
	var html strings.Builder
	require.NoError(t, component.Render(ui.WithZone(t.Context(), time.FixedZone("", 2*60*60)), &html))
	return html.String()
}

func TestAButtonCarriesItsLook(t *testing.T) {
	t.Parallel()
	require.Contains(t, render(t, ui.Submit(ui.Button{})), `class="button"`)
	require.Contains(t, render(t, ui.Link("/", ui.Button{Look: ui.Primary, Small: true})), `class="button button-primary button-small"`)
}

func TestARefusedFormShowsWhatWasTypedAndNotWhatIsStored(t *testing.T) {
	t.Parallel()
	var problems fault.Fields
	problems.Add("name", "fault.required")
	refused := ui.Form{Typed: url.Values{"name": {""}, "note": {"\n</textarea>"}, "language": {"tr"}}, Err: problems.Err()}

	name := render(t, ui.Input(refused, ui.Field{Name: "name", Value: "stored"}))
	require.Contains(t, name, `value=""`)
	require.Contains(t, name, `aria-describedby="field-name-error" aria-invalid="true"`)
	require.Contains(t, name, `id="field-name-error">This is needed.`)
	require.Contains(t, render(t, ui.Textarea(refused, ui.Field{Name: "note"})), ">\n\n&lt;/textarea&gt;</textarea>")
	require.Contains(t, render(t, ui.Select(refused, ui.Field{Name: "language", Value: "de"}, ui.LanguageOptions([]string{"de", "tr"}))), `"tr" selected`)

	box := ui.Field{Name: "remind"}
	require.Contains(t, render(t, ui.Checkbox(ui.Form{}, box, true)), "checked")
	require.NotContains(t, render(t, ui.Checkbox(refused, box, true)), "checked", "the person had unticked it")
}

func TestTimesAreInTheHotelsZone(t *testing.T) {
	t.Parallel()
	require.Equal(t, `<time datetime="2027-09-23T22:30:00Z">Fri 24 Sep 2027, 00:30</time>`,
		render(t, ui.Time(time.Date(2027, 9, 23, 22, 30, 0, 0, time.UTC))))
}
