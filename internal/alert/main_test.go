package alert_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	desk = "desk@lagoon.example"
	boss = "boss@lagoon.example"
	typo = "bos@lagoon.example"
)

// lagoon is a running server with one hotel, whose alerts go to desk.
type lagoon struct {
	*testkit.Kit
	hotel  hotel.Hotel
	scope  tenant.Scope
	alerts *alert.Service
}

func open(t *testing.T, options ...testkit.Option) lagoon {
	t.Helper()
	t.Parallel()
	kit := testkit.New(t, options...)
	h := kit.Hotel("Lagoon")
	return lagoon{kit, h, testkit.Scope(h), kit.App.Alerts}
}

func (l lagoon) sendTo(recipients ...string) {
	l.T.Helper()
	require.NoError(l.T, l.App.Hotels.SetRecipients(l.T.Context(), l.scope, recipients))
}

func (l lagoon) log(e enquiry.Enquiry) alert.Log {
	l.T.Helper()
	log, err := l.alerts.Log(l.T.Context(), l.scope, l.Enquiry(l.hotel, e.ID))
	require.NoError(l.T, err)
	return log
}

// await waits for a copy of the enquiry's alert to reach a state.
func (l lagoon) await(e enquiry.Enquiry, recipient string, state alert.State) (found alert.Copy) {
	l.T.Helper()
	l.Eventually("the copy to "+recipient+" is "+string(state), func() bool {
		for _, found = range l.log(e).Copies {
			if found.Recipient == recipient && found.State == state {
				return true
			}
		}
		return false
	})
	return found
}

func (l lagoon) missed() int {
	l.T.Helper()
	count, err := l.alerts.CountMissed(l.T.Context(), l.scope)
	require.NoError(l.T, err)
	return count
}

func (l lagoon) sweep() {
	l.T.Helper()
	require.NoError(l.T, l.alerts.Sweep(l.T.Context()))
}

func (l lagoon) age(e enquiry.Enquiry, by string) {
	l.Exec(`UPDATE enquiries SET received_at = received_at - ?::interval WHERE id = ?`, by, e.ID)
}

func (l lagoon) judge(e enquiry.Enquiry, spam bool) {
	l.T.Helper()
	_, err := l.App.Enquiries.Apply(l.T.Context(), l.scope, enquiry.Change{Spam: &spam}, e.ID)
	require.NoError(l.T, err)
}

// retryNow spares a test the wait for the next attempt.
func (l lagoon) retryNow() {
	l.Exec(`UPDATE river_job SET state = 'available', scheduled_at = now() WHERE state IN ('available', 'scheduled') AND queue = 'mail'`)
}

// refuseTypo adds a recipient who does not exist, and returns an enquiry whose alert is missed for it.
func (l lagoon) refuseTypo() enquiry.Enquiry {
	l.T.Helper()
	l.sendTo(desk, typo)
	l.Mail.Refuse(typo, 550, "5.1.1 No such user")
	e := l.Enquire(l.hotel)
	l.await(e, typo, alert.Failed)
	l.await(e, desk, alert.Accepted)
	return e
}

// giveEachCopyAJob replaces the batches with jobs as the previous release made them, which is also how a retry waits.
func (l lagoon) giveEachCopyAJob() {
	l.Exec(`
		DELETE FROM river_job;
		WITH jobs AS (
			INSERT INTO river_job (kind, queue, args, max_attempts)
			SELECT 'alert_send', 'mail', jsonb_build_object('hotel', hotel_id, 'alert', id), 25 FROM alerts RETURNING id, args)
		UPDATE alerts SET job_id = jobs.id FROM jobs WHERE alerts.id::text = jobs.args->>'alert'`)
}

func (l lagoon) finishedBatches() int {
	return l.Count(`river_job WHERE queue = 'alerts' AND state = 'completed'`)
}
