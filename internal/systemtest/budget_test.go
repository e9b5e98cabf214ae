package systemtest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

func TestWithNoRateLimitEnquiriesAreCountedOnlyWhenAskedAndAFloodShowsInTheMetrics(t *testing.T) {
	t.Parallel()
	installation, address := installWithHotel(t, emptyDatabase(t)), process.FreeAddr()
	db := connect(t, installation.DatabaseURL)
	counted := func(n int, flags ...string) (count int) {
		server := installation.Serve(t, flags...)
		submit(t, server.URL, lagoon, guests.Numbered(n))
		require.Eventually(t, func() bool {
			return db.QueryRow(t.Context(), `SELECT round(enquiries)::int FROM budget_uses
				WHERE NOT EXISTS (SELECT FROM enquiries WHERE dispatched_at IS NULL)`).Scan(&count) == nil
		}, waitTimeout, pollInterval)
		require.NoError(t, server.Stop())
		return count
	}
	require.Zero(t, counted(1, "--rate-limit", "0"))
	require.Equal(t, 1, counted(2))

	server := installation.Serve(t, "--rate-limit", "0", "--budget-enquiries", "1", "--metrics-listen", address)
	submit(t, server.URL, lagoon, guests.Numbered(3))
	require.Eventually(t, func() bool { return scrape(address)["hotelierkit_hotels_past_budget"] == 1 }, waitTimeout, pollInterval)
}
