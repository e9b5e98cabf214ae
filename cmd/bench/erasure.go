package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// erasure looks for five guests of a big hotel on the privacy page, by address and by number.
func (l *lab) erasure(ctx context.Context) error {
	const searches = 5
	return l.withBigHotel(ctx, func(s *site, server *process.Server, owner *http.Client) error {
		for _, by := range []string{"email", "phone"} {
			var times timings
			for n := range searches {
				var id, typed string
				err := s.db.QueryRow(ctx, `SELECT id::text, `+by+` FROM enquiries ORDER BY enquiries.id OFFSET $1 LIMIT 1`,
					n*l.BigHotel/searches).Scan(&id, &typed)
				if err != nil {
					return err
				}
				took, err := findGuest(owner, server.URL, typed, id)
				if err != nil {
					return err
				}
				times.each = append(times.each, took)
			}
			measure := fmt.Sprintf("Finding a guest for erasure by %s among %d, the slowest of %d (median %s)", by, l.BigHotel, searches, ms(times.percentile(50)))
			l.report.addTime(measure, times.percentile(100), time.Second)
		}
		return nil
	})
}

// findGuest fails unless the page has the guest's enquiry ticked.
func findGuest(owner *http.Client, base, typed, id string) (time.Duration, error) {
	start := time.Now()
	response, err := owner.PostForm(base+"/hotels/"+largeHotel+"/settings/privacy", url.Values{"guest": {typed}, "_press": {rand.Text()}})
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	if err == nil && !bytes.Contains(page, []byte(`value="`+id+`" checked`)) {
		err = fmt.Errorf("the search for %s answered %s, without its enquiry ticked", typed, response.Status)
	}
	return time.Since(start), err
}
