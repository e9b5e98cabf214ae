package main

import (
	"context"
	"fmt"
	"time"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// drain works off a backlog to a mail server that answers at once, between two runs of pgbench.
func (l *lab) drain(ctx context.Context) error {
	return l.withSite(ctx, func(s *site) error {
		c, err := l.drainAgainstPgbench(ctx, s, l.Backlog)
		if err == nil {
			l.addRate(fmt.Sprintf("Draining %d to an instant relay", l.Backlog), c, 0.25)
		}
		return err
	})
}

// slowRelay does the same where the mail server's delay, and not the processors, should be the limit.
func (l *lab) slowRelay(ctx context.Context) error {
	const target = 300
	return l.withSite(ctx, func(s *site) error {
		s.relayDelay, s.relayOptions = slowRelayDelay, "?connections=100"
		c, err := l.drainAgainstPgbench(ctx, s, l.Backlog/4)
		if err == nil {
			l.report.add(fmt.Sprintf("Draining %d to a 300 ms relay with 100 connections", l.Backlog/4),
				fmt.Sprintf("%.0f/s of a possible 333, with pgbench at %.0f/s", c.ours.rate(), c.baseline.rate()),
				fmt.Sprint("at least ", target, "/s"), c.ours.rate() >= target)
		}
		return err
	})
}

func (l *lab) drainAgainstPgbench(ctx context.Context, s *site, count int) (c contest, err error) {
	err = s.serving(ctx, noWorkers, func(server *process.Server) error {
		_, err := load{connections: 64, count: count}.run(ctx, server.Addr, s.enquire)
		return err
	})
	if err != nil {
		return c, err
	}
	if c.baseline, err = s.pgbench(ctx, 64, l.Round); err != nil {
		return c, err
	}
	err = s.serving(ctx, nil, func(*process.Server) (err error) {
		c.ours, err = s.timeDrain(ctx)
		return err
	})
	if err != nil {
		return c, err
	}
	after, err := s.pgbench(ctx, 64, l.Round)
	if err != nil {
		return c, err
	}
	c.baseline.merge(after)
	return c, s.checkAlerts(ctx)
}

// timeDrain waits until the mail server has every guest's alert. It does not count those that came before it began.
func (s *site) timeDrain(ctx context.Context) (timings, error) {
	start, before := time.Now(), s.mailed.Load()
	for mailed, progress := before, start; mailed < s.guests.Load(); time.Sleep(10 * time.Millisecond) {
		if now := s.mailed.Load(); now > mailed {
			mailed, progress = now, time.Now()
		}
		if ctx.Err() != nil {
			return timings{}, ctx.Err()
		}
		if time.Since(progress) > time.Minute {
			return timings{}, fmt.Errorf("no alert for a minute, after %d of %d", mailed, s.guests.Load())
		}
	}
	return timings{count: int(s.guests.Load() - before), elapsed: time.Since(start)}, nil
}

// checkAlerts fails unless each enquiry was mailed once, and is stamped.
func (s *site) checkAlerts(ctx context.Context) error {
	var stamped int64
	if err := s.db.QueryRow(ctx, `SELECT count(hotel_alerted_at) FROM enquiries`).Scan(&stamped); err != nil {
		return err
	}
	if guests, mailed := s.guests.Load(), s.mailed.Load(); stamped != guests || mailed != guests {
		return fmt.Errorf("%d enquiries, but %d emails and %d stamps", guests, mailed, stamped)
	}
	return s.checkRows(ctx)
}
