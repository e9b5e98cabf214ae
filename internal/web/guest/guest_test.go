package guest_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/civil"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/web/guest"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type answer struct {
	status int
	header http.Header
	body   string
}

// get takes pairs of header names and values.
func get(kit *testkit.Kit, path string, headers ...string) answer {
	kit.T.Helper()
	request, err := http.NewRequestWithContext(kit.T.Context(), http.MethodGet, kit.URL+path, nil)
	require.NoError(kit.T, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := kit.HTTP.Do(request)
	require.NoError(kit.T, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(kit.T, err)
	return answer{response.StatusCode, response.Header, string(body)}
}

func TestTheScriptsAreSmallAndOutlastAnOutage(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)

	for path, budget := range map[string]int{"/widget/v1.js": 18_000, "/widget/v1-resume.js": 1_500, "/widget/v1-own-form.js": 5_000} {
		script := get(kit, path, "Accept-Encoding", "gzip")
		require.Equal(t, "gzip", script.header.Get("Content-Encoding"))
		require.Equal(t, "text/javascript; charset=utf-8", script.header.Get("Content-Type"))
		require.LessOrEqual(t, len(script.body), budget)
		require.Contains(t, script.header.Get("Cache-Control"), "max-age=604800, immutable")
		require.Equal(t, http.StatusNotModified, get(kit, path, "If-None-Match", script.header.Get("ETag")).status)
	}
	require.Contains(t, get(kit, "/widget/v1.d.ts").body, "declare namespace HotelierKit")
}

func TestAnySiteGetsThePresentForm(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon := kit.Hotel("Lagoon")
	var form struct {
		Version          int
		Open             bool
		Lang, HTML       string
		Strings, Contact map[string]string
	}
	load := func() {
		got := get(kit, "/widget/v1/forms/lagoon?lang=de-AT")
		require.Equal(t, "*", got.header.Get("Access-Control-Allow-Origin"))
		require.Empty(t, got.header.Values("Set-Cookie"))
		require.NoError(t, json.Unmarshal([]byte(got.body), &form))
	}

	require.NoError(t, kit.App.Hotels.PublishForm(t.Context(), testkit.Scope(lagoon), hotel.Main, hotel.Definition{Rooms: true}))
	load()
	require.True(t, form.Open)
	require.Equal(t, 2, form.Version)
	require.Equal(t, "de", form.Lang)
	require.Equal(t, "Zimmer", form.Strings["rooms"])
	require.Equal(t, "mailto:desk@lagoon.example", form.Contact["mailto"])
	require.Contains(t, form.HTML, `name="rooms"`)
	require.NotContains(t, form.HTML, `name="arrival"`)

	closure := hotel.Closure{Note: "Winter break", ReopenOn: civil.On(2099, time.May, 1)}
	require.NoError(t, kit.App.Hotels.CloseForm(t.Context(), testkit.Scope(lagoon), hotel.Main, closure))
	load()
	require.False(t, form.Open)
	require.Regexp(t, `Winter break.*1\. Mai 2099`, form.HTML)
	require.NotContains(t, form.HTML, "<form")

	unknown := get(kit, "/widget/v1/forms/lagon")
	require.Equal(t, http.StatusNotFound, unknown.status)
	require.Equal(t, "*", unknown.header.Get("Access-Control-Allow-Origin"), "the installer's explanation needs it")
}

func TestOnlyAnotherSiteCountsAsASighting(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	kit.Hotel("Lagoon")
	kit.Hotel("Alpenhof")

	visited := kit.Another(testkit.NoWorkers)
	for _, origin := range []string{"", "null", visited.URL} {
		get(visited, "/widget/v1/forms/alpenhof", "Origin", origin)
	}
	get(visited, "/widget/v1/forms/lagoon", "Origin", "https://www.lagoon.example")
	visited.Stop()

	var sites []string
	kit.Query(&sites, "SELECT slug || ' on ' || form_seen_on FROM hotels WHERE form_seen_at IS NOT NULL")
	require.Equal(t, []string{"lagoon on www.lagoon.example"}, sites)
}

func TestHostedPages(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	kit.Hotel("Lagoon")

	for _, page := range []struct {
		path, language string
		status         int
		has, lacks     string
	}{
		{"/enquire/lagoon", "ja", http.StatusOK, "Send enquiry", `aria-invalid="true"`},
		{"/enquire/lagoon", "ja, tr;q=0.8", http.StatusOK, "Talebi gönder", "Send enquiry"},
		{"/enquire/lagoon?lang=ar", "tr", http.StatusOK, `<html lang="ar" dir="rtl">`, "Talebi"},
		{"/enquire/lagoon?adults=2&_next=elsewhere&utm_source=news", "", http.StatusOK, `type="number" value="2"`, "elsewhere"},
		{"/enquire/lagon", "de", http.StatusNotFound, "Bitte prüfen Sie den Link", "<form"},
		{guest.ThanksPath(hotel.Hotel{Slug: "lagoon"}, hotel.Form{}, "en", "ABCD-1234", nil), "de", http.StatusOK, "ABCD-1234", "files"},
		{guest.ThanksPath(hotel.Hotel{Slug: "lagoon"}, hotel.Form{}, "en", "ABCD-1234", url.Values{"files": {"1"}}), "", http.StatusOK, "files were left out", "<form"},
		{guest.ThanksPath(hotel.Hotel{Slug: "lagoon"}, hotel.Form{}, "en", "Pay here", nil), "", http.StatusNotFound, "check the link", "Pay here"},
	} {
		got := get(kit, page.path, "Accept-Language", page.language)
		require.Equal(t, page.status, got.status, page.path)
		require.Contains(t, got.body, page.has, page.path)
		require.NotContains(t, got.body, page.lacks, page.path)
		require.Contains(t, got.header.Get("Content-Security-Policy"), "default-src 'none'")
	}
}

func TestAGuestWhoseLanguageIsNotOfferedGetsEnglish(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	kit.Hotel("Lagoon")
	kit.Exec("UPDATE hotels SET language = 'de'")

	for _, visit := range []struct{ query, browser, want string }{
		{"", "", "Anfrage senden"},
		{"?lang=", "*", "Anfrage senden"},
		{"?lang=pl", "", "Send enquiry"},
		{"?lang=nl-BE", "de", "Aanvraag versturen"},
	} {
		for _, path := range []string{"/enquire/lagoon", "/widget/v1/forms/lagoon"} {
			require.Contains(t, get(kit, path+visit.query, "Accept-Language", visit.browser).body, visit.want, path+visit.query)
		}
	}
	require.Contains(t, get(kit, "/enquire/lagoon", "Accept-Language", "pl, cs;q=0.8").body, "Send enquiry")
}
