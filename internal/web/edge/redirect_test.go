package edge

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/require"
)

func TestOwnPathsAreKept(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/", "/hotels/lagoon/enquiries?q=I%C5%9F%C4%B1k&tab=new", "/account#password", "/signin?next=%2Fstaff"} {
		require.Equal(t, path, ownPath(path))
	}
}

func FuzzRedirectsStayOnOurSite(f *testing.F) {
	for _, target := range []string{
		"", "https://elsewhere.example", "//elsewhere.example", `/\elsewhere.example`, "/\t/elsewhere.example",
		"///elsewhere.example", "/.//elsewhere.example", "/%2Felsewhere.example", "javascript:alert(1)", "/a\r\nSet-Cookie: a=b",
		"/%2Felsewhere.example/ ", "/%2felsewhere.example/é", "/%5Celsewhere.example/ ", "/%09/elsewhere.example/ ",
	} {
		f.Add(target)
	}
	base := &url.URL{Scheme: "https", Host: "forms.example"}
	f.Fuzz(func(t *testing.T, target string) {
		location := ownPath(target)
		require.Regexp(t, `^/([^/\\\t\r\n][^\t\r\n]*)?$`, location)
		resolved, err := base.Parse(strings.ReplaceAll(location, `\`, "/"))
		require.NoError(t, err)
		require.Equal(t, base.Host, resolved.Host)
	})
}

func TestBackGoesOnlyToAPageOfOursThatCanBeOpened(t *testing.T) {
	t.Parallel()
	g := newGate("https://forms.example")
	g.pages = []string{"/hotels/:slug/enquiries"}
	for referer, want := range map[string]string{
		"https://forms.example/hotels/lagoon/enquiries?tab=new": "/hotels/lagoon/enquiries?tab=new",
		"https://forms.example/hotels/lagoon/close":             "/",
		"https://elsewhere.example/hotels/lagoon/enquiries":     "/",
		"": "/",
	} {
		c, _ := gin.CreateTestContext(httptest.NewRecorder())
		c.Request = httptest.NewRequest(http.MethodPost, "/", nil)
		c.Request.Header.Set("Referer", referer)
		g.begin(c)
		require.NoError(t, Back(c, ""))
		require.Equal(t, want, c.Writer.Header().Get("Location"), referer)
	}
}

func TestARouteMountedAroundTheGuardsShowsInTheTable(t *testing.T) {
	r := NewRoutes(Config{Log: slog.New(slog.DiscardHandler)})
	r.engine.GET("/side-door", func(*gin.Context) {})
	require.Equal(t, []Route{{Access: "", Method: http.MethodGet, Path: "/side-door"}}, r.Table())
}
