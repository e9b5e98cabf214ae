package alert_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/account"
	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

// batch is how many copies a job claims.
const batch = 64

// oneConnection makes the order of arrival that of sending.
func (l lagoon) oneConnection() testkit.Option {
	relay, err := mailer.New(l.Mail.URL()+"?connections=1&timeout=1h", "enquiries@hotelierkit.example")
	require.NoError(l.T, err)
	l.T.Cleanup(relay.Close)
	return func(config *app.Config) { config.Mail = relay }
}

// store gives a hotel enquiries without the time that requests would take.
func (l lagoon) store(h hotel.Hotel, n int) {
	l.Exec(`
		INSERT INTO enquiries (hotel_id, id, name, email, message)
		SELECT ?, gen_random_uuid(), 'Guest ' || n, 'guest' || n || '@post.example', 'We would like a room.' FROM generate_series(1, ?) n`, h.ID, n)
}

// sentBefore counts the mails to one address that came before the last to another.
func (l lagoon) sentBefore(counted, last string) (n int) {
	sent, seen := l.Mail.Sent(), false
	for _, mail := range slices.Backward(sent) {
		if seen = seen || mail.To == last; seen && mail.To == counted {
			n++
		}
	}
	return n
}

func TestHotelsTakeTurnsAllTheWayToTheRelay(t *testing.T) {
	const flood, quiet = 400, 40
	l := open(t, testkit.NoWorkers)
	summit := l.Hotel("Summit")
	l.store(l.hotel, flood)
	l.Dispatch()
	l.Mail.Stall(mailtest.AtData)
	l.Another(l.oneConnection())
	l.Eventually("the flood has reached the relay", func() bool { return l.Mail.Hanging() == 1 })

	l.store(summit, quiet)
	l.Eventually("the quiet hotel's alerts wait", func() bool { return l.Count(`alerts WHERE hotel_id = ?`, summit.ID) == quiet })
	l.Mail.Recover()
	l.Mail.WaitFor(t, "desk@summit.example", quiet)
	require.LessOrEqual(t, l.sentBefore(desk, "desk@summit.example"), batch+quiet, "the batch that had begun, and then one for one")
	l.Mail.WaitFor(t, desk, flood)
}

func TestMoreHotelsThanABatchHoldsEachGetATurnBeforeAnyGetsASecond(t *testing.T) {
	const hotels = batch + 40
	l := open(t, testkit.NoWorkers)
	for i := range hotels {
		l.store(l.Hotel(fmt.Sprint("Inn", i)), 2)
	}
	l.Dispatch()
	l.Another(l.oneConnection())
	l.Eventually("all are sent", func() bool { return l.Count(`alerts WHERE state = 'accepted'`) == 2*hotels })

	reached := map[string]bool{}
	for _, mail := range l.Mail.Sent()[:hotels] {
		reached[mail.To] = true
	}
	require.Len(t, reached, hotels)
	require.Len(t, l.Mail.Sent(), 2*hotels)
}

func TestOtherMailDoesNotWaitBehindABacklogOfAlerts(t *testing.T) {
	const flood = 400
	l := open(t, testkit.NoWorkers)
	owner := l.Owner(l.hotel).User.Email
	l.store(l.hotel, flood)
	l.Dispatch()
	require.NoError(t, l.App.Accounts.RequestReset(t.Context(), owner, account.Client{}))
	l.Mail.Stall(mailtest.AtData)
	l.Another(l.oneConnection())
	l.Eventually("both wait for the relay", func() bool {
		return l.Mail.Hanging() == 1 && l.Count(`river_job WHERE queue = 'mail' AND state = 'running'`) == 1
	})

	l.Mail.Recover()
	l.Mail.WaitFor(t, owner, 1)
	require.Less(t, l.sentBefore(desk, owner), flood/2)
}

func TestAllMailPausesWhileTheRelayTakesNoneAndThenGoesOn(t *testing.T) {
	const waiting = 200
	l := open(t, testkit.NoWorkers)
	l.store(l.hotel, waiting)
	l.Dispatch()
	l.Mail.Answer(mailtest.AtHello, 421, "4.3.2 Service not available")
	sender := l.Another()
	l.Eventually("mail is paused", func() bool { return strings.Contains(sender.Log(), "mail is paused") })
	l.Eventually("a batch has given up its turn", func() bool { return l.finishedBatches() > 0 })

	tried := l.Count(`alert_attempts`)
	l.Eventually("a probe has been made", func() bool { return l.Count(`alert_attempts`) > tried })
	require.Less(t, l.Count(`alert_attempts`), waiting/3, "the rest have not been tried")
	health, err := l.alerts.Health(t.Context())
	require.NoError(t, err)
	require.Contains(t, health.RelayAnswer, "421")

	l.Mail.Recover()
	l.Eventually("all are sent", func() bool { return l.Count(`alerts WHERE state = 'accepted'`) == waiting })
	require.Len(t, l.Mail.Sent(), waiting)
}

func TestOneHotelsFailingMailPausesNobody(t *testing.T) {
	const failing = 60
	l := open(t)
	l.Mail.Refuse(desk, 450, "4.7.1 Greylisted")
	l.store(l.hotel, failing)
	l.Eventually("each has been tried", func() bool { return l.Count(`alerts WHERE state = 'retrying'`) == failing })
	require.NotContains(t, l.Log(), "mail is paused")
}

func TestAnUnreadableEnquiryHoldsUpNoOtherInItsBatch(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	bad := l.Enquire(l.hotel)
	l.enquireMany(5)
	l.Exec(`UPDATE enquiries SET answers = '"no list"' WHERE id = ?`, bad.ID)
	l.Another()
	l.Eventually("the others are sent", func() bool { return l.Count(`alerts WHERE state = 'accepted'`) == 5 })

	l.Exec(`UPDATE enquiries SET answers = NULL WHERE id = ?`, bad.ID)
	l.await(bad, desk, alert.Accepted)
	l.requireEachMailedOnce(6)
}

func TestABatchThatRunsOutOfTimeHandsTheTurnToTheNextHotel(t *testing.T) {
	l := open(t, testkit.NoWorkers)
	l.store(l.hotel, 3)
	l.store(l.Hotel("Summit"), 3)
	l.Dispatch()
	l.Mail.Stall(mailtest.AtData)
	l.Another(l.oneConnection())
	l.Eventually("the rest have been given back", func() bool { return l.Count(`river_job WHERE queue = 'alerts'`) > 1 })

	l.Mail.Recover()
	l.Mail.WaitFor(t, desk, 2)
	require.NotEqual(t, l.Mail.Sent()[0].To, l.Mail.Sent()[1].To)
}
