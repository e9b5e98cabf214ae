package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

// uploads sends the largest requests that there are, all at once, while other guests write at an even pace.
func (l *lab) uploads(ctx context.Context) error {
	const hotels = 5
	file := make([]byte, attachment.MaxBytes-1<<10) // the rest of the request is in that KiB
	_, _ = rand.Read(file)
	copy(file, "%PDF-1.7\n")

	return l.withSite(ctx, func(s *site) error {
		for n := range hotels {
			if _, err := s.Run(ctx, "form", "add", busyHotel(n), "jobs", "--name", "Jobs", "--kind", "other", "--files"); err != nil {
				return err
			}
		}
		err := s.serving(ctx, nil, func(server *process.Server) error {
			usual, err := s.otherGuests(ctx, server, func() error { time.Sleep(2 * l.Round); return nil })
			if err != nil {
				return err
			}
			var during timings
			peak, err := peakMemory(server.Pid(), func() (err error) {
				during, err = s.otherGuests(ctx, server, func() error {
					var senders errgroup.Group
					for n := range l.Uploads {
						senders.Go(func() error { return upload(ctx, server.Addr, busyHotel(n%hotels), n, file) })
					}
					return senders.Wait()
				})
				return err
			})
			if err == nil {
				l.reportUploads(peak, usual, during)
			}
			return err
		})
		if err != nil {
			return err
		}
		return s.checkFiles(ctx, l.Uploads*len(file))
	})
}

func (l *lab) reportUploads(peak int64, usual, during timings) {
	l.report.addMemory(fmt.Sprintf("Peak memory for %d uploads of 10 MiB at once (all stored in %.1f s)", l.Uploads, during.elapsed.Seconds()), peak, 400)
	l.report.addOtherGuests(usual, during)
}

func (r *report) addOtherGuests(usual, during timings) {
	r.addDelay("Other guests' p99 meanwhile", usual, during)
}

func (r *report) addDelay(measure string, usual, during timings) {
	ratio := float64(during.percentile(99)) / float64(usual.percentile(99))
	r.add(measure, fmt.Sprintf("%s, which is %.1f × the usual %s", ms(during.percentile(99)), ratio, ms(usual.percentile(99))),
		"under 3 ×", ratio < 3)
}

// otherGuests times ordinary enquiries for as long as the work takes.
func (s *site) otherGuests(ctx context.Context, server *process.Server, work func() error) (timings, error) {
	return s.otherGuestsWith(ctx, server, work, s.enquire)
}

func (*site) otherGuestsWith(ctx context.Context, server *process.Server, work func() error, request func(*line, int) error) (timings, error) {
	done := make(chan struct{})
	var working errgroup.Group
	working.Go(func() error {
		defer close(done)
		return work()
	})
	result, err := load{connections: 16, rate: 100, length: time.Hour, until: done}.run(ctx, server.Addr, request)
	if failed := working.Wait(); failed != nil {
		return result, failed
	}
	return result, err
}

// upload must earn a receipt with its file in it, at the first attempt.
func upload(ctx context.Context, addr, slug string, n int, file []byte) error {
	var head strings.Builder
	for name, value := range map[string]string{
		"_to": "jobs", "submission_key": uuid.NewString(), "name": "Ada Byrne",
		"email": fmt.Sprintf("applicant%d@guest.example", n), "message": "I would like to work in your kitchen.",
	} {
		fmt.Fprintf(&head, "--boundary\r\nContent-Disposition: form-data; name=%q\r\n\r\n%s\r\n", name, value)
	}
	head.WriteString("--boundary\r\nContent-Disposition: form-data; name=\"files\"; filename=\"cv.pdf\"\r\n\r\n")
	const tail = "\r\n--boundary--\r\n"
	body := io.MultiReader(strings.NewReader(head.String()), bytes.NewReader(file), strings.NewReader(tail))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+addr+"/api/hotels/"+slug+"/enquiries", body)
	if err != nil {
		return err
	}
	request.ContentLength = int64(head.Len() + len(file) + len(tail))
	request.Header.Set("Content-Type", "multipart/form-data; boundary=boundary")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var receipt struct{ Files []attachment.File }
	if err := json.NewDecoder(response.Body).Decode(&receipt); err != nil || len(receipt.Files) != 1 {
		return fmt.Errorf("an upload was answered %s, with %d files stored", response.Status, len(receipt.Files))
	}
	return nil
}

func (s *site) checkFiles(ctx context.Context, sent int) error {
	var stored int
	if err := s.db.QueryRow(ctx, `SELECT coalesce(sum(octet_length(content)), 0) FROM file_pieces`).Scan(&stored); err != nil {
		return err
	}
	if stored != sent {
		return fmt.Errorf("%d bytes of files had receipts, but %d are stored", sent, stored)
	}
	return s.checkRows(ctx)
}
