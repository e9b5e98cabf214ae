package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

const deletedHotel = "deleted-0"

// deletion locks a large hotel's row, and then deletes the hotel, while it and other hotels get enquiries.
func (l *lab) deletion(ctx context.Context) error {
	return l.withSite(ctx, func(s *site) (err error) {
		// The large hotel's twentieth is kept, and all the rest is the deleted one's.
		p := past{enquiries: l.Deleted * 20 / 19, now: time.Now()}
		if p.large, err = s.addHotels(ctx, "large", 1); err != nil {
			return err
		}
		if p.small, err = s.addHotels(ctx, "deleted", 1); err != nil {
			return err
		}
		p.exported, p.busy = p.small, p.small
		if err := errors.Join(s.storePast(ctx, p), s.AddUser(ctx, "staff@hotelierkit.example", password, "--staff")); err != nil {
			return err
		}
		if err := s.serving(ctx, nil, func(server *process.Server) error { return l.lockAndDelete(ctx, s, server) }); err != nil {
			return err
		}
		return s.checkRows(ctx)
	})
}

func (l *lab) lockAndDelete(ctx context.Context, s *site, server *process.Server) error {
	staff, err := server.SignIn("staff@hotelierkit.example", password)
	if err != nil {
		return err
	}
	wait := func() error { time.Sleep(2 * l.Round); return nil }
	usual, err := s.otherGuests(ctx, server, wait)
	if err != nil {
		return err
	}
	err = pgx.BeginFunc(ctx, s.db, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT FROM hotels WHERE slug = $1 FOR UPDATE`, deletedHotel); err != nil {
			return err
		}
		return l.beside(ctx, s, server, "a hotel's row is locked", usual, wait)
	})
	if err != nil {
		return err
	}
	return l.beside(ctx, s, server, fmt.Sprintf("a hotel of %d is deleted", l.Deleted), usual, func() error { return s.deleteHotel(ctx, server, staff) })
}

// beside reports what other guests meet during the work, while the deleted hotel gets two enquiries a second.
func (l *lab) beside(ctx context.Context, s *site, server *process.Server, what string, usual timings, work func() error) error {
	var own errgroup.Group
	done := make(chan struct{})
	own.Go(func() error {
		_, err := load{connections: 8, rate: 2, length: time.Hour, until: done}.run(ctx, server.Addr, func(conn *line, n int) error {
			guest := guests.Numbered(n)
			guest.Email = "late" + guest.Email // which checkRows does not count
			_, err := conn.post(deletedHotel, n, guest.JSON())
			return err
		})
		return err
	})
	var turnedAway atomic.Int64
	during, err := s.otherGuestsWith(ctx, server, work, func(conn *line, _ int) error {
		n := int(s.guests.Add(1))
		for body := guests.Numbered(n).JSON(); ; turnedAway.Add(1) {
			if status, err := conn.post(busyHotel(n), n, body); err != nil || status != http.StatusServiceUnavailable {
				return err
			}
		}
	})
	close(done)
	if err := errors.Join(err, own.Wait()); err != nil {
		return err
	}
	l.report.add(fmt.Sprintf("Other hotels' answers of 503 while %s (%.1f s)", what, during.elapsed.Seconds()),
		fmt.Sprintf("%d for %d enquiries", turnedAway.Load(), during.count), "none", turnedAway.Load() == 0)
	l.report.addOtherGuests(usual, during)
	return nil
}

// deleteHotel presses Delete, and returns when the hotel's row is gone.
func (s *site) deleteHotel(ctx context.Context, server *process.Server, staff *http.Client) error {
	form := url.Values{"name": {"Hotel " + deletedHotel}}
	response, err := staff.Post(server.URL+"/staff/hotels/"+deletedHotel+"/delete", "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || response.Request.URL.Path != "/staff" {
		return fmt.Errorf("deleting the hotel was answered %s from %s", response.Status, response.Request.URL.Path)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	for exists := true; exists && err == nil; time.Sleep(100 * time.Millisecond) {
		err = s.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM hotels WHERE slug = $1)`, deletedHotel).Scan(&exists)
	}
	return err
}
