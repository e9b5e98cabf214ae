package alert_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

// connections is the relay's default.
const connections = 8

func (l lagoon) enquireMany(n int) {
	testkit.AtOnce(n, func(int) testkit.Answer { return l.Submit(l.hotel, testkit.Submission()) })
	l.Dispatch()
}

// waitingRecords counts the emails whose first record has failed.
func (l lagoon) waitingRecords() int {
	return strings.Count(l.Log(), "its record waits for the database")
}

// refuseRecords has the database answer each record as one that is shutting down does, while all else works.
func (l lagoon) refuseRecords() (restore func()) {
	l.Exec(`CREATE FUNCTION away() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE SQLSTATE ''57P03''; END'`)
	l.Exec(`CREATE TRIGGER away BEFORE INSERT ON alert_attempts FOR EACH ROW EXECUTE FUNCTION away()`)
	return func() { l.Exec(`DROP TRIGGER away ON alert_attempts`) }
}

// requireEachMailedOnce waits until n enquiries are stamped and no job is left to send one again.
func (l lagoon) requireEachMailedOnce(n int) {
	l.T.Helper()
	l.Eventually("every alert is done", func() bool {
		return l.Count(`enquiries WHERE hotel_alerted_at IS NOT NULL`) == n && l.Count(`river_job WHERE queue IN ('alerts', 'mail') AND finalized_at IS NULL`) == 0
	})
	require.Len(l.T, l.Mail.Sent(), n)
	require.Equal(l.T, n, l.Count(`alert_attempts`))
	require.Equal(l.T, n, l.Count(`enquiry_events WHERE kind = 'alert_accepted' AND details->>'Recipient' = ?`, desk))
}

func TestAnEmailAcceptedWhileTheDatabaseIsAwayIsNotSentAgain(t *testing.T) {
	l := open(t)
	var database string
	l.Query(&database, `SELECT current_database()`)
	l.Mail.Stall(mailtest.AtStored)
	l.Enquire(l.hotel)
	l.Eventually("the relay has the email", func() bool { return l.Mail.Hanging() == 1 })

	testkit.Administer(t, `ALTER DATABASE `+database+` ALLOW_CONNECTIONS false`)
	testkit.Administer(t, `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '`+database+`'`)
	l.Mail.Recover()
	l.Eventually("the record has failed", func() bool { return l.waitingRecords() == 1 })
	testkit.Administer(t, `ALTER DATABASE `+database+` ALLOW_CONNECTIONS true`)

	l.Eventually("the database answers", func() bool {
		_, err := l.alerts.Health(t.Context())
		return err == nil
	})
	l.requireEachMailedOnce(1)
}

func TestAKillCouldRepeatOnlyAStatedNumberOfEmails(t *testing.T) {
	const stated = connections + 24
	l := open(t, testkit.NoWorkers)
	restore := l.refuseRecords()
	l.enquireMany(stated + 10)
	l.Another()
	l.Eventually("the others have stood back", func() bool { return l.Count(`river_job WHERE queue = 'alerts'`) > 1 })
	require.Len(t, l.Mail.Sent(), stated, "accepted, and not on record")

	restore()
	l.requireEachMailedOnce(stated + 10)
}

func TestAStopFinishesWhatItHasBegunAndBeginsNothingMore(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	l.enquireMany(3 * connections)
	l.Mail.Stall(mailtest.AtStored)
	sender := l.Another()
	l.Eventually("each connection awaits its answer", func() bool { return l.Mail.Hanging() == connections })

	go sender.Stop()
	<-sender.App.Jobs.Stopping()
	l.Mail.Recover()
	sender.Stop()
	require.Len(t, l.Mail.Sent(), connections)
	require.Equal(t, connections, l.Count(`alerts WHERE state = 'accepted'`))

	l.Another()
	l.requireEachMailedOnce(3 * connections)
}

func TestALockedEnquiryHoldsUpOnlyItsOwnRecord(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	locked := l.Enquire(l.hotel)
	l.enquireMany(3 * connections)

	require.NoError(t, l.App.DB.InHotel(t.Context(), l.scope, "hold an enquiry", func(tx postgres.HotelTx) error {
		_, err := enquiry.Load(tx.Locked(postgres.ForUpdate), locked.ID)
		l.Another()
		l.Mail.WaitFor(t, desk, 3*connections+1)
		l.Eventually("the others are on record", func() bool { return l.Count(`alerts WHERE state = 'accepted'`) == 3*connections })
		return err
	}))
	l.await(locked, desk, alert.Accepted)
	l.requireEachMailedOnce(3*connections + 1)
}
