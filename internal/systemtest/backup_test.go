package systemtest_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/dbtest"
	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/pgbouncer"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// managedDatabase is an empty database as a hosting company gives it: its user is no superuser, and
// has a password.
func managedDatabase(t *testing.T) string {
	t.Helper()
	address, err := url.Parse(emptyDatabase(t))
	require.NoError(t, err)
	name := strings.TrimPrefix(address.Path, "/")
	dbtest.Administer(t, "CREATE USER "+name+" CREATEROLE; ALTER DATABASE "+name+" OWNER TO "+name)
	query := address.Query()
	query.Del("user")
	address.User, address.RawQuery = url.UserPassword(name, "s3cret"), query.Encode()
	return address.String()
}

func TestBackupUnderLoadRestoresWhole(t *testing.T) {
	t.Parallel()
	original, file := installWithHotel(t, emptyDatabase(t)), filepath.Join(t.TempDir(), "Yedek Işık.dump")
	require.NoError(t, original.AddHotel(t.Context(), "summit"))
	require.NoError(t, original.AddUser(t.Context(), owner, password, "--hotel", lagoon))
	server := original.Serve(t, "--rate-limit", "0") // With no mail server, every alert waits.
	load := &crowd{client: http.DefaultClient, baseURL: server.URL, hotels: []string{lagoon, "summit"}}
	var before int
	load.during(t, func() {
		before = load.received()
		_, err := original.Run(t.Context(), "backup", file)
		require.NoError(t, err)
	})
	server.Kill()

	restored, box := process.Install(t, managedDatabase(t)), openMailbox(t)
	_, err := restored.Run(t.Context(), "restore", file)
	require.NoError(t, err)
	server = restored.Serve(t, mailing(box.Server)...)

	// What was confirmed before the backup is a replay. What came later may be missing, and is taken anew.
	retries := &crowd{hotels: load.hotels}
	for n, old := range load.receipts {
		result := submit(t, server.URL, old.Hotel, old.Enquiry)
		if n < before {
			require.Equal(t, old.ID, result.ID)
			require.Equal(t, "true", result.Header.Get("Idempotent-Replayed"))
		}
		retries.keep(receipt{Enquiry: old.Enquiry, Hotel: old.Hotel, ID: result.ID})
	}
	audit(t, restored, retries, box, 2*waitTimeout)

	client := signIn(t, server)
	for slug, status := range map[string]int{lagoon: http.StatusOK, "summit": http.StatusNotFound} {
		page, _ := get(t, client, server.URL+"/hotels/lagoon/enquiries/"+exported[row](t, restored, slug)[0].ID)
		require.Equal(t, status, page.Status, "the owner of lagoon opens an enquiry of "+slug)
	}
}

func backUpOneEnquiry(t *testing.T, installation process.Installation) (file string, content []byte) {
	t.Helper()
	submit(t, installation.Serve(t).URL, lagoon, guests.Numbered(1))
	file = filepath.Join(t.TempDir(), "good.dump")
	_, err := installation.Run(t.Context(), "backup", file)
	require.NoError(t, err)
	content, err = os.ReadFile(file)
	require.NoError(t, err)
	return file, content
}

func TestBackupAndRestoreRefuseMistakesAndLoseNothing(t *testing.T) {
	t.Parallel()
	used, fresh := installWithHotel(t, emptyDatabase(t)), process.Install(t, "")
	file, good := backUpOneEnquiry(t, used)

	require.Contains(t, refusal(t, used, nil, "restore", file), "not empty")
	require.Contains(t, refusal(t, used, nil, "backup", t.TempDir()), "is not a file")
	require.Contains(t, refusal(t, fresh, nil, "backup", file), "no installation to back up")
	require.Contains(t, refusal(t, fresh, nil, "restore", file+".missing"), "no such file")
	for complaint, content := range map[string][]byte{
		"cannot be read as a backup": []byte("name,email\n"),
		"nothing was restored":       good[:len(good)-200],
	} {
		require.NoError(t, os.WriteFile(file+".bad", content, 0o600))
		require.Contains(t, refusal(t, fresh, nil, "restore", file+".bad"), complaint)
	}

	_, err := fresh.Run(t.Context(), "restore", file)
	require.NoError(t, err)
	require.Equal(t, exported[row](t, used, lagoon), exported[row](t, fresh, lagoon))
}

func TestRestoreReplacesAnUnusedInstallationAndNothingElse(t *testing.T) {
	t.Parallel()
	used, unused := installWithHotel(t, emptyDatabase(t)), process.Install(t, managedDatabase(t))
	file, good := backUpOneEnquiry(t, used)
	require.NoError(t, os.WriteFile(file+".cut", good[:len(good)-200], 0o600))
	require.NoError(t, unused.Serve(t).Stop())
	exec := func(statement string) {
		_, err := connect(t, unused.DatabaseURL).Exec(t.Context(), statement)
		require.NoError(t, err)
	}

	require.Contains(t, refusal(t, unused, nil, "restore", file+".cut"), "nothing was restored")
	exec("SELECT FROM hotels; CREATE TABLE invoices ()")
	require.Contains(t, refusal(t, unused, nil, "restore", file), "not empty")
	exec("DROP TABLE invoices; CREATE VIEW report AS SELECT id FROM hotels")
	require.Contains(t, refusal(t, unused, nil, "restore", file), "depend on")
	exec("DROP VIEW report")
	_, err := unused.Run(t.Context(), "restore", file)
	require.NoError(t, err)
	require.Equal(t, exported[row](t, used, lagoon), exported[row](t, unused, lagoon))

	staffed := process.Install(t, emptyDatabase(t))
	require.NoError(t, staffed.AddUser(t.Context(), owner, password, "--staff"))
	require.Contains(t, refusal(t, staffed, nil, "restore", file), "not empty")
}

func TestBackupGoesPastThePoolerAndDoesNotMigrate(t *testing.T) {
	t.Parallel()
	old, file := emptyDatabase(t), filepath.Join(t.TempDir(), "enquiries.dump")
	runTool(t, "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--single-transaction", "--file=testdata/schema-00008.sql", old)
	pooled := process.Install(t, pgbouncer.Start(t, old))

	require.Contains(t, refusal(t, pooled, nil, "backup", file), "--direct-database-url")
	_, err := pooled.Run(t.Context(), "backup", file, "--direct-database-url", old)
	require.NoError(t, err)
	var version int
	require.NoError(t, connect(t, old).QueryRow(t.Context(), "SELECT max(version_id) FROM goose_db_version").Scan(&version))
	require.Equal(t, 8, version)
	help, err := pooled.Run(t.Context(), "backup", "--help")
	require.NoError(t, err)
	require.Regexp(t, `does\s+not\s+migrate`, help)

	restored := process.Install(t, managedDatabase(t)+"&search_path=forms&pool_max_conns=3")
	_, err = restored.Run(t.Context(), "restore", file)
	require.NoError(t, err)
	server := restored.Serve(t, "--no-workers")
	_, inbox := get(t, signIn(t, server), server.URL+"/hotels/lagoon/enquiries?q=isik")
	require.Contains(t, inbox, "Çağla Işık")
}
