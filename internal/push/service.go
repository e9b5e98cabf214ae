// Package push tells a hotel's team of news on their own devices, by Web Push. A push is an
// extra: it never counts as the alert. Only ids wait for it, and who may have it and what it
// says are decided when it is sent.
package push

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/hotelierkit/enquiries/internal/outbound"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
)

// PagePath is the address of a person's page about pushes.
const PagePath = "/account/notifications"

// maxNewsAge is longer than any quiet hours, so only news whose job was lost gets that old.
const maxNewsAge = 48 * time.Hour

// Config is what the service needs to know of the deployment.
type Config struct {
	// BaseURL is how push services know us.
	BaseURL string
	// AllowPrivate lets endpoints be on any address, and use plain HTTP.
	AllowPrivate bool
	Log          *slog.Logger
	Now          func() time.Time
}

// Service keeps people's devices and sends them their pushes.
type Service struct {
	db     *postgres.DB
	jobs   *queue.Queue
	config Config
	client *http.Client
}

// NewService returns the service, and has the queue work its jobs.
func NewService(db *postgres.DB, jobs *queue.Queue, config Config) *Service {
	s := &Service{db: db, jobs: jobs, config: config, client: outbound.NewClient(config.AllowPrivate)}
	queue.AddWorker(jobs, queue.Persistent(s.deliver))
	jobs.Every(time.Hour, "push_sweep", s.Sweep)
	return s
}

// Close releases the connections to push services.
func (s *Service) Close() { s.client.CloseIdleConnections() }

// Sweep deletes the devices of people who are in no team, and news that no job will send.
// Nothing depends on it: sending checks the team itself.
func (s *Service) Sweep(ctx context.Context) error {
	return s.db.StatementAcrossHotels(ctx, "sweep pushes", func(tx postgres.UnscopedTx) error {
		err := tx.Exec(`
			DELETE FROM push_devices d USING sessions s
			WHERE s.id = d.session_id AND NOT EXISTS (SELECT FROM memberships WHERE user_id = s.user_id)`).Error
		if err != nil {
			return err
		}
		return tx.Exec(`DELETE FROM push_news WHERE (hotel_id, enquiry_id, id) IN (
			SELECT hotel_id, enquiry_id, id FROM push_news WHERE created_at < ? FOR UPDATE SKIP LOCKED)`, s.config.Now().Add(-maxNewsAge)).Error
	})
}
