package edge_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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
