package demo_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/demo"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestTheDemoAndRealDataRefuseEachOther(t *testing.T) {
	t.Parallel()
	check := func(url string, wantDemo bool) error { return demo.CheckDatabase(t.Context(), url, wantDemo) }
	for _, empty := range []string{testkit.EmptyDatabaseURL(t), testkit.DatabaseURL(t)} {
		assert.NoError(t, check(empty, true))
		assert.NoError(t, check(empty, false))
	}

	live := testkit.New(t, testkit.NoWorkers)
	live.Hotel("Lagoon")
	assert.ErrorContains(t, check(live.App.Config.DatabaseURL, true), "not the demo's")
	assert.Equal(t, http.StatusNotFound, live.Stranger().Get("/demo").Status)

	sample := testkit.New(t, testkit.NoWorkers)
	startDemo := func() {
		a, err := app.New(t.Context(), sample.App.Config)
		require.NoError(t, err)
		defer a.Close()
		require.NoError(t, a.BecomeDemo(t.Context(), &demo.Mailbox{}))
	}
	startDemo()
	assert.ErrorContains(t, check(sample.App.Config.DatabaseURL, false), "belongs to the demo")
	assert.NoError(t, check(sample.App.Config.DatabaseURL, true))

	seeded := sample.Count("enquiries")
	startDemo()
	assert.Equal(t, []int{2, seeded}, []int{sample.Count("hotels"), sample.Count("enquiries")}, "a restart adds nothing")
}
