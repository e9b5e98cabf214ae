package intake_test

import (
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestStalledClientsAreBoundedAndMakeRoomForAGuest(t *testing.T) {
	t.Parallel()
	const limit, beyond = 20, 30
	kit := testkit.New(t, testkit.NoWorkers, func(c *app.Config) { c.MaxConnections, c.ReadTimeout = limit, time.Hour })
	lagoon, ended := kit.Hotel("Lagoon"), make(chan error, limit+beyond)
	for range limit + beyond {
		conn, err := net.Dial("tcp", strings.TrimPrefix(kit.URL, "http://"))
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close() })
		require.NoError(t, conn.SetDeadline(time.Now().Add(testkit.Timeout)))
		_, err = io.WriteString(conn, "POST /api/hotels/lagoon/enquiries HTTP/1.1\r\nHost: x\r\nContent-Type: text/plain\r\nContent-Length: 99\r\n\r\n{")
		require.NoError(t, err)
		go func() {
			_, err := io.Copy(io.Discard, conn)
			ended <- err
		}()
	}

	assert.Equal(t, http.StatusCreated, kit.Submit(lagoon, testkit.Submission()).Status)

	for range beyond + 1 {
		require.NotErrorIs(t, <-ended, os.ErrDeadlineExceeded, "the server hangs up first")
	}
	assert.Empty(t, ended, "and on no more than it must")
}
