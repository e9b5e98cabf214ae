package alert_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

func (l lagoon) resendMissed() alert.Resent {
	l.T.Helper()
	done, err := l.alerts.ResendMissed(l.T.Context(), l.scope)
	require.NoError(l.T, err)
	return done
}

func (l lagoon) oldestWait() time.Duration {
	l.T.Helper()
	health, err := l.alerts.Health(l.T.Context())
	require.NoError(l.T, err)
	require.NotNil(l.T, health.OldestUnsentAt)
	return time.Since(*health.OldestUnsentAt)
}

func TestAResendDoesNotDoubleACopyThatIsBeingSent(t *testing.T) {
	l := open(t)
	l.Mail.Stall(mailtest.AtStored)
	e := l.Enquire(l.hotel)
	l.Eventually("the relay has it and has not said so", func() bool { return l.Mail.Hanging() == 1 })
	l.age(e, "6 minutes")

	require.Equal(t, alert.Resent{Enquiries: 1, Emails: 1}, l.resendMissed())
	_, err := l.alerts.Resend(t.Context(), l.scope, e.ID, l.log(e).Ended())
	require.NoError(t, err)
	l.Mail.Recover()
	l.await(e, desk, alert.Accepted)
	l.DrainJobs()

	require.Len(t, l.Mail.Sent(), 1)
	require.Zero(t, l.missed())
}

func TestResendingFromAPageOlderThanTheAcceptanceSendsNothing(t *testing.T) {
	l := open(t)
	l.Mail.Down()
	e := l.Enquire(l.hotel)
	l.await(e, desk, alert.Retrying)
	seen := l.log(e).Ended()
	l.Mail.Recover()
	l.await(e, desk, alert.Accepted)

	done, err := l.alerts.Resend(t.Context(), l.scope, e.ID, seen)
	require.NoError(t, err)
	require.Zero(t, done.Emails)
}

func TestOneRecipientWhoIsKeptWaitingIsMissedAndNamed(t *testing.T) {
	t.Parallel()
	for _, answer := range []string{"4.2.2 Mailbox full", "4.3.1 Insufficient system storage"} {
		t.Run(answer, func(t *testing.T) {
			l := open(t)
			l.sendTo(desk, boss)
			l.Mail.Refuse(boss, 452, answer)
			e := l.Enquire(l.hotel)
			l.await(e, desk, alert.Accepted)
			l.await(e, boss, alert.Retrying)
			require.Zero(t, l.missed())

			l.age(e, "14 minutes")
			require.Equal(t, 1, l.missed())
			l.Eventually("the recipient is named", func() bool {
				failing, err := l.alerts.FailingRecipientsOf(t.Context(), l.scope)
				return err == nil && len(failing) == 1 && failing[0].Recipient == boss && failing[0].Answer == "452 "+answer
			})

			l.Mail.Recover()
			l.await(e, boss, alert.Accepted)
			require.Zero(t, l.missed())
			require.Len(t, l.Mail.Sent(), 2)
		})
	}
}

func TestAResendKeepsTheAgeOfWhatNeverArrived(t *testing.T) {
	l := open(t)
	failed := l.refuseTypo()
	l.sendTo(desk, boss)
	l.Mail.Down()
	waiting := l.Enquire(l.hotel)
	l.await(waiting, desk, alert.Retrying)

	l.age(waiting, "20 minutes")
	l.resendMissed()
	require.Greater(t, l.oldestWait(), 20*time.Minute)
	l.age(failed, "1 hour")
	require.Greater(t, l.oldestWait(), time.Hour)
}

func TestAnExtraCopyOfAnOldAlertHasFiveMinutesOfItsOwn(t *testing.T) {
	l := open(t)
	e := l.Enquire(l.hotel)
	l.await(e, desk, alert.Accepted)
	l.age(e, "30 days")
	l.Exec(`UPDATE enquiries SET hotel_alerted_at = received_at`)
	l.Mail.Down()

	_, err := l.alerts.Resend(t.Context(), l.scope, e.ID, 1)
	require.NoError(t, err)
	require.Zero(t, l.missed())
	require.Less(t, l.oldestWait(), time.Hour)
	l.Exec(`UPDATE alerts SET created_at = created_at - interval '6 minutes'`)
	require.Equal(t, 1, l.missed())
}

func TestATestIsPassedOnlyWhileEveryRecipientsLatestWasAccepted(t *testing.T) {
	l := open(t)
	passed := func() bool { return l.Count("tested_hotels") == 1 }
	test := func() {
		require.NoError(t, l.alerts.SendTest(t.Context(), l.scope))
		l.DrainJobs()
	}
	test()
	require.True(t, passed())

	l.sendTo(desk, boss)
	require.False(t, passed(), "the new address is untried")
	test()
	require.True(t, passed())

	_, err := l.alerts.RecordReport(t.Context(), letter.Report{MessageID: l.Mail.SentTo(desk)[1].MessageID, Reason: "Gone"})
	require.NoError(t, err)
	require.False(t, passed(), "whatever came of an earlier test")
	l.sendTo(boss)
	require.True(t, passed())
}

func TestALeaderWithNoRelayKeepsTheMailThatAKilledProcessHeld(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	owner := l.Owner(l.hotel).User.Email
	require.NoError(t, l.App.Accounts.RequestReset(t.Context(), owner, account.Client{}))
	l.Enquire(l.hotel)
	l.Dispatch()
	l.Exec(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() - interval '5 minutes' WHERE queue IN ('alerts', 'mail')`)
	l.Exec(`UPDATE alerts SET job_id = (SELECT id FROM river_job WHERE queue = 'alerts')`)

	l.Another(testkit.NoMail)
	l.Eventually("the jobs are rescued", func() bool { return l.Count(`river_job WHERE queue IN ('alerts', 'mail') AND state = 'running'`) == 0 })
	require.Equal(t, 2, l.Count(`river_job WHERE queue IN ('alerts', 'mail') AND finalized_at IS NULL AND attempt = 1`))

	l.Another()
	l.Mail.WaitFor(t, owner, 1)
	l.Mail.WaitFor(t, desk, 1)
}
