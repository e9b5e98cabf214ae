package bounce_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const secret = "only the relay knows"

func withSecret(config *app.Config) { config.BounceSecret = secret }

func post(kit *testkit.Kit, authorization, body string) testkit.Page {
	return kit.Stranger().Send(http.MethodPost, "/api/bounces", strings.NewReader(body), "Authorization", authorization)
}

func basic(password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte("relay:"+password))
}

func postmark(kind, token string) string {
	return fmt.Sprintf(`{"RecordType": "Bounce", "ID": 7, "Type": %q, "MessageID": "0b1f3c52-6d0e-4a57-9c11-5f7d2e8a4b90",
		"Details": "smtp;550 Mailbox gone", "Metadata": {"other": 1, "alert": %q}}`, kind, token)
}

func TestABounceMarksTheRightCopyOnce(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, withSecret)
	lagoon := kit.Hotel("Lagoon")
	scope := testkit.Scope(lagoon)
	require.NoError(t, kit.App.Hotels.SetRecipients(t.Context(), scope, []string{"a@lagoon.example", "b@lagoon.example", "c@lagoon.example"}))
	kit.Enquire(lagoon)
	kit.DrainJobs()
	token := kit.Mail.SentTo("a@lagoon.example")[0].Header.Get("X-PM-Metadata-alert")
	messageID := kit.Mail.SentTo("b@lagoon.example")[0].MessageID

	for _, harmless := range []string{
		postmark("AutoResponder", token), postmark("HardBounce", ""), `{"RecordType": "Delivery"}`, `{"message_id": "x@elsewhere.example"}`,
	} {
		assert.JSONEq(t, `{"matched": false}`, post(kit, basic(secret), harmless).Body)
	}
	require.Zero(t, kit.Count("missed_enquiries"))

	for range 2 {
		assert.JSONEq(t, `{"matched": true}`, post(kit, basic(secret), postmark("HardBounce", token)).Body)
		assert.JSONEq(t, `{"matched": true}`, post(kit, "Bearer "+secret, `{"message_id": "<`+messageID+`>", "reason": "Mailbox\u0000\nfull"}`).Body)
	}
	var bounced []string
	kit.Query(&bounced, `SELECT recipient || ' ' || answer FROM alerts WHERE state = 'bounced' ORDER BY 1`)
	require.Equal(t, []string{"a@lagoon.example HardBounce: smtp;550 Mailbox gone", "b@lagoon.example Mailbox full"}, bounced)
	require.Equal(t, 2, kit.Count(`enquiry_events WHERE kind = 'alert_bounced'`))
	require.Equal(t, 1, kit.Count("missed_enquiries"))

	done, err := kit.App.Alerts.ResendMissed(t.Context(), scope)
	require.NoError(t, err)
	require.Equal(t, 2, done.Emails)
	kit.DrainJobs()
	require.Zero(t, kit.Count("missed_enquiries"))
}

func TestBadReportsAreRefused(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, withSecret)
	const good = `{"message_id": "x@elsewhere.example"}`

	for _, authorization := range []string{"", basic(""), basic("a guess"), "Bearer a guess"} {
		assert.Equal(t, http.StatusUnauthorized, post(kit, authorization, good).Status)
	}
	for _, body := range []string{"", "{}", "[]", `{"message_id": 4}`} {
		assert.Equal(t, http.StatusBadRequest, post(kit, basic(secret), body).Status, body)
	}
	assert.Equal(t, http.StatusUnauthorized, post(kit.Another(), "", good).Status, "a server with no secret")
}
