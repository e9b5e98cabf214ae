package systemtest_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

func TestNginxLetsCertificatesRenewAndRedirectsAllElse(t *testing.T) {
	t.Parallel()
	for file, own := range map[string][]string{
		"nginx.conf": {
			"127.0.0.1:8081", process.FreeAddr(), "127.0.0.1:8082", process.FreeAddr(), "127.0.0.1:8083", process.FreeAddr(),
			"/var/cache/hotelierkit-nginx", t.TempDir(),
		},
		"standby-host.nginx.conf": {"127.0.0.1:8090", process.FreeAddr()},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			const challenge = "/.well-known/acme-challenge/"
			edge := newProxy(t)
			edge.run(edge.site(file, own...))
			require.NoError(t, os.MkdirAll(filepath.Join(edge.webroot(), challenge), 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(edge.webroot(), challenge, "token"), []byte("token.thumbprint"), 0o644))
			client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

			found, proof := get(t, client, "http://"+edge.plainAddr+challenge+"token")
			require.Equal(t, http.StatusOK, found.Status, "although no server is up")
			require.Equal(t, "token.thumbprint", proof)
			missing, _ := get(t, client, "http://"+edge.plainAddr+challenge+"another")
			require.Equal(t, http.StatusNotFound, missing.Status)
			page, _ := get(t, client, "http://"+edge.plainAddr+"/enquire/lagoon?lang=de")
			require.Equal(t, http.StatusPermanentRedirect, page.Status)
			require.Equal(t, "https://127.0.0.1/enquire/lagoon?lang=de", page.Header.Get("Location"))
		})
	}
}
