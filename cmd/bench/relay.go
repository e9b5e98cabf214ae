package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

const slowRelayDelay = 300 * time.Millisecond

// turns sends a quiet hotel a burst of enquiries, while another hotel's backlog goes to a slow relay.
func (l *lab) turns(ctx context.Context) error {
	const burst = 50
	return l.withSite(ctx, func(s *site) error {
		s.relayDelay = slowRelayDelay
		return l.behindBacklog(ctx, s, func(server *process.Server) error {
			s.watching.Store(true)
			waits := timings{each: make([]time.Duration, burst)}
			_, err := load{connections: burst, count: burst}.run(ctx, server.Addr, func(conn *line, n int) (err error) {
				waits.each[n-1], err = s.timeAlert(conn, busyHotel(1))
				return err
			})
			if err == nil {
				l.report.addTime(fmt.Sprintf("The last of a quiet hotel's %d alerts, behind another's %d on a 300 ms relay", burst, l.Backlog),
					waits.percentile(100), 10*time.Second)
			}
			return err
		})
	})
}

// outage has the relay answer 421 while a backlog waits, and then recover.
func (l *lab) outage(ctx context.Context) error {
	const resumed = 100 // alerts, which is more than probes could send
	return l.withSite(ctx, func(s *site) error {
		s.relay.Answer(mailtest.AtHello, 421, "4.3.2 Service not available")
		return l.behindBacklog(ctx, s, func(server *process.Server) error {
			length, opened := 6*l.Round, s.relay.Connections()
			cores, err := s.coresDuring(ctx, server, length)
			if err != nil {
				return err
			}
			l.report.add(fmt.Sprintf("With the relay answering 421 and %d waiting", l.Backlog),
				fmt.Sprintf("%.3f cores for the server and PostgreSQL, and %.1f connections a second", cores, float64(s.relay.Connections()-opened)/length.Seconds()),
				"at most 0.1 cores", cores <= 0.1)

			s.relay.Recover()
			began := time.Now()
			for s.mailed.Load() < min(resumed, s.guests.Load()) && time.Since(began) < time.Minute && ctx.Err() == nil {
				time.Sleep(10 * time.Millisecond)
			}
			l.report.addTime(fmt.Sprintf("From its recovery to the %dth alert", resumed), time.Since(began), 5*time.Second)
			_, err = s.timeDrain(ctx)
			return err
		})
	})
}

// behindBacklog runs the work once one hotel's backlog has been dispatched, and waits for the relay.
func (l *lab) behindBacklog(ctx context.Context, s *site, work func(*process.Server) error) error {
	return s.serving(ctx, nil, func(server *process.Server) error {
		_, err := load{connections: 64, count: l.Backlog}.run(ctx, server.Addr, func(conn *line, _ int) error {
			n := int(s.guests.Add(1))
			return conn.expect(http.StatusCreated, busyHotel(0), n, guests.Numbered(n).JSON())
		})
		for waiting := true; err == nil && waiting; time.Sleep(100 * time.Millisecond) {
			err = s.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM enquiries WHERE dispatched_at IS NULL)`).Scan(&waiting)
		}
		if err != nil {
			return err
		}
		return work(server)
	})
}

// coresDuring is the processor use of the server, and of the connections to its database that are open at the end.
func (s *site) coresDuring(ctx context.Context, server *process.Server, length time.Duration) (float64, error) {
	used := func() (map[int]time.Duration, error) {
		rows, _ := s.db.Query(ctx, `SELECT pid FROM pg_stat_activity WHERE datname = current_database()`) // CollectRows has the error
		pids, err := pgx.CollectRows(rows, pgx.RowTo[int])
		times := map[int]time.Duration{}
		for _, pid := range append(pids, server.Pid()) {
			times[pid] = processorTime(pid)
		}
		return times, err
	}
	before, err := used()
	if err != nil {
		return 0, err
	}
	time.Sleep(length)
	after, err := used()
	if err == nil && after[server.Pid()] == 0 {
		err = errors.New("the server's processor time could not be read")
	}
	var total time.Duration
	for pid, spent := range after {
		total += max(spent-before[pid], 0)
	}
	return total.Seconds() / length.Seconds(), err
}
