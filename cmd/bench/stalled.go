package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// stalled leaves requests just short of their end, while other guests write at an even pace.
func (l *lab) stalled(ctx context.Context) error {
	return l.withSite(ctx, func(s *site) error {
		if err := s.serving(ctx, nil, func(server *process.Server) error { return l.besideStalled(ctx, s, server) }); err != nil {
			return err
		}
		return s.checkRows(ctx)
	})
}

func (l *lab) besideStalled(ctx context.Context, s *site, server *process.Server) error {
	measure := func() (result timings, cores float64, err error) {
		before, began := processorTime(server.Pid()), time.Now()
		result, err = s.otherGuests(ctx, server, func() error { time.Sleep(2 * l.Round); return nil })
		return result, float64(processorTime(server.Pid())-before) / float64(time.Since(began)), err
	}
	usual, usualCores, err := measure()
	if err != nil {
		return err
	}
	// Much more would count as a large body, of which a server holds only a few.
	request := "POST /api/hotels/" + emptyHotel + "/enquiries HTTP/1.1\r\nHost: bench\r\nContent-Type: text/plain\r\nContent-Length: 32000\r\n\r\n" +
		`{"message":"` + strings.Repeat("a", 30_000)
	conns := make([]net.Conn, l.Stalled)
	for i := range conns {
		if conns[i], err = net.Dial("tcp", server.Addr); err != nil {
			return err
		}
		defer conns[i].Close()
		if _, err := conns[i].Write([]byte(request)); err != nil {
			return err
		}
	}
	time.Sleep(time.Second) // for the server to read them
	during, cores, err := measure()
	if err != nil {
		return err
	}
	if cores <= 0 {
		return errors.New("the server's processor time could not be read")
	}
	l.report.add(fmt.Sprintf("The server's processor use with %d requests stalled (%d still open, in %d MB)", l.Stalled, stillOpen(conns), resident(server.Pid())/megabyte),
		fmt.Sprintf("%.2f cores, against %.2f without them", cores, usualCores), "at most 0.1 more", cores-usualCores <= 0.1)
	l.report.addOtherGuests(usual, during)
	return nil
}

// stillOpen counts those that the server has neither answered nor closed.
func stillOpen(conns []net.Conn) (open int) {
	for _, conn := range conns {
		_ = conn.SetReadDeadline(time.Now().Add(100 * time.Microsecond))
		if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
			open++
		}
	}
	return open
}
