package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// alerts times the way from a guest's receipt to the mail server, on an ordinary busy day.
func (l *lab) alerts(ctx context.Context) error {
	return l.withSite(ctx, func(s *site) error {
		s.watching.Store(true)
		return s.serving(ctx, nil, func(server *process.Server) error {
			waits := timings{each: make([]time.Duration, 2*l.Samples)}
			// A connection waits for its guest's alert, so there are enough for alerts that take 5 s.
			_, err := load{connections: 100, count: len(waits.each), rate: 20}.run(ctx, server.Addr, func(conn *line, n int) error {
				var err error
				waits.each[n-1], err = s.timeAlert(conn, busyHotel(n))
				return err
			})
			if err != nil {
				return err
			}
			l.report.addTime("From the 201 to the mail server at 20 a second, p95", waits.percentile(95), time.Second)
			return s.checkRows(ctx)
		})
	})
}

func (s *site) timeAlert(conn *line, slug string) (time.Duration, error) {
	n := int(s.guests.Add(1))
	enquiry, arrival := guests.Numbered(n), make(chan time.Time, 1)
	s.watched.Store(enquiry.Email, arrival)
	if err := conn.expect(http.StatusCreated, slug, n, enquiry.JSON()); err != nil {
		return 0, err
	}
	received := time.Now()
	select {
	case mailed := <-arrival:
		return mailed.Sub(received), nil
	case <-time.After(time.Minute):
		return 0, errors.New("an alert did not arrive within a minute")
	}
}

// steady holds a share of pgbench's rate with everything running. The backlog is the enquiries sent
// less the alerts received. It counts as growing when its mean in the last fifth of the run is more
// than a second's arrivals above that in the first.
func (l *lab) steady(ctx context.Context) error {
	const samples = 100
	return l.withSite(ctx, func(s *site) error {
		baseline, err := s.pgbench(ctx, 64, time.Duration(l.Rounds)*l.Round)
		if err != nil {
			return err
		}
		rate := int(math.Ceil(l.Pace * baseline.rate()))
		return s.serving(ctx, nil, func(server *process.Server) error {
			idle, err := peakMemory(server.Pid(), func() error { time.Sleep(l.Round); return nil })
			if err != nil {
				return err
			}
			l.report.addMemory("Memory, idle", idle, 60)

			backlogs := make(chan []int64, 1)
			go func() { backlogs <- s.sampleBacklog(samples, l.Steady/samples) }()
			result, peak, err := load{connections: 64, length: l.Steady, rate: rate}.watch(ctx, server, s.enquire)
			if err != nil {
				return err
			}

			backlog := <-backlogs
			first, last := mean(backlog[:samples/5]), mean(backlog[samples-samples/5:])
			l.report.add(fmt.Sprintf("Stored and mailed, steadily, for %s", l.Steady),
				fmt.Sprintf("%.0f/s, %.2f × pgbench's %.0f/s, with p99 %s; %d alerts waiting at first, %d at last, %d at most",
					result.rate(), result.rate()/baseline.rate(), baseline.rate(), ms(result.percentile(99)), first, last, slices.Max(backlog)),
				fmt.Sprint(l.Pace, " × with no growing backlog"), last-first <= int64(rate) && result.rate() >= 0.99*float64(rate))
			l.report.addMemory("Peak memory in that run", peak, 200)
			return s.checkRows(ctx)
		})
	})
}

func (s *site) sampleBacklog(samples int, every time.Duration) (backlog []int64) {
	for tick := time.Tick(every); len(backlog) < samples; {
		<-tick
		backlog = append(backlog, s.guests.Load()-s.mailed.Load())
	}
	return backlog
}

func mean(values []int64) (sum int64) {
	for _, value := range values {
		sum += value
	}
	return sum / int64(len(values))
}
