//go:build slow

package alert_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

func through(t *testing.T, url string) testkit.Option {
	relay, err := mailer.New(url, "HotelierKit <enquiries@forms.example>")
	require.NoError(t, err)
	t.Cleanup(relay.Close)
	return func(config *app.Config) { config.Mail = relay }
}

func TestSlowPostfixDeliversDefersOrRefusesEachCopy(t *testing.T) {
	const hyphens, elsewhere = "desk@ab--cd.example", "desk@elsewhere.example"
	postfix := mailtest.StartPostfix(t, []string{desk, boss, hyphens},
		"smtpd_recipient_restrictions = check_recipient_access inline:{ {"+boss+" = 452 4.3.1 Insufficient system storage} }")
	l := open(t, through(t, postfix.URL()))
	l.sendTo(desk, hyphens, boss, typo, elsewhere)
	e := l.Enquire(l.hotel, testkit.Fields{"name": "Zoë Işık", "message": "Grüße\n.\nfrom us"})

	require.Contains(t, l.await(e, desk, alert.Accepted).Answer, "250 2.0.0 Ok: queued as")
	require.Contains(t, l.await(e, typo, alert.Failed).Answer, "550 5.1.1")
	require.Contains(t, l.await(e, boss, alert.Retrying).Answer, "452 4.3.1")
	require.Contains(t, l.await(e, elsewhere, alert.Retrying).Answer, "Relay access denied", "the relay's settings can be put right")

	l.Eventually("both mailboxes have it", func() bool { return len(postfix.Delivered(desk))+len(postfix.Delivered(hyphens)) == 2 })
	mail := postfix.Delivered(hyphens)[0]
	require.Contains(t, mail.Subject, "Zoë Işık")
	require.Contains(t, mail.Text, "Grüße\n.\nfrom us")
	require.Contains(t, string(mail.Raw), "Received: from forms.example ")
	found, err := l.alerts.RecordReport(t.Context(), letter.Report{MessageID: mail.MessageID, Reason: "Gone"})
	require.NoError(t, err)
	require.True(t, found, "the Message-ID came through")
	l.await(e, hyphens, alert.Bounced)
}

func TestSlowPostfixRefusingOurGreetingFailsNoRecipient(t *testing.T) {
	postfix := mailtest.StartPostfix(t, []string{desk})
	l := open(t, through(t, postfix.URL()+"?helo=web1"))
	e := l.Enquire(l.hotel)

	refused := l.await(e, desk, alert.Retrying)
	require.Contains(t, refused.Answer, "504 5.5.2 <web1>: Helo command rejected")
	require.True(t, refused.RelayFault)

	misnamed := l.Kit
	l.Kit = l.Another(testkit.NoWorkers)
	misnamed.Stop()
	l.Another(through(t, postfix.URL()))
	l.Eventually("it is delivered with no resend", func() bool { return len(postfix.Delivered(desk)) == 1 })
}

func TestSlowResendingAsPostfixReturnsDoublesNothing(t *testing.T) {
	const enquiries = 81
	postfix := mailtest.StartPostfix(t, []string{desk, boss})
	postfix.Stop()
	l := open(t, through(t, postfix.URL()))
	l.sendTo(desk, boss)
	for n := range enquiries {
		l.Enquire(l.hotel, testkit.Fields{"message": fmt.Sprintf("Is room %d free for our stay?", n)})
	}
	l.Eventually("some copies have been tried, and the rest wait out the pause", func() bool {
		return l.Count(`alerts`) == 2*enquiries && strings.Contains(l.Log(), "mail is paused")
	})
	l.Exec(`UPDATE enquiries SET received_at = received_at - interval '10 minutes'`)

	postfix.Start()
	l.retryNow()
	l.Eventually("the first copies are going", func() bool { return l.Count(`alerts WHERE state = 'accepted'`) > 0 })
	done, err := l.alerts.ResendMissed(t.Context(), l.scope)
	require.NoError(t, err)
	t.Logf("the resend found %d copies unsent", done.Emails)

	l.Eventually("nothing is missed", func() bool { return l.missed() == 0 })
	l.DrainJobs()
	require.Equal(t, 2*enquiries, l.Count(`alert_attempts WHERE state = 'accepted'`))
	l.Eventually("each mailbox has one of each", func() bool {
		return len(postfix.Delivered(desk)) == enquiries && len(postfix.Delivered(boss)) == enquiries
	})
}
