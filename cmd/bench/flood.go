package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

const (
	floodedHotel = emptyHotel
	// guestRate is the real enquiries a second, to the flooded hotel and to the others.
	guestRate = 4
)

// floodRun is what happened during a flood.
type floodRun struct {
	sent, taken   atomic.Int64
	guests, gotIn atomic.Int64

	mu               sync.Mutex
	alerts, searches timings
}

// flood sends one form large bodies from ever new addresses, while real guests write to that hotel and to others, and its owner searches.
func (l *lab) flood(ctx context.Context) error {
	return l.withSite(ctx, func(s *site) error {
		s.usualBudget = true
		s.watching.Store(true)
		if err := s.AddUser(ctx, "owner@hotel.example", password, "--hotel", floodedHotel); err != nil {
			return err
		}
		return s.serving(ctx, nil, func(server *process.Server) error {
			owner, err := server.SignIn("owner@hotel.example", password)
			if err != nil {
				return err
			}
			var before int64
			if err := s.db.QueryRow(ctx, `SELECT pg_database_size(current_database())`).Scan(&before); err != nil {
				return err
			}
			var run floodRun
			var all errgroup.Group
			all.Go(func() error { return run.flood(ctx, server, l.Flood, l.FloodBody) })
			all.Go(func() error { return run.ownGuests(ctx, server, l.Flood) })
			all.Go(func() error { return run.otherGuests(ctx, s, server, l.Flood) })
			all.Go(func() error { return run.search(ctx, desk{url: server.URL, owner: owner}, l.Flood) })
			if err := all.Wait(); err != nil {
				return err
			}
			return l.reportFlood(ctx, s, &run, before)
		})
	})
}

// flood pads an innocent message with random words, which neither compress nor repeat in the search index.
func (r *floodRun) flood(ctx context.Context, server *process.Server, length time.Duration, size int) error {
	const firstClient = 1 << 20
	words := make([]byte, 40<<20)
	for i := range words {
		if words[i] = ' '; i%8 > 0 {
			words[i] = 'a' + rand.N[byte](26)
		}
	}
	_, err := load{connections: 8, length: length}.run(ctx, server.Addr, func(conn *line, n int) error {
		from := n * size % (len(words) - size)
		body := fmt.Appendf(nil, `{"submission_key":%q,"name":"Ada Byrne","email":"flood%d@guest.example","message":"Is a room free?","wishes":"%s"}`,
			uuid.NewString(), n, words[from:from+size])
		return tally(&r.sent, &r.taken)(conn.post(floodedHotel, firstClient+n, body))
	})
	return err
}

// tally counts an answer that is a receipt or a "retry", and fails on any other.
func tally(sent, received *atomic.Int64) func(status int, err error) error {
	return func(status int, err error) error {
		sent.Add(1)
		if status == http.StatusCreated {
			received.Add(1)
		} else if err == nil && status != http.StatusServiceUnavailable {
			return fmt.Errorf("the server answered %d", status)
		}
		return err
	}
}

func (r *floodRun) ownGuests(ctx context.Context, server *process.Server, length time.Duration) error {
	_, err := load{connections: 4, length: length, rate: guestRate}.run(ctx, server.Addr, func(conn *line, n int) error {
		enquiry := guests.Numbered(n)
		enquiry.Email = "real-" + enquiry.Email
		return tally(&r.guests, &r.gotIn)(conn.post(floodedHotel, n, enquiry.JSON()))
	})
	return err
}

func (r *floodRun) otherGuests(ctx context.Context, s *site, server *process.Server, length time.Duration) error {
	_, err := load{connections: 40, length: length, rate: guestRate}.run(ctx, server.Addr, func(conn *line, n int) error {
		took, err := s.timeAlert(conn, busyHotel(n))
		r.mu.Lock()
		defer r.mu.Unlock()
		r.alerts.each = append(r.alerts.each, took)
		return err
	})
	return err
}

// search looks once a second for the first real guest, who has written by then.
func (r *floodRun) search(ctx context.Context, d desk, length time.Duration) error {
	first := page{request: func([]string, int) (string, string) {
		return "/hotels/" + floodedHotel + "/enquiries?q=1711000001", "inbox-name"
	}}
	for began := time.Now(); time.Since(began) < length; {
		time.Sleep(time.Second)
		took, err := d.fetch(ctx, first, 0)
		if err != nil {
			return err
		}
		r.searches.each = append(r.searches.each, took)
	}
	return nil
}

func (l *lab) reportFlood(ctx context.Context, s *site, run *floodRun, before int64) error {
	var after, held, owed int64
	err := s.db.QueryRow(ctx, `
		SELECT pg_database_size(current_database()), count(*) FILTER (WHERE spam AND email LIKE 'flood%'),
			count(*) FILTER (WHERE NOT spam AND email LIKE 'real-%') FROM enquiries`).Scan(&after, &held, &owed)
	if err != nil {
		return err
	}
	if owed != run.gotIn.Load() {
		return fmt.Errorf("%d real guests had receipts, but %d are in the inbox", run.gotIn.Load(), owed)
	}
	l.report.addMemory(fmt.Sprintf("Growth of the database in %s of %d kB bodies (%d sent, %d stored, %d of those held)",
		l.Flood, l.FloodBody/1000, run.sent.Load(), run.taken.Load(), held), after-before, 100)
	mailed := float64(s.mailedBytes.Load()) / megabyte
	l.report.add("Mail to all hotels meanwhile", fmt.Sprintf("%.1f MB in %d emails", mailed, s.mailed.Load()), "at most 10 MB", mailed <= 10)
	l.report.add("Real guests of the flooded hotel who got in at once", fmt.Sprintf("%d of %d", run.gotIn.Load(), run.guests.Load()),
		"all", run.gotIn.Load() == run.guests.Load())
	l.report.addTime(fmt.Sprintf("From the 201 to the mail server for the %d guests of other hotels, who all got in, at worst", len(run.alerts.each)),
		run.alerts.percentile(100), 2*time.Second)
	l.report.addTime("The flooded hotel's search, at worst", run.searches.percentile(100), 2*time.Second)
	return s.checkRows(ctx)
}
