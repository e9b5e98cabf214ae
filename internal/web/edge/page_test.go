package edge_test

import (
	"bytes"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestAFailureIsAPageForAPersonAndAProblemForAScript(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner := kit.Owner(kit.Hotel("Lagoon"))

	for _, path := range []string{"/no-such-page", "/hotels/lagoon/settings/team/members/%00%ff", "/hotels/%00/settings/team"} {
		page := owner.Get(path, "Accept-Language", "de")
		require.Equal(t, http.StatusNotFound, page.Status, path)
		require.Contains(t, page.Body, "<h1>Nicht gefunden</h1>", path)
		require.Equal(t, "text/html; charset=utf-8", page.Header.Get("Content-Type"), path)
		require.Equal(t, "application/problem+json", owner.Get(path, "Accept", "application/json").Header.Get("Content-Type"), path)
	}
	require.Equal(t, "application/problem+json", owner.Get("/api/no-such-route").Header.Get("Content-Type"))
}

func TestAFormThatCannotBeReadWholeIsRefused(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner := kit.Owner(kit.Hotel("Lagoon"))

	huge := url.Values{"name": {"Changed"}, "language": {"en"}, "padding": {strings.Repeat("x", 1<<20)}}
	require.Equal(t, http.StatusRequestEntityTooLarge, owner.PostForm("/account", huge).Status)
	broken := strings.NewReader("name=Changed&language=en&padding=%zz")
	require.Equal(t, http.StatusBadRequest, owner.Send(http.MethodPost, "/account", broken, "Content-Type", "application/x-www-form-urlencoded").Status)
	require.Zero(t, kit.Count("users WHERE name = 'Changed'"))
}

func TestAFormSentAfterSignOutLeadsBackToItsPage(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	const team = "/hotels/lagoon/settings/team"
	page := kit.Stranger().PostForm(team+"/members/1/remove", nil, "Referer", kit.URL+team)
	require.Equal(t, "/signin?next="+url.QueryEscape(team), page.Location())
}

func TestABodyThatIsNoFormIsNeverReadAsAnEmptyOne(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	owner := kit.Owner(kit.Hotel("Lagoon"))
	versions := kit.Count("form_versions")

	for kind, want := range map[string]int{
		"": http.StatusUnsupportedMediaType, "text/plain": http.StatusUnsupportedMediaType, "application/json": http.StatusUnsupportedMediaType,
		"multipart/form-data": http.StatusBadRequest, "multipart/form-data; boundary=b": http.StatusBadRequest,
	} {
		page := owner.Send(http.MethodPost, "/hotels/lagoon/settings/form", strings.NewReader(`{"phone":"required"}`), "Content-Type", kind)
		require.Equal(t, want, page.Status, kind)
	}
	require.Equal(t, versions, kit.Count("form_versions"))
}

func postMultipart(t *testing.T, browser *testkit.Browser, path string, fields map[string]string) testkit.Page {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, value := range fields {
		require.NoError(t, form.WriteField(name, value))
	}
	require.NoError(t, form.Close())
	return browser.Send(http.MethodPost, path, &body, "Content-Type", form.FormDataContentType())
}

func TestAMultipartFormIsReadAndCleanedLikeAnyOtherButForPasswords(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon, browser := kit.Hotel("Lagoon"), kit.Stranger()
	e := kit.Enquire(lagoon)
	mia := account.NewUser{Email: "mia@people.example", Password: " a quiet\x01room\r\n", Hotel: lagoon.ID, Role: tenant.Owner}
	_, err := kit.App.Accounts.AddUser(t.Context(), tenant.Actor{Kind: tenant.Command}, mia)
	require.NoError(t, err)

	require.Equal(t, http.StatusSeeOther, postMultipart(t, browser, "/signin", map[string]string{"email": mia.Email, "password": mia.Password}).Status)
	path := "/hotels/lagoon/enquiries/" + e.ID.String()
	require.Equal(t, path, postMultipart(t, browser, path, map[string]string{"note": "two\x00 rooms\r\nplease"}).Location())
	require.Equal(t, 1, kit.Count("enquiry_events WHERE note = ?", "two rooms\nplease"))
	require.Equal(t, http.StatusRequestEntityTooLarge, postMultipart(t, browser, path, map[string]string{"note": strings.Repeat("x", 1<<20)}).Status)
}

func TestSigningInLeadsOnToNoOtherSite(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	require.Equal(t, "/", kit.Owner(kit.Hotel("Lagoon")).Get("/signin?next=/%252Felsewhere.example/%20").Location())
}
