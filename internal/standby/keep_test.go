package standby_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/i18n"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/standby"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestRacingRetriesMakeOneCopyAndNeverGetAReceipt(t *testing.T) {
	t.Parallel()
	s, sent := inOutage(t), testkit.Submission()

	for _, answer := range testkit.AtOnce(20, func(int) testkit.Answer { return s.standby.Submit(s.lagoon, sent) }) {
		require.Equal(t, "kept", answer.Code, answer.Body)
		assert.Equal(t, sent["submission_key"], *answer.SubmissionKey)
		assert.NotEmpty(t, answer.Header.Get("Retry-After"))
	}
	require.Len(t, s.copies(), 1)

	row := s.delivered()[0]
	assert.Equal(t, row.Reference(), s.keep(s.lagoon, sent).Reference, "also while the primary is up")
	receipt := s.Submit(s.lagoon, sent)
	assert.Equal(t, []any{http.StatusCreated, row.ID}, []any{receipt.Status, receipt.ID})
	assert.Len(t, s.delivered(), 1)
}

func TestAPlainPostIsToldInItsLanguageAndMakesOneRow(t *testing.T) {
	t.Parallel()
	s := inOutage(t)
	form := url.Values{"ihre-email": {"greta@guest.example"}, "nachricht": {"Ein Zimmer im Mai?"}}

	for _, lang := range i18n.Languages() {
		form.Set("csrf_token", strings.Repeat(lang, 16)) // a reload of the hotel's page
		page := plainPost(s.standby, s.lagoon, form, "Accept-Language", lang)
		require.Equal(t, http.StatusAccepted, page.Status)
		assert.Contains(t, page.Body, i18n.For(lang).T("intake.kept"))
		assert.Contains(t, page.Body, s.copies()[0].Reference())
		assert.NotContains(t, page.Body, i18n.For(lang).T("form.received"))
	}

	rows := s.delivered()
	require.Len(t, rows, 1)
	assert.Equal(t, []string{"greta@guest.example", "Ein Zimmer im Mai?"}, []string{rows[0].Email, rows[0].Message})
	assert.Equal(t, "true", plainPost(s.Kit, s.lagoon, form).Header.Get("Idempotent-Replayed"))
}

func TestNoProgramIsRefusedOnTheStrengthOfTheMirror(t *testing.T) {
	t.Parallel()
	s := inOutage(t)
	closed := s.Hotel("Closed")
	require.NoError(t, s.App.Hotels.CloseForm(t.Context(), testkit.Scope(closed), hotel.Main, hotel.Closure{}))
	s.cutAfterRefresh()
	first := testkit.Submission()
	s.keep(s.lagoon, first)

	const notKept = "could not take your enquiry"
	requireNotKept(t, s.standby.Submit(s.Hotel("Added Since"), testkit.Submission()), notKept)
	requireNotKept(t, s.standby.Submit(closed, testkit.Submission()), notKept)
	requireNotKept(t, s.standby.Submit(s.lagoon, testkit.Submission(testkit.Fields{"message": nil})), notKept)
	requireNotKept(t, s.standby.Submit(s.lagoon, testkit.Submission(testkit.Fields{"message": nil, "_form": 2})), notKept)
	requireNotKept(t, s.standby.Submit(s.lagoon, first.With(testkit.Fields{"message": "Other words"})), notKept)
	requireNotKept(t, s.standby.Submit(s.lagoon, testkit.Submission(testkit.Fields{"submission_key": nil})), "submission_key")

	// No setting could make these right.
	assert.Contains(t, s.standby.Submit(s.lagoon, testkit.Submission(testkit.Fields{"email": "ada at home"})).Errors, "email")
	assert.Contains(t, s.standby.Submit(s.lagoon, testkit.Submission(testkit.Fields{"message": nil, "_form": 1})).Errors, "message")
	assert.Equal(t, "malformed", s.standby.Post("lagoon", "application/json", []byte("{")).Code)
	assert.Equal(t, "too_large", s.standby.Submit(s.lagoon, testkit.Submission(testkit.Fields{"x": strings.Repeat("x", 300<<10)})).Code)
	assert.Len(t, s.copies(), 1)

	s.keep(closed, testkit.Submission(testkit.Fields{"_age_ms": 3_600_000})) // written while it was open
}

