package alert_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

// flooded returns a hotel that is past its budget, and whose next digest waits until the test sends it.
func flooded(t *testing.T) lagoon {
	t.Helper()
	l := open(t, func(c *app.Config) { c.Budget.Bytes = 1 << 20 })
	l.Exec(`INSERT INTO budget_uses (hotel_id, enquiries, bytes, at) VALUES (?, 0, 2e6, now())`, l.hotel.ID)
	l.Exec(`INSERT INTO alert_settings (hotel_id, digest_due_at) VALUES (?, now())`, l.hotel.ID)
	return l
}

// enquireInTurn dispatches each by itself, so that the later ones must find the first one's digest.
func (l lagoon) enquireInTurn(n int) (all []enquiry.Enquiry) {
	for range n {
		all = append(all, l.Enquire(l.hotel))
		l.Dispatch()
	}
	return all
}

func (l lagoon) sendDigests() {
	l.retryNow()
	l.DrainJobs()
}

func TestPastTheBudgetOneDigestTellsOfManyAndStampsThemOnlyOnceAccepted(t *testing.T) {
	l := flooded(t)
	l.SetMailSettings(l.hotel, hotel.MailSettings{Acknowledge: true})
	l.sendTo(desk, boss)
	l.Exec(`INSERT INTO enquiries (hotel_id, id, name) SELECT ?, lpad(to_hex(n), 32, '0')::uuid, 'Guest' FROM generate_series(1, 250) n`, l.hotel.ID)
	last := l.Enquire(l.hotel, testkit.Fields{"message": "See https://files.example/a"})
	l.DrainJobs()
	assert.Empty(t, l.Mail.Sent())
	assert.Zero(t, l.missed())
	assert.Equal(t, 2, l.Count("river_job WHERE kind = 'alert_digest' AND scheduled_at BETWEEN now() + interval '1 minute' AND now() + interval '3 minutes'"))

	l.Mail.Down()
	l.retryNow()
	l.await(last, desk, alert.Retrying)
	assert.Zero(t, l.Count("enquiries WHERE hotel_alerted_at IS NOT NULL"))
	l.Mail.Recover()
	l.Eventually("every copy is accepted", func() bool { return l.Count("alerts WHERE state = 'accepted'") == 2*251 })

	assert.Zero(t, l.Count("enquiries WHERE hotel_alerted_at IS NULL"))
	require.Len(t, l.Mail.Sent(), 2, "and no guest is written to")
	mail := l.Mail.SentTo(desk)[0]
	assert.Contains(t, mail.Subject, "Lagoon: new enquiries (251)")
	assert.Contains(t, mail.Text, "in the inbox: 201.")
	assert.Contains(t, mail.Links(), l.URL+enquiry.Path("lagoon", last.ID))
	assert.Len(t, mail.Links(), 50+1, "none of them the guest's")
}

func TestAHotelsFirstDigestGoesByItselfWithinSeconds(t *testing.T) {
	l := flooded(t)
	l.Exec(`DELETE FROM alert_settings`)

	assert.True(t, l.await(l.Enquire(l.hotel), desk, alert.Accepted).Digest)
}

func TestAFailedOrBouncedDigestIsMissedAndIsResentAsOne(t *testing.T) {
	l := flooded(t)
	all := l.enquireInTurn(3)
	resend := func() {
		t.Helper()
		require.Equal(t, 3, l.missed())
		resent, err := l.alerts.ResendMissed(t.Context(), l.scope)
		require.NoError(t, err)
		assert.Equal(t, alert.Resent{Enquiries: 3, Emails: 1}, resent)
		l.sendDigests()
		assert.Zero(t, l.missed())
	}
	l.Mail.Refuse(desk, 550, "5.1.1 No such user")
	l.sendDigests()
	l.Mail.Recover()
	resend()
	require.Len(t, l.Mail.SentTo(desk), 1)

	for _, delayed := range []bool{true, true, false} {
		found, err := l.alerts.RecordReport(t.Context(), letter.Report{MessageID: l.Mail.SentTo(desk)[0].MessageID, Reason: "Full", Delayed: delayed})
		require.NoError(t, err)
		require.True(t, found)
	}
	assert.Equal(t, 3, l.Count("alert_attempts WHERE state = 'delayed'"))
	resend()
	require.Len(t, l.Mail.SentTo(desk), 2)

	_, err := l.alerts.Resend(t.Context(), l.scope, all[0].ID, l.log(all[0]).Ended())
	require.NoError(t, err)
	assert.Contains(t, l.Mail.WaitFor(t, desk, 3)[2].Subject, "Enquiry from Ada Byrne", "one enquiry is resent whole")
}

func TestADigestFollowsALostJobANewAddressAndSpam(t *testing.T) {
	l := flooded(t)
	all := l.enquireInTurn(3)
	l.Exec(`DELETE FROM river_job WHERE kind = 'alert_digest'`)
	l.sweep()
	l.judge(all[0], true)
	l.sendTo(boss)

	l.Eventually("the new address has had it", func() bool {
		l.sendDigests()
		return l.Count("alerts WHERE state = 'accepted'") == 2
	})

	require.Len(t, l.Mail.Sent(), 1)
	assert.Equal(t, 2, strings.Count(l.Mail.SentTo(boss)[0].Text, "Ada Byrne"))
	assert.Equal(t, 3, l.Count("alerts WHERE state = 'withdrawn'"))
}
