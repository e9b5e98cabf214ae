package alert

import (
	"log/slog"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
)

// Config is what a Service works with.
type Config struct {
	DB *postgres.DB
	// Lane serves the workers that send, so that a backlog of mail cannot crowd out pages.
	Lane  *postgres.DB
	Queue *queue.Queue
	// Mail is nil when no mail server is set. Alerts then wait for a process that has one.
	Mail    mailer.Sender
	BaseURL string
	Now     func() time.Time
	Log     *slog.Logger
}

// MissedHook hears of enquiries whose alert has just become missed. They may be of many
// hotels. Its error undoes the noticing, which is then tried again.
type MissedHook func(tx *gorm.DB, missed []enquiry.Enquiry) error

// Service sends alerts and accounts for them.
type Service struct {
	db, lane *postgres.DB
	queue    *queue.Queue
	mail     mailer.Sender
	baseURL  string
	now      func() time.Time
	log      *slog.Logger

	onMissed []MissedHook
	replays  chan enquiry.Attempt
}

// NewService returns the service, with its workers and chores added to the queue.
func NewService(c Config) *Service {
	s := &Service{
		db: c.DB, lane: c.Lane, queue: c.Queue, mail: c.Mail, baseURL: c.BaseURL, now: c.Now, log: c.Log,
		replays: make(chan enquiry.Attempt, replaysWaiting),
	}
	if s.mail != nil {
		queue.AddWorker(s.queue, queue.Persistent(s.send))
		queue.AddWorker(s.queue, queue.Persistent(s.sendMissedNotice))
		queue.AddWorker(s.queue, queue.Persistent(s.sendReminder))
		queue.AddWorker(s.queue, queue.Persistent(s.sendAcknowledgement))
	}
	s.queue.Every(sweepEvery, "alert_sweep", s.Sweep)
	s.queue.Every(remindEvery, "alert_reminders", s.Remind)
	return s
}

// OnMissed adds a hook. Call it before the queue runs.
func (s *Service) OnMissed(hook MissedHook) { s.onMissed = append(s.onMissed, hook) }

// CanSend reports whether this process has a mail server.
func (s *Service) CanSend() bool { return s.mail != nil }

// inboxURL is the address of the hotel's inbox, or of a path below it.
func (s *Service) inboxURL(h hotel.Hotel, below ...string) string {
	return strings.Join(append([]string{s.baseURL, "hotels", h.Slug, "enquiries"}, below...), "/")
}
