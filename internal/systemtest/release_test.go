//go:build slow

package systemtest_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

func TestSlowReleaseArchiveRunsTheMainJob(t *testing.T) {
	t.Parallel()
	dist, elsewhere, platform := t.TempDir(), t.TempDir(), runtime.GOOS+"-"+runtime.GOARCH
	name := "hotelierkit-v9.8.7-" + platform
	for _, command := range [][]string{
		{"make", "-C", "../..", "release", "VERSION=v9.8.7", "PLATFORMS=" + platform, "DIST=" + dist},
		{"tar", "-C", elsewhere, "-xzf", filepath.Join(dist, name+".tar.gz")},
	} {
		out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
		require.NoError(t, err, string(out))
	}
	require.FileExists(t, filepath.Join(elsewhere, name, "deploy", "nginx.conf"))
	installation := process.Installation{Binary: filepath.Join(elsewhere, name, "hotelierkit"), Dir: t.TempDir()}
	version, err := installation.Run(t.Context(), "version")
	require.NoError(t, err)
	require.Contains(t, version, "v9.8.7")

	relay, enquiry := mailtest.Start(t), guests.Numbered(1)
	server := installation.Serve(t, mailing(relay)...)
	require.NoError(t, installation.AddHotel(t.Context(), lagoon))
	require.NoError(t, installation.AddUser(t.Context(), owner, password, "--hotel", lagoon))
	_, script := get(t, http.DefaultClient, server.URL+"/widget/v1.js")
	require.Contains(t, script, "hotelierkit-form")
	result := submit(t, server.URL, lagoon, enquiry)

	require.Contains(t, relay.WaitFor(t, process.AlertEmail(lagoon), 1)[0].Subject, enquiry.Name)
	_, inbox := get(t, signIn(t, server), server.URL+"/hotels/lagoon/enquiries")
	require.Contains(t, inbox, result.ID)
}
