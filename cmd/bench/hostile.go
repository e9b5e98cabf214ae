package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/hotelierkit/enquiries/internal/testkit/guests"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// hostile sends what could make a table or a buffer grow without end, and watches the memory.
func (l *lab) hostile(ctx context.Context) error {
	many, few := load{connections: 64, count: l.Strangers}, load{connections: 64, count: max(64, l.Strangers/500)}
	nested := []byte(`{"message":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}")
	huge := []byte(`{"message":"` + strings.Repeat("a", 20<<20) + `"}`)

	return l.withSite(ctx, func(s *site) error {
		for _, trial := range []struct {
			name    string
			load    load
			request func(*line, int) error
		}{
			{"distinct client addresses", many, s.enquire},
			{"distinct unknown slugs", many, func(conn *line, n int) error {
				return conn.refused(fmt.Sprint("nobody-", n), n, guests.Numbered(n).JSON())
			}},
			{"bodies nested 100,000 deep", few, func(conn *line, n int) error { return conn.refused(busyHotel(n), n, nested) }},
			{"bodies of 20 MiB", few, func(conn *line, n int) error { return conn.refusedUnread(n, huge) }},
		} {
			err := s.serving(ctx, noWorkers, func(server *process.Server) error {
				result, peak, err := trial.load.watch(ctx, server, trial.request)
				if err != nil {
					return fmt.Errorf("%s: %w", trial.name, err)
				}
				l.report.addMemory(fmt.Sprintf("Peak memory for %d %s (p99 %s)", result.count, trial.name, ms(result.percentile(99))), peak, 200)
				return nil
			})
			if err != nil {
				return err
			}
		}
		return s.checkRows(ctx)
	})
}

func (l *line) refused(slug string, client int, body []byte) error {
	status, err := l.post(slug, client, body)
	if err != nil {
		return err
	}
	return checkRefusal(status)
}

// checkRefusal also accepts the 503 with which the server sheds load.
func checkRefusal(status int) error {
	if status/100 != 4 && status != http.StatusServiceUnavailable {
		return fmt.Errorf("the server answered %d, not a refusal", status)
	}
	return nil
}

// refusedUnread sends on a connection of its own, which the server ends without reading it all.
func (l *line) refusedUnread(client int, body []byte) error {
	url := fmt.Sprintf("http://%s/api/hotels/%s/enquiries", l.RemoteAddr(), busyHotel(client))
	response, err := http.Post(url, "text/plain", struct{ io.Reader }{bytes.NewReader(body)}) // No length is announced.
	if errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, net.ErrClosed) {
		return nil
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	return checkRefusal(response.StatusCode)
}
