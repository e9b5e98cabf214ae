package standby_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/insight"
	"github.com/hotelierkit/enquiries/internal/standby"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func TestAGuestWhoLeftIsStoredWithHerTimeAndTheHotelIsAlerted(t *testing.T) {
	t.Parallel()
	s := inOutage(t)
	s.config.Now = func() time.Time { return s.Now().Add(-3 * time.Hour) } // the standby's clock is wrong
	s.startStandby()
	sentAt := s.Now()
	s.keep(s.lagoon, testkit.Submission(testkit.Fields{"_age_ms": 120_000}))
	s.Advance(10 * time.Minute)

	row := s.delivered()[0]

	assert.WithinDuration(t, sentAt.Add(-2*time.Minute), row.WrittenAt, 30*time.Second)
	assert.WithinDuration(t, sentAt, *row.KeptAt, 30*time.Second)
	assert.WithinDuration(t, s.Now(), row.ReceivedAt, 30*time.Second)
	assert.Contains(t, s.Mail.WaitFor(t, desk, 1)[0].Text, row.Message)
	assert.Contains(t, s.Owner(s.lagoon).Get(enquiry.Path("lagoon", row.ID)).Text(), "arrived through the backup server")
	s.Enquire(s.lagoon)
	figures, err := s.App.Insights.Figures(t.Context(), testkit.Scope(s.lagoon), insight.Days)
	require.NoError(t, err)
	assert.Equal(t, 1, figures.Rescued)
}

func TestACopyIsStoredThoughItsFormHasClosedAndChanged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	ctx, scope := t.Context(), testkit.Scope(s.lagoon)
	ask := func(name, label string) {
		question := hotel.Question{Name: name, Kind: hotel.TextQuestion, Label: hotel.Text{Default: label}, Required: true}
		require.NoError(t, s.App.Hotels.PublishForm(ctx, scope, hotel.Main, hotel.Definition{Questions: []hotel.Question{question}}))
	}
	ask("pets", "Any pets?")
	s.startStandby()
	s.cutAfterRefresh()
	ask("diet", "Your diet")
	require.NoError(t, s.App.Hotels.CloseForm(ctx, scope, hotel.Main, hotel.Closure{}))
	sent := testkit.Submission(testkit.Fields{"pets": "A beagle"})
	s.keep(s.lagoon, sent)

	row := s.delivered()[0]

	assert.True(t, row.AfterClosing)
	assert.Equal(t, []enquiry.Answer{{Name: "pets", Label: "Any pets?", Values: []string{"A beagle"}}}, row.Answers)
	assert.Equal(t, row.ID, s.Submit(s.lagoon, sent).ID, "her browser gets the receipt")
}

func TestACopyIsReadExactlyAsThePrimaryWouldHaveReadTheRequest(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	twin := s.Hotel("Twin")
	s.startStandby(func(settings *standby.Settings) { settings.Capacity = 64 << 20 })
	s.cutAfterRefresh()
	anyBytes := rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 12), func(b []byte) string { return string(b) })
	text := rapid.OneOf(anyBytes, rapid.String(), rapid.SampledFrom([]string{"24.09.2027", "2", "two\x00 rooms", "M\xfcller"}))
	name := rapid.OneOf(anyBytes, rapid.SampledFrom([]string{"anreise", "adults", "_gotcha", "_files", "_page", "_charset_", "vorname"}))

	rapid.Check(t, func(t *rapid.T) {
		form := url.Values(rapid.MapOfN(name, rapid.SliceOfN(text, 0, 2), 0, 5).Draw(t, "fields"))
		form["submission_key"], form["email"] = []string{uuid.NewString()}, []string{"ada@guest.example"}
		headers := []string{"Origin", "https://site.example", "Referer", "https://site.example/de", "Accept-Language", "de-AT"}
		stored := plainPost(s.Kit, twin, form, headers...).Status == http.StatusSeeOther
		require.Equal(t, stored, plainPost(s.standby, s.lagoon, form, headers...).Status == http.StatusAccepted)
	})

	byHotel := map[bool][]enquiry.Enquiry{}
	for _, e := range s.delivered() {
		copied := e.HotelID == s.lagoon.ID
		e.HotelID, e.ID, e.WrittenAt, e.ReceivedAt = twin.ID, enquiry.ID{}, time.Time{}, time.Time{}
		e.KeptAt, e.DispatchedAt, e.HotelAlertedAt, e.Spam, e.SpamReasons = nil, nil, nil, false, nil
		byHotel[copied] = append(byHotel[copied], e)
	}
	require.Greater(t, len(byHotel[true]), 50)
	assert.ElementsMatch(t, byHotel[false], byHotel[true])
}

func TestOnlyThePrimarysVerdictOnThatCopyDeletesIt(t *testing.T) {
	t.Parallel()
	s, sent := inOutage(t), testkit.Submission()
	s.keep(s.lagoon, sent)
	receipt := fmt.Sprintf(`{"submission_key":%q,"received":true}`, sent["submission_key"])
	answer := func(handled string, status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-App-Handled", handled)
			w.Header().Set("Location", s.URL+standby.CopiesPath)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	wrong := []http.HandlerFunc{
		answer("", http.StatusOK, receipt),
		answer("1", http.StatusOK, `{"submission_key":"`+uuid.NewString()+`","received":true}`),
		answer("1", http.StatusTemporaryRedirect, receipt),
		answer("1", http.StatusNotFound, `{"outcome":"refused","code":"not_found"}`),
		func(_ http.ResponseWriter, r *http.Request) { // stored, and the answer lost
			s.App.Routes.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		},
	}
	var offers atomic.Int32
	s.answerInPlace(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != standby.CopiesPath {
			s.App.Routes.ServeHTTP(w, r)
			return
		}
		wrong[min(int(offers.Add(1)), len(wrong))-1](w, r)
	})

	s.Eventually("it is offered again after each", func() bool { return int(offers.Load()) > len(wrong) })
	assert.Nil(t, s.copies()[0].RefusedAt)
	assert.Len(t, s.delivered(), 1)
}

