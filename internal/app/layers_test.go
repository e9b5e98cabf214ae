package app_test

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers names every package, the lowest first. Outside its tests, a package imports only those before it.
var layers = strings.Fields(`
	migrations static

	internal/id internal/civil internal/plain internal/rtl internal/weblink internal/fold internal/contact internal/i18n
	internal/fault internal/money internal/tenant internal/budget internal/stale internal/attachment internal/reading internal/incoming
	views/email
	internal/postgres/private internal/postgres internal/postgres/backup internal/paging
	internal/queue internal/outbound internal/mailer internal/letter internal/press internal/collector

	internal/audit internal/hotel internal/account internal/apikey internal/enquiry internal/flood internal/refusal internal/reply
	internal/conversation internal/offer internal/alert internal/inbound internal/acknowledgement internal/spam internal/duplicate internal/reminder
	internal/feed internal/webhook internal/push internal/dispatch internal/inbox internal/export internal/insight internal/privacy
	internal/overview internal/standby/mirror internal/standby
	internal/onboarding/sheet internal/onboarding internal/support internal/alpinebits internal/metrics internal/demo

	views/ui views/layout views/form views/offerpage views/signin views/dashboard views/staff views/showroom

	internal/web/edge internal/web/guest internal/web/intake internal/web/signin internal/web/bounce internal/web/inboundapi internal/web/restapi
	internal/web/standbyapi internal/web/pms internal/web/dashboard internal/web/staff internal/web/showroom internal/web

	internal/app cmd/hotelierkit

	internal/testkit/dbtest internal/testkit/dbtest/withpostgres
	internal/testkit/guests internal/testkit/mailtest internal/testkit/pushtest internal/testkit/xsd internal/testkit/process internal/testkit
	internal/testkit/daemon internal/testkit/patroni internal/testkit/pgbouncer
	internal/systemtest cmd/bench
`)

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	const root, module = "../..", "github.com/hotelierkit/enquiries/"
	var found []string
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || path == "." {
			return err
		}
		if name := entry.Name(); name == "node_modules" || name == "testdata" || name[0] == '.' {
			return fs.SkipDir
		}
		if sources, _ := filepath.Glob(filepath.Join(root, path, "*.go")); len(sources) > 0 {
			found = append(found, path)
		}
		return nil
	}))
	require.ElementsMatch(t, layers, found, "every package has a place in layers")

	for place, path := range layers {
		pkg, err := build.ImportDir(filepath.Join(root, path), 0)
		require.NoError(t, err)
		for _, imported := range pkg.Imports {
			if ours, ok := strings.CutPrefix(imported, module); ok {
				assert.Less(t, slices.Index(layers, ours), place, "%s imports %s, which comes after it", path, ours)
			}
		}
	}
}
