package main

import (
	"context"
	"fmt"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

var noWorkers = []string{"--no-workers"}

// contest is intake against the baseline.
type contest struct {
	ours, baseline timings
	peakMemory     int64
}

func (l *lab) intake(ctx context.Context) error {
	c, err := l.againstPgbench(ctx, 64, noWorkers)
	if err != nil {
		return err
	}
	l.addRate("Intake, 64 connections, no workers", c, 0.9)
	ours, baseline := c.ours.percentile(99), c.baseline.percentile(99)
	l.report.add("Its p99", fmt.Sprintf("%s, %.2f × pgbench's %s", ms(ours), float64(ours)/float64(baseline), ms(baseline)),
		"under 3 ×", ours < 3*baseline)
	return nil
}

func (l *lab) single(ctx context.Context) error {
	c, err := l.againstPgbench(ctx, 1, noWorkers)
	if err != nil {
		return err
	}
	l.addRate("Intake, one connection, no workers", c, 0.35)
	return nil
}

func (l *lab) workers(ctx context.Context) error {
	c, err := l.againstPgbench(ctx, 64, nil)
	if err != nil {
		return err
	}
	l.addRate("Intake, 64 connections, with dispatch and mail", c, 0.6)
	l.report.addMemory("Peak memory under that load", c.peakMemory, 200)
	return nil
}

func (l *lab) addRate(measure string, c contest, target float64) {
	ratio := c.ours.rate() / c.baseline.rate()
	l.report.add(measure, fmt.Sprintf("%.0f/s, %.2f × pgbench's %.0f/s", c.ours.rate(), ratio, c.baseline.rate()),
		fmt.Sprint("at least ", target, " ×"), ratio >= target)
}

// againstPgbench alternates the two, so that a change in the machine's mood meets both. The server
// is stopped during pgbench's turn, which its backlog would otherwise slow down.
func (l *lab) againstPgbench(ctx context.Context, connections int, flags []string) (c contest, err error) {
	err = l.withSite(ctx, func(s *site) error {
		for range l.Rounds {
			baseline, err := s.pgbench(ctx, connections, l.Round)
			if err != nil {
				return err
			}
			ours, peak, err := s.flood(ctx, load{connections: connections, length: l.Round}, flags)
			if err != nil {
				return err
			}
			c.baseline.merge(baseline)
			c.ours.merge(ours)
			c.peakMemory = max(c.peakMemory, peak)
		}
		return s.checkRows(ctx)
	})
	return c, err
}

// flood starts a server, lets it open its connections and fill its caches, and then measures it.
func (s *site) flood(ctx context.Context, ld load, flags []string) (result timings, peak int64, err error) {
	err = s.serving(ctx, flags, func(server *process.Server) (err error) {
		if _, err := (load{connections: ld.connections, length: ld.length / 10}).run(ctx, server.Addr, s.enquire); err != nil {
			return err
		}
		result, peak, err = ld.watch(ctx, server, s.enquire)
		return err
	})
	return result, peak, err
}
