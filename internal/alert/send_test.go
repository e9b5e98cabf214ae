package alert_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

func TestTheAlertFollowsWhenTheRelayRecovers(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(*mailtest.Server){
		"down":        (*mailtest.Server).Down,
		"try later":   func(s *mailtest.Server) { s.Answer(mailtest.AtData, 451, "4.3.0 Try later") },
		"our sign-in": func(s *mailtest.Server) { s.Answer(mailtest.AtRecipient, 530, "5.7.0 Authentication required") },
	} {
		t.Run(name, func(t *testing.T) {
			l := open(t)
			fail(l.Mail)
			e := l.Enquire(l.hotel)
			l.await(e, desk, alert.Retrying)
			require.Nil(t, l.Enquiry(l.hotel, e.ID).HotelAlertedAt)
			health, err := l.alerts.Health(t.Context())
			require.NoError(t, err)
			require.True(t, health.RelayFailing())
			require.Equal(t, 1, health.Unsent)

			l.Mail.Recover()
			attempts := l.await(e, desk, alert.Accepted).Attempts
			require.Equal(t, alert.Retrying, attempts[0].State)
			require.Contains(t, attempts[len(attempts)-1].Answer, "250")
			require.NotNil(t, l.Enquiry(l.hotel, e.ID).HotelAlertedAt)
			require.Len(t, l.Mail.Sent(), 1)
			health, err = l.alerts.Health(t.Context())
			require.NoError(t, err)
			require.False(t, health.RelayFailing())
		})
	}
}

func TestARetryKeepsItsMessageIDAndAResendDoesNot(t *testing.T) {
	l := open(t)
	l.Mail.Hang(mailtest.AtStored)
	e := l.Enquire(l.hotel)
	l.Eventually("the relay hangs", func() bool { return l.Mail.Hanging() == 1 })
	require.Equal(t, http.StatusCreated, l.Submit(l.Hotel("Summit"), testkit.Submission()).Status, "guests do not wait for the relay")
	l.Mail.Recover()
	l.await(e, desk, alert.Accepted)

	_, err := l.alerts.Resend(t.Context(), l.scope, e.ID, 1)
	require.NoError(t, err)
	sent := l.Mail.WaitFor(t, desk, 3)
	require.Equal(t, sent[0].MessageID, sent[1].MessageID)
	require.NotEqual(t, sent[0].MessageID, sent[2].MessageID)
}

func TestOneRefusedRecipientDoesNotStopTheOther(t *testing.T) {
	l := open(t)
	e := l.refuseTypo()

	require.Equal(t, "550 5.1.1 No such user", l.await(e, typo, alert.Failed).Answer)
	require.Len(t, l.Mail.SentTo(desk), 1)
	require.True(t, l.log(e).Missed)
	failing, err := l.alerts.FailingRecipients(t.Context(), 10)
	require.NoError(t, err)
	require.Len(t, failing, 1)
	require.Equal(t, []any{"lagoon", typo, 1}, []any{failing[0].HotelSlug, failing[0].Recipient, failing[0].Enquiries})
}

func TestAHangUpAfterAcceptanceIsNotSentAgain(t *testing.T) {
	l := open(t)
	l.Mail.HangUpAfterAccepting()
	for range 2 {
		require.Len(t, l.await(l.Enquire(l.hotel), desk, alert.Accepted).Attempts, 1)
	}
	l.DrainJobs()
	require.Len(t, l.Mail.Sent(), 2)
}

func TestRetriesEndAfterThreeDays(t *testing.T) {
	l := open(t)
	l.Mail.Down()
	e := l.Enquire(l.hotel)
	l.await(e, desk, alert.Retrying)

	l.Exec(`UPDATE alerts SET first_tried_at = now() - interval '71 hours'`)
	l.Eventually("the next attempt is minutes away, and under five", func() bool {
		return l.Count(`river_job WHERE kind = 'alert_send' AND scheduled_at - now() BETWEEN '1 minute' AND '5 minutes'`) == 1
	})
	l.Exec(`UPDATE alerts SET first_tried_at = now() - interval '73 hours'`)
	l.retryNow()
	l.await(e, desk, alert.Failed)
	require.Equal(t, 1, l.missed())
}

