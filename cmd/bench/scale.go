package main

import (
	"context"
	"fmt"
	"os"
)

// scale compares an installation at full size with one that has a tenth of its enquiries.
func (l *lab) scale(ctx context.Context) error {
	return l.withSite(ctx, func(tenth *site) error {
		return l.withSite(ctx, func(full *site) error {
			if err := tenth.seed(ctx, l.Hotels, l.Stored/10); err != nil {
				return err
			}
			if err := full.seed(ctx, l.Hotels, l.Stored); err != nil {
				return err
			}
			if err := l.pages(ctx, tenth, full); err != nil {
				return err
			}
			if err := l.exports(ctx, full); err != nil {
				return err
			}
			return l.intakeAtSize(ctx, tenth, full)
		})
	})
}

func (l *lab) intakeAtSize(ctx context.Context, tenth, full *site) error {
	var results [2]timings
	for range l.Rounds {
		for i, s := range []*site{tenth, full} {
			result, _, err := s.flood(ctx, load{connections: 64, length: l.Round}, noWorkers)
			if err != nil {
				return err
			}
			results[i].merge(result)
			if err := s.backToSize(ctx); err != nil {
				return err
			}
		}
	}
	ratio := results[1].rate() / results[0].rate()
	l.report.add(fmt.Sprintf("Intake with %d stored, against %d", l.Stored, l.Stored/10),
		fmt.Sprintf("%.0f/s, %.2f × %.0f/s", results[1].rate(), ratio, results[0].rate()), "at least 0.8 ×", ratio >= 0.8)
	return nil
}

// backToSize checks and removes what a round has added, to which nothing refers yet.
func (s *site) backToSize(ctx context.Context) error {
	if err := s.checkRows(ctx); err != nil {
		return err
	}
	s.guests.Store(0)
	return s.exec(ctx, `SET session_replication_role = replica`, `DELETE FROM enquiries WHERE dispatched_at IS NULL`,
		`RESET session_replication_role`, `VACUUM enquiries`)
}

// exports compares the command's memory with what it takes for a hotel that has no enquiries.
func (l *lab) exports(ctx context.Context, s *site) error {
	for _, format := range []string{"jsonl", "csv", "xlsx"} {
		without, _, err := s.export(ctx, emptyHotel, format)
		if err != nil {
			return err
		}
		with, written, err := s.export(ctx, exportedHotel, format)
		if err != nil {
			return err
		}
		l.report.addMemory(fmt.Sprintf("Extra memory to export %d enquiries as %s (%d MB)", l.Stored/10, format, written/megabyte), with-without, 100)
	}
	return nil
}

func (s *site) export(ctx context.Context, slug, format string) (peak, written int64, err error) {
	cmd := s.Command(ctx, "enquiry", "export", slug, "--format", format)
	cmd.Stdout, cmd.Stderr = counter{&written}, os.Stderr
	if err := cmd.Start(); err != nil {
		return 0, 0, err
	}
	peak, err = peakMemory(cmd.Process.Pid, cmd.Wait)
	return peak, written, err
}

type counter struct{ bytes *int64 }

func (c counter) Write(p []byte) (int, error) {
	*c.bytes += int64(len(p))
	return len(p), nil
}
