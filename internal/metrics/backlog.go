package metrics

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
)

// scrapeTime is within Prometheus's own default of ten seconds.
const scrapeTime = 5 * time.Second

const unfinishedJobs = `
	SELECT queue, count(river_job.id) AS jobs
	FROM unnest(?::text[]) AS queues (queue)
	LEFT JOIN (SELECT id, queue FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled')) AS river_job USING (queue)
	GROUP BY queue`

// backlog reads what is waiting in the database. Every process reports the same figures. When it
// cannot read them it leaves them out, since a zero would say that all is well.
type backlog struct {
	db     *postgres.DB
	floods *flood.Service
	log    *slog.Logger

	up, waiting, oldest, missed, jobs, flooded     *prometheus.Desc
	messagesWaiting, oldestMessage, messagesFailed *prometheus.Desc
}

func newBacklog(db *postgres.DB, floods *flood.Service, log *slog.Logger) *backlog {
	return &backlog{
		db: db, floods: floods, log: log,
		up:      describe("database_up", "1 when the database answered this scrape."),
		waiting: describe("alerts_waiting", "Alerts that no mail server has accepted yet."),
		oldest:  describe("oldest_waiting_alert_seconds", "The age of the oldest of those, or 0."),
		missed:  describe("alerts_missed", "Enquiries whose alert failed, bounced or is over five minutes late."),
		jobs:    describe("queue_jobs", "Jobs that are waiting, running or to be retried.", "queue"),
		flooded: describe("hotels_past_budget", "Hotels that are past their daily budget of enquiries, or were within the last hour."),

		messagesWaiting: describe("messages_waiting", "Messages to guests that no mail server has accepted yet."),
		oldestMessage:   describe("oldest_waiting_message_seconds", "The age of the oldest of those, or 0."),
		messagesFailed:  describe("messages_failed", "Messages to guests of the last seven days that failed or bounced."),
	}
}

func (b *backlog) Describe(descriptions chan<- *prometheus.Desc) {
	for _, description := range []*prometheus.Desc{b.up, b.waiting, b.oldest, b.missed, b.jobs, b.flooded, b.messagesWaiting, b.oldestMessage, b.messagesFailed} {
		descriptions <- description
	}
}

func (b *backlog) Collect(out chan<- prometheus.Metric) {
	var alerts alert.Backlog
	var messages conversation.Backlog
	var floods []flood.Flood
	var queues []struct {
		Queue string
		Jobs  float64
	}
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTime)
	defer cancel()
	err := b.db.AcrossHotels(ctx, "read the backlog", func(tx postgres.UnscopedTx) (err error) {
		if alerts, err = alert.ReadBacklog(tx); err != nil {
			return err
		}
		if messages, err = conversation.ReadBacklog(tx); err != nil {
			return err
		}
		if floods, err = b.floods.Read(tx); err != nil {
			return err
		}
		return tx.Raw(unfinishedJobs, postgres.Array([]string{queue.Alerts, queue.Mail, queue.Webhooks, queue.Pushes, queue.Chores})).Scan(&queues).Error
	})
	if err != nil {
		b.log.ErrorContext(ctx, "reading the backlog for metrics", "error", err)
		out <- gauge(b.up, 0)
		return
	}

	out <- gauge(b.up, 1)
	out <- gauge(b.waiting, float64(alerts.Unsent))
	out <- gauge(b.oldest, secondsSince(alerts.OldestUnsentAt))
	out <- gauge(b.missed, float64(alerts.Missed))
	out <- gauge(b.flooded, float64(len(floods)))
	out <- gauge(b.messagesWaiting, float64(messages.Unsent))
	out <- gauge(b.oldestMessage, secondsSince(messages.OldestUnsentAt))
	out <- gauge(b.messagesFailed, float64(messages.Failed))
	for _, q := range queues {
		out <- gauge(b.jobs, q.Jobs, q.Queue)
	}
}

func secondsSince(at *time.Time) float64 {
	if at == nil {
		return 0
	}
	return time.Since(*at).Seconds()
}