func TestAlertsWaitForAServerWithARelay(t *testing.T) {
	l := open(t, testkit.NoMail)
	e := l.Enquire(l.hotel)
	l.await(e, desk, alert.Waiting)
	require.Equal(t, 1, strings.Count(l.Log(), "no mail server is set"))

	l.Another()
	l.await(e, desk, alert.Accepted)
}

func TestTheSweepRevivesAnAlertWhoseJobIsGone(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	e := l.Enquire(l.hotel)
	l.Dispatch()
	for _, whose := range []string{"job_id", "12345"} { // queued, and then claimed
		l.Exec(`UPDATE alerts SET job_id = ` + whose + `; DELETE FROM river_job`)
		l.sweep()
		l.sweep()
		require.Equal(t, 1, l.Count(`river_job WHERE queue = 'alerts'`))
	}

	l.Another()
	l.await(e, desk, alert.Accepted)
}

func TestARemovedRecipientGetsNothingAndTheNewOneIsTold(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	e := l.Enquire(l.hotel)
	l.Dispatch()
	l.sendTo(boss)

	l.Another()
	l.await(e, boss, alert.Accepted)
	l.await(e, desk, alert.Withdrawn)
	require.Empty(t, l.Mail.SentTo(desk))
}

func TestAReplayHurriesAnOverdueAlert(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	fields := testkit.Submission()
	e := l.Enquire(l.hotel, fields)
	l.Dispatch()
	l.giveEachCopyAJob()
	l.Exec(`UPDATE alerts SET state = 'retrying', changed_at = now() - interval '1 minute'`)
	l.Exec(`UPDATE river_job SET state = 'scheduled', scheduled_at = now() + interval '1 hour'`)
	l.Advance(2 * time.Minute)
	l.Another()

	for _, answer := range testkit.AtOnce(8, func(int) testkit.Answer { return l.Submit(l.hotel, fields) }) {
		require.Equal(t, http.StatusCreated, answer.Status)
	}
	l.await(e, desk, alert.Accepted)
	l.DrainJobs()
	require.Len(t, l.Mail.Sent(), 1)
}

func TestWaitingForAConnectionIsNoAttemptAndNoFaultOfTheRelay(t *testing.T) {
	slow := mailtest.Start(t)
	relay, err := mailer.New(slow.URL()+"?connections=1&timeout=1h", "enquiries@hotelierkit.example")
	require.NoError(t, err)
	t.Cleanup(relay.Close)
	l := open(t, func(config *app.Config) { config.Mail = relay })
	slow.Hang(mailtest.AtData)
	l.Enquire(l.hotel)
	l.Eventually("the only connection is in use", func() bool { return slow.Hanging() == 1 })

	e := l.Enquire(l.hotel)
	l.Eventually("the second alert has stood back", func() bool { return l.finishedBatches() > 0 })
	require.Empty(t, l.await(e, desk, alert.Waiting).Attempts)

	slow.Recover()
	require.Len(t, l.await(e, desk, alert.Accepted).Attempts, 1)
}

func TestAnAlertIsWaitingFromTheMomentThatItsEnquiryIsStored(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	l.Enquire(l.hotel)
	for range 2 {
		health, err := l.alerts.Health(t.Context())
		require.NoError(t, err)
		require.Equal(t, 1, health.Unsent)
		require.NotNil(t, health.OldestUnsentAt)
		l.Dispatch()
	}
}

func TestTheJobsOfThePreviousReleaseStillSendTheirCopies(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	l.enquireMany(3)
	l.giveEachCopyAJob()
	l.Another()
	l.requireEachMailedOnce(3)
}
