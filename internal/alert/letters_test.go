package alert_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/testkit"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

const guest = "ada@guest.example"

// remindersAt runs the reminder at an hour of the hotel's, some days from now, and returns all so far.
func (l lagoon) remindersAt(days, hour int) []mailtest.Mail {
	l.T.Helper()
	year, month, day := l.hotel.CreatedAt.In(l.hotel.Zone()).Date()
	l.Advance(time.Date(year, month, day+days, hour, 30, 0, 0, l.hotel.Zone()).Sub(l.Now()))
	require.NoError(l.T, l.alerts.Remind(l.T.Context()))
	l.DrainJobs()
	return slices.DeleteFunc(l.Mail.SentTo(desk), func(m mailtest.Mail) bool { return !strings.Contains(m.Subject, "waiting") })
}

func TestOneReminderComesInTheHotelsDaytime(t *testing.T) {
	l := open(t)
	forgotten, answered, junk := l.Enquire(l.hotel), l.Enquire(l.hotel), l.Enquire(l.hotel)
	_, err := l.App.Enquiries.Apply(t.Context(), l.scope, enquiry.Change{Status: enquiry.Replied}, answered.ID)
	require.NoError(t, err)
	l.judge(junk, true)

	require.Empty(t, l.remindersAt(0, 17), "too soon")
	require.Empty(t, l.remindersAt(3, 8), "too early in the day")
	l.set(alert.Settings{RemindAfterHours: 0})
	require.Empty(t, l.remindersAt(3, 9), "turned off")
	l.set(alert.DefaultSettings())

	reminders := l.remindersAt(3, 9)
	require.Len(t, reminders, 1)
	require.Equal(t, "Lagoon: guests waiting for a reply (1)", reminders[0].Subject)
	require.Contains(t, reminders[0].Text, forgotten.ID.String())
	require.NotContains(t, reminders[0].Text, answered.ID.String())
	require.Contains(t, reminders[0].Text, "Held as spam in the last seven days: 1.")

	require.Len(t, l.remindersAt(4, 10), 1, "the same enquiry causes no second one")
	l.Enquire(l.hotel)
	require.Len(t, l.remindersAt(6, 10), 2)
}

func TestTheAcknowledgementRepeatsNothingThatTheGuestTyped(t *testing.T) {
	l := open(t)
	l.Enquire(l.hotel)
	l.DrainJobs()
	require.Empty(t, l.Mail.SentTo(guest), "it is off by default")

	l.set(alert.Settings{Acknowledge: true})
	fields := testkit.Submission(testkit.Fields{"language": "de"})
	e := l.Enquire(l.hotel, fields)
	l.Submit(l.hotel, fields)
	require.NoError(t, l.App.Spam.SetBlockList(t.Context(), l.scope, "cheap furniture"))
	held := l.Enquire(l.hotel, testkit.Fields{"message": "Cheap furniture!"})
	l.DrainJobs()
	l.judge(held, false)
	l.DrainJobs()

	sent := l.Mail.SentTo(guest)
	require.Len(t, sent, 1, "none for the replay or the spam")
	require.Equal(t, "Lagoon hat Ihre Anfrage erhalten ("+e.Reference()+")", sent[0].Subject)
	require.Equal(t, desk, sent[0].ReplyTo.Address)
	for _, typed := range []string{e.Name, e.Message} {
		require.NotContains(t, sent[0].Text+sent[0].HTML+string(sent[0].Raw), typed)
	}
}

func TestAcknowledgementsAreCapped(t *testing.T) {
	l := open(t)
	l.set(alert.Settings{Acknowledge: true})
	addresses := []string{guest, "ADA@guest.example", "ada+1@guest.example", "ada+2@guest.example", guest}
	testkit.AtOnce(len(addresses), func(i int) testkit.Answer {
		return l.Submit(l.hotel, testkit.Submission(testkit.Fields{"email": addresses[i]}))
	})
	l.DrainJobs()
	require.Len(t, l.Mail.Sent(), len(addresses)+alert.AcknowledgementsPerAddress)

	l.Exec(`
		WITH earlier AS (
			INSERT INTO enquiries (hotel_id, id, dispatched_at) SELECT ?, gen_random_uuid(), now() FROM generate_series(1, ?::int)
			RETURNING hotel_id, id)
		INSERT INTO acknowledgements SELECT hotel_id, id, '' FROM earlier`,
		l.hotel.ID, alert.AcknowledgementsPerHotel-alert.AcknowledgementsPerAddress-1)
	for _, address := range []string{"last@guest.example", "late@guest.example"} {
		l.Enquire(l.hotel, testkit.Fields{"email": address})
		l.DrainJobs()
	}
	require.Len(t, l.Mail.SentTo("last@guest.example"), 1)
	require.Empty(t, l.Mail.SentTo("late@guest.example"))
}
