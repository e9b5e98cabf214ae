package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/hotelierkit/enquiries/internal/postgres/private"
	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

const (
	// busyHotels is how many hotels the guests write to.
	busyHotels = 20
	// emptyHotel gets no enquiries, and is the pattern of all the others.
	emptyHotel = "empty"
)

// lab is what all scenarios share: one PostgreSQL, and the report.
type lab struct {
	options
	dir      string
	postgres *private.Server
	admin    *pgx.Conn
	sites    int
	report   *report
}

func openLab(ctx context.Context, sizes options) (l *lab, err error) {
	l = &lab{options: sizes, report: &report{}}
	defer func() {
		if err != nil {
			l.close()
		}
	}()
	if l.dir, err = os.MkdirTemp(sizes.Dir, "hotelierkit-bench"); err != nil {
		return l, err
	}
	if l.postgres, err = private.Open(ctx, private.Options{Dir: l.dir}); err != nil {
		return l, err
	}
	if l.admin, err = pgx.Connect(ctx, l.postgres.URL()); err != nil {
		return l, err
	}
	var database string
	err = l.admin.QueryRow(ctx, `SELECT format('PostgreSQL %s with fsync %s and synchronous_commit %s',
		split_part(version(), ' ', 2), current_setting('fsync'), current_setting('synchronous_commit'))`).Scan(&database)
	l.report.setting = fmt.Sprintf("%s/%s, %d cores, %s, %s.", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), database)
	return l, err
}

func (l *lab) close() {
	if l.postgres != nil {
		_ = l.postgres.Close()
	}
	_ = os.RemoveAll(l.dir)
}

// site is one scenario's installation, with a database and a mail server of its own.
type site struct {
	process.Installation
	db          *pgx.Conn
	relay       *mailtest.Server
	guests      atomic.Int64 // the number of the last guest who wrote
	mailed      atomic.Int64
	mailedBytes atomic.Int64
	// relayDelay is how long the mail server takes over a message, and relayOptions ends its URL.
	relayDelay   time.Duration
	relayOptions string
	usualBudget  bool
	// watched holds a channel for each guest's address whose alert somebody is waiting for.
	watched  sync.Map
	watching atomic.Bool
}

// withSite runs the work on a new installation that has the busy hotels, and then drops it.
func (l *lab) withSite(ctx context.Context, work func(*site) error) (err error) {
	l.sites++
	name := fmt.Sprint("site", l.sites)
	if _, err := l.admin.Exec(ctx, "CREATE DATABASE "+name); err != nil {
		return err
	}
	defer l.admin.Exec(ctx, "DROP DATABASE "+name+" WITH (FORCE)") //nolint:errcheck // It goes with the folder anyway.

	s := &site{}
	s.Dir, s.DatabaseURL = l.dir, strings.Replace(l.postgres.URL(), "/hotelierkit?", "/"+name+"?", 1)
	if s.Binary, err = filepath.Abs(l.Binary); err != nil {
		return err
	}
	if s.db, err = pgx.Connect(ctx, s.DatabaseURL); err != nil {
		return err
	}
	defer s.db.Close(ctx)
	if s.relay, err = mailtest.Listen(mailtest.Options{OnMessage: s.receive}); err != nil {
		return err
	}
	defer s.relay.Close()
	if err := s.AddHotel(ctx, emptyHotel); err != nil {
		return err
	}
	if _, err := s.addHotels(ctx, "busy", busyHotels); err != nil {
		return err
	}
	return work(s)
}

func busyHotel(n int) string { return fmt.Sprint("busy-", n%busyHotels) }

func (s *site) receive(_ string, raw []byte) {
	time.Sleep(s.relayDelay)
	s.mailed.Add(1)
	s.mailedBytes.Add(int64(len(raw)))
	if !s.watching.Load() {
		return // reading the message would take from the processors that are being measured
	}
	if arrival, ok := s.watched.LoadAndDelete(guests.RepliedTo(raw)); ok {
		arrival.(chan time.Time) <- time.Now()
	}
}

// serving runs a server for as long as the work takes. The rate limiter is on, as in production. So are
// the budgets, which unless the site keeps the usual ones are too high to reach, so that each enquiry is mailed.
func (s *site) serving(ctx context.Context, flags []string, work func(*process.Server) error) error {
	if !s.usualBudget {
		flags = append([]string{"--budget-enquiries", "1000000000", "--budget-text", "1000000"}, flags...)
	}
	server := s.NewServer(append(flags, "--smtp-url", s.relay.URL()+s.relayOptions, "--mail-from", "alerts@hotelierkit.example",
		"--trusted-proxies", "127.0.0.1/32")...)
	if err := server.Start(ctx); err != nil {
		return err
	}
	return errors.Join(work(server), server.Stop())
}

// checkRows fails unless every guest who wrote, each of whom got a receipt, has one row that is not
// held as spam.
func (s *site) checkRows(ctx context.Context) error {
	var rows, held int64
	err := s.db.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE spam) FROM enquiries WHERE email LIKE 'guest%'`).Scan(&rows, &held)
	if err == nil && (rows != s.guests.Load() || held > 0) {
		return fmt.Errorf("%d receipts, but %d rows, of which %d are held as spam", s.guests.Load(), rows, held)
	}
	return err
}