func TestAPlainPostThatIsNotKeptGetsItsTextBack(t *testing.T) {
	t.Parallel()
	s := inOutage(t)

	page := plainPost(s.standby, s.lagoon, url.Values{"email": {"greta at home"}, "message": {"Ein Zimmer im Mai?"}})

	assert.Equal(t, http.StatusUnprocessableEntity, page.Status)
	assert.Contains(t, page.Body, "Ein Zimmer im Mai?")
	assert.Empty(t, s.copies())
}

func TestAFloodOnOneFormLeavesRoomForOtherHotels(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	quiet, first := s.Hotel("Quiet"), testkit.Submission()
	s.startStandby(func(settings *standby.Settings) { settings.Capacity = 40 << 10 })
	s.cutAfterRefresh()

	s.keep(s.lagoon, first)
	answers := testkit.AtOnce(30, func(int) testkit.Answer { return s.standby.Submit(s.lagoon, testkit.Submission()) })
	kept := 1
	for _, answer := range answers {
		if answer.Code == "kept" {
			kept++
		} else {
			requireNotKept(t, answer, "backup server is full")
		}
	}
	assert.Equal(t, 5, kept, "half of the room, at 4 KiB a copy")
	assert.Len(t, s.copies(), kept)
	s.keep(s.lagoon, first)
	s.keep(quiet, testkit.Submission())

	require.Len(t, s.delivered(), kept+1)
	s.Eventually("there is room again", func() bool { return s.standby.Submit(s.lagoon, testkit.Submission()).Code == "kept" })
}

func TestTheRateLimitHoldsAtTheStandbyAndNotOnTheWayIn(t *testing.T) {
	t.Parallel()
	s, first := inOutage(t, func(c *app.Config) { c.RateLimit = 1 }), testkit.Submission()
	s.Enquire(s.lagoon)
	s.Enquire(s.lagoon)
	require.Equal(t, "rate_limited", s.Submit(s.lagoon, testkit.Submission()).Code)

	s.keep(s.lagoon, first)
	s.keep(s.lagoon, testkit.Submission())
	assert.Equal(t, "rate_limited", s.standby.Submit(s.lagoon, testkit.Submission()).Code)
	s.keep(s.lagoon, first)

	assert.Len(t, s.delivered(), 4)
}

func TestTheBudgetHoldsAtTheStandbyAndNotOnTheWayIn(t *testing.T) {
	t.Parallel()
	s, heavy := inOutage(t, func(c *app.Config) { c.Budget.Bytes = 40_000 }), testkit.Fields{"wishes": strings.Repeat("view ", 10_000)}
	s.Enquire(s.lagoon, heavy)
	require.Equal(t, "rate_limited", s.Submit(s.lagoon, testkit.Submission(heavy)).Code)

	s.keep(s.lagoon, testkit.Submission(heavy))
	assert.Equal(t, "rate_limited", s.standby.Submit(s.lagoon, testkit.Submission(heavy)).Code)
	s.keep(s.lagoon, testkit.Submission())

	assert.Len(t, s.delivered(), 3)
}

func TestNothingIsCalledKeptThatTheDatabaseDidNotCommit(t *testing.T) {
	t.Parallel()
	s := inOutage(t)
	require.NoError(t, s.process.DB.AcrossHotels(t.Context(), "fail at the commit", func(tx postgres.UnscopedTx) error {
		return tx.Exec(`
			CREATE FUNCTION disk_full() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
			CREATE CONSTRAINT TRIGGER disk_full AFTER INSERT ON copies INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION disk_full()`).Error
	}))

	requireNotKept(t, s.standby.Submit(s.lagoon, testkit.Submission()), "not confirmed yet")
	page := plainPost(s.standby, s.lagoon, url.Values{"email": {"greta@guest.example"}, "message": {"Ein Zimmer im Mai?"}})
	assert.Equal(t, http.StatusServiceUnavailable, page.Status)
	assert.Contains(t, page.Body, "Ein Zimmer im Mai?")
}
