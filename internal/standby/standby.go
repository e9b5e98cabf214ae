// Package standby is an outbox that lives on a server. While the primary is away it commits copies of what
// guests send, and forwards each under its key until the primary gives a receipt. It never gives one
// itself, so exactly once still rests on the primary's one unique index.
package standby

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hotelierkit/enquiries/internal/attachment"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/standby/mirror"
)

// Settings are an operator's choices for a standby.
type Settings struct {
	// Primary is the address that it calls, and Secret what it shows there.
	Primary, Secret string
	// TellHotelsAfter is how long a copy waits before its hotel is emailed.
	TellHotelsAfter time.Duration
	// Capacity is the bytes that it holds at most.
	Capacity int64
}

// Config is what a Service works with.
type Config struct {
	Settings
	DB *postgres.DB
	// Lane commits guests' copies.
	Lane    *postgres.DB
	Queue   *queue.Queue
	Letters *letter.Sender
	Limits  enquiry.Limits
	Log     *slog.Logger
	Now     func() time.Time
}

// Service is a running standby.
type Service struct {
	*enquiry.Admission
	Mirror *mirror.Mirror

	config  Config
	primary primary
	room    room
	writer  *attachment.Writer
	// accepted is whether the primary took this secret when it last answered. Without
	// that nothing is kept, since it might never be forwarded.
	accepted   atomic.Bool
	refreshing sync.Mutex
	// Copies with files go their own way, so that a slow line holds up no other copy, and no report.
	withoutFiles, withFiles way
	// reached is whether the primary took the last report.
	reached atomic.Bool

	mu sync.Mutex
	// troubles holds the last failure of each kind of work that is failing.
	troubles map[string]error
}

// NewService returns the standby with the mirror that it had before, so that it can start while the primary is away.
func NewService(ctx context.Context, c Config) (*Service, error) {
	s := &Service{
		Mirror: &mirror.Mirror{}, config: c, primary: newPrimary(c.Primary, c.Secret),
		room: room{capacity: c.Capacity}, writer: attachment.NewWriter(), troubles: map[string]error{},
		withoutFiles: way{takes: "file_bytes = 0", atOnce: forwardsAtOnce}, withFiles: way{takes: "file_bytes > 0", atOnce: 1},
	}
	s.Admission = enquiry.NewAdmission(s.Mirror, c.Limits, c.Now)
	s.Mirrored = true
	letter.Handle(c.Letters, s.writeCopy)
	c.Queue.Every(time.Hour, "copy_sweep", s.Sweep)
	_, err := s.takeStock(ctx)
	return s, errors.Join(err, s.loadMirror(ctx))
}

// Ready says why the standby can keep no copy at all, if it cannot.
func (s *Service) Ready(ctx context.Context) error {
	if err := s.unaccepted(); err != nil {
		return err
	}
	return s.config.Lane.CanCommit(ctx)
}

// repeat does work until ctx ends, resting in between for as long as it says. It logs when the
// work begins to fail, fails in another way, or recovers, so that an outage does not flood the log.
func (s *Service) repeat(ctx context.Context, doing string, work func(context.Context) (rest time.Duration, err error)) {
	for {
		rest, err := work(ctx)
		if ctx.Err() != nil {
			return
		}
		switch before := s.noteTrouble(doing, err); {
		case err != nil && (before == nil || before.Error() != err.Error()):
			s.config.Log.ErrorContext(ctx, "cannot "+doing+"; trying again", "error", err)
		case err == nil && before != nil:
			s.config.Log.InfoContext(ctx, "can "+doing+" again")
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(rest):
		}
	}
}

func (s *Service) noteTrouble(doing string, err error) (before error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, s.troubles[doing] = s.troubles[doing], err
	return before
}

func (s *Service) trouble(doing string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.troubles[doing]
}
