package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

const allFigures = "/hotels/" + largeHotel + "/figures?period=36m"

// figures keeps forty Figures pages of a big hotel loading, while other guests write and another hotel reads its inbox.
func (l *lab) figures(ctx context.Context) error {
	return l.withBigHotel(ctx, func(s *site, server *process.Server, owner *http.Client) error {
		neighbour, err := s.ownerOf(ctx, server, busyHotel(0))
		if err != nil {
			return err
		}
		alone, err := desk{url: server.URL, owner: owner}.fetch(ctx, pageAt(allFigures), 0)
		if err != nil {
			return err
		}
		l.report.addTime(fmt.Sprintf("Figures of %d enquiries, alone", l.BigHotel), alone, time.Second)

		others := bystanders{s, server, desk{url: server.URL, owner: neighbour}}
		usualPage, usualIntake, err := others.during(ctx, func() error { time.Sleep(2 * l.Round); return nil })
		if err != nil {
			return err
		}
		var crowd crowd
		page, intake, err := others.during(ctx, func() error { return crowd.load(owner, server.URL+allFigures, l.Figures, 2*l.Round) })
		if err != nil {
			return err
		}
		l.report.addTime(fmt.Sprintf("The slowest answer to %d Figures at once (%d shown, %d asked to try again)",
			l.Figures, crowd.shown.Load(), crowd.refused.Load()), crowd.times.percentile(100), 10*time.Second)
		l.report.addDelay("Another hotel's inbox meanwhile, p99", usualPage, page)
		l.report.addOtherGuests(usualIntake, intake)
		return s.checkRows(ctx)
	})
}

func pageAt(path string) page {
	return page{request: func([]string, int) (string, string) { return path, "</html>" }}
}

// bystanders are those whom a big hotel must not delay.
type bystanders struct {
	site      *site
	server    *process.Server
	neighbour desk
}

// during times the neighbour's inbox, twenty times a second, and intake, for as long as the work takes.
func (b bystanders) during(ctx context.Context, work func() error) (pages, intake timings, err error) {
	done, inbox := make(chan struct{}), pageAt("/hotels/"+busyHotel(0)+"/enquiries")
	var reading errgroup.Group
	reading.Go(func() (err error) {
		pages, err = load{connections: 4, rate: 20, length: time.Hour, until: done}.run(ctx, b.server.Addr, func(_ *line, n int) error {
			_, err := b.neighbour.fetch(ctx, inbox, n)
			return err
		})
		return err
	})
	intake, err = b.site.otherGuests(ctx, b.server, work)
	close(done)
	err = errors.Join(err, reading.Wait())
	return pages, intake, err
}

// crowd is many tabs of one person, each of which reloads as soon as it has its answer.
type crowd struct {
	shown, refused atomic.Int64
	times          timings
}

func (c *crowd) load(client *http.Client, address string, tabs int, length time.Duration) error {
	var group errgroup.Group
	each, end := make([]timings, tabs), time.Now().Add(length)
	for tab := range each {
		group.Go(func() error {
			for start := time.Now(); start.Before(end); start = time.Now() {
				if err := c.open(client, address); err != nil {
					return err
				}
				each[tab].each = append(each[tab].each, time.Since(start))
			}
			return nil
		})
	}
	err := group.Wait()
	for _, times := range each {
		c.times.merge(times)
	}
	return err
}

func (c *crowd) open(client *http.Client, address string) error {
	response, err := client.Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		c.shown.Add(1)
	case http.StatusServiceUnavailable:
		c.refused.Add(1)
	default:
		return fmt.Errorf("%s answered %s", address, response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
