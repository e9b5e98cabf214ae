package letter

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/hotelierkit/enquiries/internal/mailer"
)

const (
	// pauseAfter is how many letters in a row the relay must fail before all mail waits for it.
	pauseAfter = 20
	probeEvery = 2 * time.Second
)

// pause holds back this process's mail while the relay takes none. Now and then it lets one letter
// through as a probe, and the first sign that the relay works ends it.
type pause struct {
	log    *slog.Logger
	probes <-chan time.Time

	mu       sync.Mutex
	failures int
	// over is nil while mail goes, and is closed when a pause ends.
	over chan struct{}
}

func newPause(log *slog.Logger) *pause { return &pause{log: log, probes: time.Tick(probeEvery)} }

// wait reports whether a letter may go.
func (p *pause) wait(ctx context.Context, stopping <-chan struct{}) bool {
	p.mu.Lock()
	over := p.over
	p.mu.Unlock()
	if over == nil {
		return true
	}
	select {
	case <-over:
		return true
	case <-p.probes:
		return true
	case <-stopping:
		return false
	case <-ctx.Done():
		return false
	}
}

// note takes what came of an attempt, which is nil for an acceptance.
func (p *pause) note(ctx context.Context, failure *mailer.Failure) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if failure != nil && failure.Outage {
		if p.failures++; p.failures == pauseAfter {
			p.over = make(chan struct{})
			p.log.WarnContext(ctx, "mail is paused until the mail server takes some again", "error", failure)
		}
		return
	}
	if failure != nil && failure.Code == 0 {
		return // it never reached the relay
	}
	if p.over != nil {
		close(p.over)
		p.log.InfoContext(ctx, "the mail server answers again, and mail goes on")
	}
	p.failures, p.over = 0, nil
}
