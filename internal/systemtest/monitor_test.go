package systemtest_test

import (
	"bufio"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/dbtest"
	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// scrape returns each series by its name and labels. It is empty while nothing answers.
func scrape(address string) map[string]float64 {
	series := map[string]float64{}
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		return series
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		name, value, _ := strings.Cut(lines.Text(), " ")
		series[name], _ = strconv.ParseFloat(value, 64)
	}
	return series
}

func TestMetricsFollowAnOutageOfTheRelayAndOfTheDatabase(t *testing.T) {
	t.Parallel()
	installation, relay, address := installWithHotel(t, emptyDatabase(t)), mailtest.Start(t), process.FreeAddr()
	await := func(name string, want float64) map[string]float64 {
		t.Helper()
		var series map[string]float64
		require.Eventually(t, func() bool {
			series = scrape(address)
			value, found := series[name]
			return found && value == want
		}, waitTimeout, pollInterval, name)
		return series
	}
	server, enquiry := installation.Serve(t, "--metrics-listen", address, "--standby-secret", "s3cret"), guests.Numbered(1)
	submit(t, server.URL, lagoon, enquiry)
	submit(t, server.URL, lagoon, enquiry)
	_, err := post(t.Context(), http.DefaultClient, server.URL+intakePath(lagoon), strings.NewReader("{}"))
	require.NoError(t, err)

	series := await(`hotelierkit_queue_jobs{queue="alerts"}`, 1)
	require.Subset(t, series, map[string]float64{
		`hotelierkit_intake_requests_total{outcome="received"}`: 1,
		`hotelierkit_intake_requests_total{outcome="replayed"}`: 1,
		`hotelierkit_intake_requests_total{outcome="invalid"}`:  1,
		`hotelierkit_intake_requests_total{outcome="internal"}`: 0,
		"hotelierkit_intake_duration_seconds_count":             3,
		"hotelierkit_alerts_waiting":                            1,
		"hotelierkit_hotels_past_budget":                        0,
		"hotelierkit_alerts_missed":                             0,
	})
	require.Positive(t, series["hotelierkit_oldest_waiting_alert_seconds"])
	public, _ := get(t, http.DefaultClient, server.URL+"/metrics")
	require.Equal(t, http.StatusNotFound, public.Status)

	rules, err := os.ReadFile("../../deploy/prometheus-rules.yml")
	require.NoError(t, err)
	_, page := get(t, http.DefaultClient, "http://"+address+"/metrics")
	for _, name := range regexp.MustCompile(`hotelierkit_\w+`).FindAllString(string(rules), -1) {
		require.Regexp(t, `(?m)^`+name+`[ {]`, page, "the example rules name it")
	}

	installation.Serve(t, mailing(relay)...)
	await("hotelierkit_oldest_waiting_alert_seconds", 0)

	name := connect(t, installation.DatabaseURL).Config().Database
	dbtest.Administer(t, "DROP DATABASE "+name+" WITH (FORCE)")
	require.NotContains(t, await("hotelierkit_database_up", 0), "hotelierkit_alerts_waiting")
}

func TestLogIsJSONWithRequestIDsAndNoGuestData(t *testing.T) {
	t.Parallel()
	installation, relay := installWithHotel(t, emptyDatabase(t)), mailtest.Start(t)
	server, enquiry := installation.Serve(t, mailing(relay)...), guests.Numbered(1)
	requestID := submit(t, server.URL, lagoon, enquiry).Header.Get("X-Request-Id")
	get(t, http.DefaultClient, server.URL+"/hotels/lagoon/enquiries?q="+enquiry.Email)
	relay.WaitFor(t, process.AlertEmail(lagoon), 1)
	require.NoError(t, server.Stop())

	type line struct {
		RequestID string `json:"request_id"`
		Status    int    `json:"status"`
	}
	require.NotEmpty(t, requestID)
	require.Contains(t, decodeLines[line](t, server.Log()), line{requestID, http.StatusCreated})
	for _, personal := range []string{enquiry.Name, enquiry.Email, enquiry.Phone, enquiry.Message[:30]} {
		require.NotContains(t, server.Log(), personal)
	}
}
