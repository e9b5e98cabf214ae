package staff_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestBulkResendGivesTheCountFirstAndSendsEachOnce(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	north, south, staff := kit.Hotel("North"), kit.Hotel("South"), kit.Staff()
	kit.Mail.Refuse("desk@north.example", 550, "5.2.2 Mailbox full")
	kit.Mail.Refuse("desk@south.example", 550, "5.2.2 Mailbox full")
	kit.Enquire(north)
	kit.Enquire(north, testkit.Fields{"email": "bo@guest.example", "message": "May we bring a dog?"})
	kit.Enquire(south)
	kit.DrainJobs()

	health := staff.Get("/staff/health").Text()
	assert.Contains(t, health, "desk@north.example")
	assert.Contains(t, health, "Mailbox full")
	assert.Contains(t, staff.Get("/staff?show=missed").Text(), "2 missed alerts")
	kit.Mail.Recover()
	assert.Contains(t, staff.Get("/staff/health/resend").Text(), "Resend 3 missed alerts at 2 hotels?")
	require.Empty(t, kit.Mail.Sent())

	assert.Contains(t, staff.PostForm("/staff/health/resend", nil).Text(), "Queued 3 missed alerts again")
	staff.PostForm("/staff/health/resend", nil)
	kit.DrainJobs()
	assert.Len(t, kit.Mail.SentTo("desk@north.example"), 2)
	assert.Len(t, kit.Mail.SentTo("desk@south.example"), 1)
	assert.Contains(t, staff.Follow(staff.Get("/staff/health/resend")).Text(), "No alert is missed")
}

func TestHealthShowsTheStateOfTheRelay(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t)
	h, staff := kit.Hotel("Lagoon"), kit.Staff()
	kit.Enquire(h)
	kit.DrainJobs()
	assert.Contains(t, staff.Get("/staff/health").Text(), "The relay is accepting alerts")

	kit.Mail.Down()
	kit.Enquire(h, testkit.Fields{"message": "And a cot?"})
	kit.Eventually("the page shows the outage", func() bool {
		page := staff.Get("/staff/health").Text()
		return strings.Contains(page, "The relay is failing") && !strings.Contains(page, "None is waiting")
	})
	assert.Contains(t, kit.Another(testkit.NoMail, testkit.NoWorkers).Staff().Get("/staff/health").Text(), "No mail server is set")
}

func TestSearchFindsHeldSpamAndTellsTheHotelOfTheLook(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	lagoon, other, staff := kit.Hotel("Lagoon"), kit.Hotel("Other"), kit.Staff()
	e := kit.Enquire(lagoon, testkit.Fields{"name": "Çağla Işık", "email": "cagla@guest.example", "phone": "+90 532 123 45 67"})
	kit.Enquire(other)
	kit.Dispatch()
	kit.Exec(`UPDATE enquiries SET spam = true WHERE id = ?`, e.ID)

	for _, typed := range []string{strings.ToLower(e.Reference()), "cagla isik", "cagla@guest.example", "532 123 45 67"} {
		page := staff.Get("/staff/search?q=" + url.QueryEscape(typed))
		assert.Contains(t, page.Text(), "Held as spam", typed)
		assert.Equal(t, e.ID.String(), find(t, page, `href="/hotels/lagoon/enquiries/([\w-]+)"`))
	}
	require.Equal(t, http.StatusOK, staff.Get("/hotels/lagoon/enquiries/"+e.ID.String()).Status)

	log := kit.Owner(lagoon).Get("/hotels/lagoon/settings/audit").Text()
	assert.Contains(t, log, "Saw enquiries in a support search: "+e.Reference())
	assert.Contains(t, log, "Opened /hotels/lagoon/enquiries/"+e.ID.String())
	assert.NotContains(t, kit.Owner(other).Get("/hotels/other/settings/audit").Text(), "Sam Staff")
	assert.Zero(t, kit.Count("audit_log WHERE details::text ILIKE '%cagla%'"), "the log holds no guest data")
}

func TestARefusedAttemptIsFoundWithoutItsText(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	h, staff, key := kit.Hotel("Lagoon"), kit.Staff(), uuid.New()
	refused := testkit.Submission(testkit.Fields{"submission_key": key.String(), "email": "secret.guest.example", "message": "A secret"})
	require.Equal(t, "invalid", kit.Submit(h, refused, "Origin", "https://www.lagoon.example").Code)
	kit.Eventually("the attempt is stored", func() bool { return kit.Count("refused_attempts") == 1 })

	for _, path := range []string{"/search?q=" + enquiry.Reference(key), "/search?q=Lagoon.example", "/search?q=lagoon", "/search", "/hotels/lagoon"} {
		page := staff.Get("/staff" + path).Text()
		for _, part := range []string{"A field was missing or wrong", "(email)", "https://www.lagoon.example", enquiry.Reference(key)} {
			assert.Contains(t, page, part, path)
		}
	}
	assert.Zero(t, kit.Count("refused_attempts r WHERE r::text ILIKE '%secret%'"))
	assert.Contains(t, staff.Get("/staff/search?q=elsewhere.example").Text(), "Nothing found")
}

func TestOwnersPageThroughTheirLogInTheirLanguage(t *testing.T) {
	t.Parallel()
	kit := testkit.New(t, testkit.NoWorkers)
	h := kit.Hotel("Lagoon")
	owner, log := kit.Owner(h), audit.NewLog(kit.App.DB)
	kit.Exec(`UPDATE users SET language = 'de'`)
	for range audit.PageSize {
		require.NoError(t, log.Note(t.Context(), testkit.Scope(h), "console.tested"))
	}

	first := owner.Get("/hotels/lagoon/settings/audit")
	assert.Equal(t, audit.PageSize, strings.Count(first.Text(), "Eine Testbenachrichtigung gesendet"))
	second := owner.Get(find(t, first, `href="([^"]+)" rel="next"`)).Text()
	assert.NotContains(t, second, "Testbenachrichtigung")
	assert.Contains(t, second, "Kommandozeile")
	assert.NotContains(t, second, `rel="next"`)
}
