package systemtest_test

import (
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

func TestUserListShowsWhoCanReachWhat(t *testing.T) {
	t.Parallel()
	installation := installWithHotel(t, emptyDatabase(t))
	list := func(flags ...string) string {
		out, err := installation.Run(t.Context(), append([]string{"user", "list"}, flags...)...)
		require.NoError(t, err)
		return out
	}
	require.JSONEq(t, `[]`, list("--json"))

	require.NoError(t, installation.AddHotel(t.Context(), "summit"))
	require.NoError(t, installation.AddUser(t.Context(), owner, password, "--hotel", "summit", "--role", "installer", "--name", "Çağla Işık"))
	require.NoError(t, installation.AddUser(t.Context(), owner, password, "--hotel", lagoon))
	require.NoError(t, installation.AddUser(t.Context(), "help@forms.example", password, "--staff"))
	_, err := connect(t, installation.DatabaseURL).Exec(t.Context(),
		`UPDATE users SET totp_enabled = true, totp_secret = 'SECRET', signed_in_at = '2027-01-02 03:04:05Z' WHERE staff`)
	require.NoError(t, err)
	installation.Env = []string{"TZ=Asia/Tokyo"}

	const staff = `{"email": "help@forms.example", "name": "help", "staff": true, "hotels": [], "two_step": true, "signed_in_at": "2027-01-02T03:04:05Z"}`
	const member = `{"email": "owner@lagoon.example", "name": "Çağla Işık", "staff": false, "two_step": false, "signed_in_at": null,
		"hotels": [{"slug": "lagoon", "role": "owner"}, {"slug": "summit", "role": "installer"}]}`
	require.JSONEq(t, "["+staff+","+member+"]", list("--json"))
	require.JSONEq(t, "["+staff+"]", list("--json", "--staff"))
	require.JSONEq(t, "["+member+"]", list("--json", "--hotel", "summit"))
	require.Regexp(t, `^EMAIL .*\nhelp@forms.example +help +on +2027-01-02 03:04 +staff\n`+
		`owner@lagoon.example +Çağla Işık +off +never +lagoon \(owner\), summit \(installer\)\n$`, list())
	require.Contains(t, refusal(t, installation, nil, "user", "list", "--hotel", "nowhere"), "nowhere")
}

func TestMailTestPrintsTheRelaysAnswerAndNeedsNoDatabase(t *testing.T) {
	t.Parallel()
	relay, installation := mailtest.Start(t, mailtest.Options{User: "desk", Password: "s3cret"}), process.Install(t, "")
	installation.Env = []string{"HOTELIERKIT_SMTP_URL=" + relay.URL(), "HOTELIERKIT_BASE_URL=https://forms.example"}

	out, err := installation.Run(t.Context(), "mail", "test", owner)
	require.NoError(t, err)
	require.Contains(t, out, "answered: 250 ")
	_, err = installation.Run(t.Context(), "mail", "test", owner, "--mail-from", "alerts@hotelierkit.example")
	require.NoError(t, err)

	sent := relay.SentTo(owner)
	require.Len(t, sent, 2)
	require.Equal(t, "enquiries@forms.example", sent[0].From, "the sender that serve would use")
	require.Equal(t, "alerts@hotelierkit.example", sent[1].From)
	require.NoDirExists(t, installation.DataDir())
}

func TestMailTestSaysWhyNoMailWent(t *testing.T) {
	t.Parallel()
	relay, installation := mailtest.Start(t, mailtest.Options{User: "desk", Password: "s3cret"}), process.Install(t, "")
	relay.Refuse("gone@lagoon.example", 550, "5.1.1 No such user")

	for cause, args := range map[string][]string{
		"--smtp-url":                       {owner},
		"must look like smtp://":           {owner, "--smtp-url", "desk:s3cret@127.0.0.1"},
		"connection refused":               {owner, "--smtp-url", "smtp://desk:s3cret@" + process.FreeAddr()},
		"answered: 535":                    {owner, "--smtp-url", strings.Replace(relay.URL(), "desk", "nobody", 1)},
		"answered: 550 5.1.1 No such user": {"gone@lagoon.example", "--smtp-url", relay.URL()},
		"not an address":                   {"lagoon\n.example", "--smtp-url", relay.URL()},
	} {
		sentence := refusal(t, installation, nil, append([]string{"mail", "test"}, args...)...)
		require.Contains(t, sentence, cause)
		require.NotContains(t, sentence, "s3cret")
	}
	require.Empty(t, relay.Sent())
}

// oldPostgres greets as Ubuntu 22.04's server does, and then hangs up. It returns its URL.
func oldPostgres(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			server := pgproto3.NewBackend(conn, conn)
			_, _ = server.ReceiveStartupMessage()
			server.Send(&pgproto3.AuthenticationOk{})
			server.Send(&pgproto3.ParameterStatus{Name: "server_version", Value: "14.19 (Ubuntu 14.19-0ubuntu0.22.04.1)"})
			server.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
			_ = server.Flush()
			_ = conn.Close()
		}
	}()
	return "postgres://desk@" + listener.Addr().String() + "/enquiries?sslmode=disable"
}

func TestCommandsNameAPostgreSQLThatIsTooOld(t *testing.T) {
	t.Parallel()
	installation, file := process.Install(t, oldPostgres(t)), filepath.Join(t.TempDir(), "enquiries.dump")

	for _, command := range [][]string{{"serve", "--listen", process.FreeAddr()}, {"migrate"}, {"backup", file}, {"restore", file}} {
		require.Contains(t, refusal(t, installation, nil, command...), "is PostgreSQL 14; upgrade it to 15 or newer")
	}
}
