package alert_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestSpamIsHeldUntilSomeoneReleasesIt(t *testing.T) {
	l := open(t)
	e := l.Enquire(l.hotel, testkit.Fields{"message": "We offer SEO and backlinks: https://rank.example"})
	l.DrainJobs()
	require.Equal(t, []string{"links", "topic", "pitch", "no_stay"}, l.Enquiry(l.hotel, e.ID).SpamReasons)
	require.Empty(t, l.Mail.Sent())

	l.judge(e, false)
	l.await(e, desk, alert.Accepted)
	l.judge(e, true)
	l.judge(e, false)
	l.DrainJobs()
	require.Len(t, l.Mail.Sent(), 1, "a second release repeats nothing")
	require.NotContains(t, l.Mail.Sent()[0].Text, "spam")
}

func TestAutofillInTheHoneypotStillAlerts(t *testing.T) {
	l := open(t)
	e := l.Enquire(l.hotel, testkit.Fields{"_gotcha": "Ada Byrne"})
	require.True(t, e.Honeypot)
	l.await(e, desk, alert.Accepted)
}
