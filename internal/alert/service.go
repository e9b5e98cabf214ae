package alert

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/letter"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// Config is what a Service works with.
type Config struct {
	DB *postgres.DB
	// Lane serves the workers that send, so that a backlog of mail cannot crowd out pages.
	Lane    *postgres.DB
	Queue   *queue.Queue
	Letters *letter.Sender
	Inbound conversation.Domain
	BaseURL string
	Log     *slog.Logger
}

// MissedHook hears of enquiries whose alert has just become missed. They may be of many
// hotels. Its error undoes the noticing, which is then tried again.
type MissedHook func(tx postgres.UnscopedTx, missed []enquiry.Enquiry) error

// Service sends alerts and accounts for them.
type Service struct {
	db, lane *postgres.DB
	queue    *queue.Queue
	letters  *letter.Sender
	inbound  conversation.Domain
	baseURL  string
	log      *slog.Logger

	// recordShared lets letters that end at the same time share a commit.
	recordShared func(context.Context, outcome) (written bool, err error)
	// nextHotel is the first that the last batch had no room or no time for. The next begins with it.
	nextHotel tenant.HotelID

	onMissed []MissedHook
	replays  chan enquiry.Attempt

	// sweeping guards rested, which is when this process may sweep again.
	sweeping sync.Mutex
	rested   time.Time
}

// NewService returns the service, with its workers and chores added to the queue.
func NewService(c Config) *Service {
	s := &Service{
		db: c.DB, lane: c.Lane, queue: c.Queue, letters: c.Letters, inbound: c.Inbound, baseURL: c.BaseURL, log: c.Log,
		replays: make(chan enquiry.Attempt, maxWaitingReplays),
	}
	s.recordShared = postgres.Batched(s.recordAll)
	queue.AddWorker(s.queue, queue.Persistent(s.sendBatch))
	queue.AddWorker(s.queue, queue.Persistent(func(ctx context.Context, job *river.Job[retryJob]) error {
		return s.retry(ctx, job.ID, job.Args)
	}))
	queue.AddWorker(s.queue, queue.Persistent(func(ctx context.Context, job *river.Job[messageRetryJob]) error {
		return s.retry(ctx, job.ID, retryJob(job.Args))
	}))
	letter.Handle(s.letters, s.writeDigest)
	letter.Handle(s.letters, s.writeMissedNotice)
	s.queue.Every(sweepEvery, "alert_sweep", s.sweepWhenRested)
	return s
}

// OnMissed adds a hook. Call it before the queue runs.
func (s *Service) OnMissed(hook MissedHook) { s.onMissed = append(s.onMissed, hook) }

// CanSend reports whether this process has a mail server.
func (s *Service) CanSend() bool { return s.letters.CanSend() }