func TestCopiesThatAlwaysFailHoldUpNoOther(t *testing.T) {
	t.Parallel()
	s := inOutage(t)
	const unlucky = 70 // more than a batch
	for range unlucky {
		s.keep(s.lagoon, testkit.Submission(testkit.Fields{"padding": strings.Repeat("x", 1000)}))
	}
	s.keep(s.lagoon, testkit.Submission())

	s.answerInPlace(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > 1000 {
			w.WriteHeader(http.StatusRequestEntityTooLarge) // as a proxy might
			return
		}
		s.App.Routes.ServeHTTP(w, r)
	})

	s.Eventually("the last one is delivered", func() bool { return len(s.copies()) == unlucky })
	assert.Len(t, s.delivered(), unlucky+1)
}

func TestWhatThePrimaryRefusesIsHeldForFourteenDays(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	ctx, gone, suspended := t.Context(), s.Hotel("Gone"), s.Hotel("Suspended")
	s.startStandby()
	s.cutAfterRefresh()
	erased, earlier := testkit.Submission(), testkit.Submission()
	s.Erase(s.lagoon, s.Submit(s.lagoon, erased).ID)
	s.Submit(s.lagoon, earlier)
	changed := earlier.With(testkit.Fields{"message": "Two rooms, in fact."})
	s.keep(s.lagoon, erased)
	s.keep(s.lagoon, changed)
	s.keep(gone, testkit.Submission())
	s.keep(suspended, testkit.Submission())
	require.NoError(t, s.App.Hotels.Delete(ctx, testkit.Scope(gone)))
	require.NoError(t, s.App.Hotels.Suspend(ctx, testkit.Scope(suspended)))
	awaitRefusals := func(want ...fault.Code) {
		t.Helper()
		s.Eventually(fmt.Sprint("the standby holds ", want), func() bool {
			var codes []fault.Code
			for _, c := range s.copies() {
				codes = append(codes, c.Refusal)
			}
			return fmt.Sprint(codes) == fmt.Sprint(want)
		})
	}

	s.mend()
	awaitRefusals(fault.KeyReused, fault.UnknownHotel, fault.Closed)
	requireNotKept(t, s.standby.Submit(s.lagoon, changed), "not confirmed yet")
	assert.Equal(t, 1, s.Count("enquiries WHERE status <> 'erased'"), "the erased one has not come back")
	staff := s.Staff()
	s.Eventually("staff see it", func() bool {
		return strings.Contains(staff.Get("/staff/health").Text(), "holds 3 enquiries that this server refused")
	})

	require.NoError(t, s.App.Hotels.Reinstate(ctx, testkit.Scope(suspended)))
	require.NoError(t, s.process.Refresh(ctx))
	awaitRefusals(fault.KeyReused, fault.UnknownHotel)
	assert.Equal(t, 1, s.Count("enquiries WHERE hotel_id = ?", suspended.ID))

	s.cut()
	s.keep(s.lagoon, testkit.Submission())
	s.Advance(14*24*time.Hour - time.Hour)
	require.NoError(t, s.process.Sweep(ctx))
	assert.Len(t, s.copies(), 3)
	s.Advance(2 * time.Hour)
	require.NoError(t, s.process.Sweep(ctx))
	awaitRefusals("") // one that waits is never given up
}

func TestTheLargestSubmissionGetsThrough(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.startStandby(func(settings *standby.Settings) { settings.Capacity = 16 << 20 })
	s.cutAfterRefresh()
	var body bytes.Buffer
	part := func(disposition, content string) {
		fmt.Fprintf(&body, "--b\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n", disposition, content)
	}
	part(`name="email"`, "ada@guest.example")
	for range 9000 {
		part(`name="file"; filename="`+strings.Repeat("<", 29)+`"`, "") // each takes six bytes in JSON
	}

	page := s.standby.Post("lagoon", "multipart/form-data; boundary=b", append(body.Bytes(), "--b--"...), "Accept", "text/html")

	require.Equal(t, http.StatusAccepted, page.Status)
	assert.Contains(t, page.Body, "Attached files were left out")
	assert.NotEmpty(t, s.delivered()[0].FilesLeftOut)
}

func TestCopiesForALockedHotelHoldUpNoOtherHotels(t *testing.T) {
	t.Parallel()
	s := newSite(t, testkit.NoWorkers)
	other := s.Hotel("Other")
	s.startStandby()
	s.cutAfterRefresh()
	const locked = 40
	for range locked {
		s.keep(s.lagoon, testkit.Submission())
	}
	s.keep(other, testkit.Submission())
	release := s.Hold(`SELECT FROM hotels WHERE id = $1 FOR UPDATE`, s.lagoon.ID.UUID)

	var offers, placeOfOther atomic.Int32
	s.answerInPlace(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == standby.CopiesPath {
			body, _ := io.ReadAll(r.Body)
			if n := offers.Add(1); bytes.Contains(body, []byte(`"other"`)) {
				placeOfOther.CompareAndSwap(0, n)
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		s.App.Routes.ServeHTTP(w, r)
	})

	s.Eventually("the other hotel has its enquiry", func() bool { return s.Count("enquiries") == 1 })
	assert.Less(t, int(placeOfOther.Load()), locked/2)
	release()
	s.Eventually("so has the locked one", func() bool { return s.Count("enquiries") == locked+1 })
}
