package web_test

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit"
)

const (
	figures = "/hotels/lagoon/figures"
	busy    = "Too many of this hotel’s pages or reports are loading at once."
)

// slowDown makes Lagoon's queries of its enquiries run until the returned function is called, without waiting for a lock.
// Heavy work is known by its having no parallel workers.
func (w walk) slowDown(onlyHeavy bool) (end func()) {
	w.kit.Exec(`CREATE TABLE slow AS SELECT id AS hotel_id FROM hotels WHERE slug = 'lagoon'`)
	w.kit.Exec(`CREATE FUNCTION crawl(only_heavy boolean) RETURNS boolean LANGUAGE plpgsql SECURITY DEFINER AS $$ BEGIN
		WHILE EXISTS (SELECT FROM slow WHERE hotel_id = current_hotel())
			AND (NOT only_heavy OR current_setting('max_parallel_workers_per_gather') = '0') LOOP
			PERFORM pg_sleep(0.05);
		END LOOP;
		RETURN true;
	END $$`)
	w.kit.Exec(`CREATE POLICY slow ON enquiries AS RESTRICTIVE USING (crawl(` + strconv.FormatBool(onlyHeavy) + `))`)
	return func() { w.kit.Exec(`DELETE FROM slow`) }
}

// flood opens a page forty times at once. It returns when all but those at work have been asked to try again.
func (w walk) flood(path string, atWork int) (rest func() []testkit.Page) {
	const tabs = 40
	answers := make(chan testkit.Page, tabs)
	for range tabs {
		go func() { answers <- w.owner.Get(path) }()
	}
	for range tabs - atWork {
		page := <-answers
		require.Equal(w.kit.T, http.StatusServiceUnavailable, page.Status)
		require.Contains(w.kit.T, page.Text(), busy)
		require.NotEmpty(w.kit.T, page.Header.Get("Retry-After"))
	}
	return func() []testkit.Page { return testkit.AtOnce(atWork, func(int) testkit.Page { return <-answers }) }
}

func TestFortyFiguresHoldUpNeitherAnotherHotelNorTheirOwnInbox(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	end := w.slowDown(true)

	rest := w.flood(figures, 1)

	assert.Equal(t, http.StatusOK, w.neighbour.Get("/hotels/alpenhof/figures").Status)
	assert.Contains(t, w.desk.Get("/hotels/lagoon/enquiries").Body, guest)
	end()
	assert.Equal(t, http.StatusOK, rest()[0].Status)
}

func TestAHotelsSlowPagesTakeOnlyItsShare(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	end := w.slowDown(false)

	rest := w.flood("/hotels/lagoon/enquiries/"+w.enquiry, 4)

	assert.Equal(t, http.StatusOK, w.neighbour.Get("/hotels/alpenhof/enquiries").Status)
	end()
	for _, page := range rest() {
		assert.Contains(t, page.Body, guest)
	}
}

func TestADesksManyTabsAllLoad(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	paths := []string{figures, "/hotels/lagoon/enquiries", "/hotels/lagoon/enquiries/" + w.enquiry}
	for _, page := range testkit.AtOnce(12, func(i int) testkit.Page { return w.desk.Get(paths[i%len(paths)]) }) {
		assert.Equal(t, http.StatusOK, page.Status)
	}
}

func TestARequestThatWasAbandonedStopsItsQuery(t *testing.T) {
	t.Parallel()
	w := newWalk(t)
	w.slowDown(false)
	crawling := func() int {
		return w.kit.Count(`pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`)
	}
	form := url.Values{"_press": {"one press"}, "guest": {guest}, "format": {"csv"}}.Encode()

	for path, method := range map[string]string{figures: http.MethodGet, settings + "/privacy": http.MethodPost, "/hotels/lagoon/export": http.MethodPost} {
		ctx, leave := context.WithCancel(t.Context())
		request, err := http.NewRequestWithContext(ctx, method, w.kit.URL+path, strings.NewReader(map[string]string{http.MethodPost: form}[method]))
		require.NoError(t, err)
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		var asking sync.WaitGroup
		asking.Go(func() {
			if response, err := w.owner.HTTP.Do(request); err == nil {
				_ = response.Body.Close()
			}
		})
		w.kit.Eventually(path+" is at work", func() bool { return crawling() == 1 })
		leave()
		asking.Wait()
		w.kit.Eventually(path+" has stopped", func() bool { return crawling() == 0 })
	}
}
