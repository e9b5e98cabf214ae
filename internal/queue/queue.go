// Package queue runs background work on River. Job arguments and the errors that
// workers return are stored, so they hold ids and codes and never guest data.
package queue

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
)

// The queues are separate, so that a slow receiver cannot delay an alert.
const (
	Mail     = "mail"
	Webhooks = "webhooks"
	Chores   = river.QueueDefault
)

// Priorities in the [Mail] queue, most urgent first. A flooded hotel's alerts yield to
// everyone else's, and mail that can wait yields to alerts.
const (
	PriorityAlert = iota + 1
	PriorityNotice
	PriorityBulk
	PriorityGuest
)

// JobTimeout bounds a job unless its worker says otherwise. Work that a killed
// process held is rescued at most 35 s after that.
const JobTimeout = 45 * time.Second

// Queue enqueues jobs and, once started, works them.
type Queue struct {
	client  *river.Client[*sql.Tx]
	workers *river.Workers
	close   func()
}

// New returns a queue that can enqueue at once. Add workers before [Queue.Run].
func New(ctx context.Context, db *postgres.DB, log *slog.Logger) (*Queue, error) {
	driver, closeDriver, err := db.JobDriver(ctx)
	if err != nil {
		return nil, err
	}
	workers := river.NewWorkers()
	client, err := river.NewClient(driver, &river.Config{
		Workers: workers,
		Queues:  map[string]river.QueueConfig{Mail: {MaxWorkers: 32}, Webhooks: {MaxWorkers: 16}, Chores: {MaxWorkers: 4}},
		// A process with no mail server leaves mail to those that have one.
		FetchOnlyKnownKinds: true,
		SkipUnknownJobCheck: true,
		// A job inserted within the cooldown wakes nobody and waits for the poll.
		FetchCooldown:               20 * time.Millisecond,
		FetchPollInterval:           500 * time.Millisecond,
		JobTimeout:                  JobTimeout,
		RescueStuckJobsAfter:        JobTimeout + 5*time.Second,
		SoftStopTimeout:             10 * time.Second,
		CompletedJobRetentionPeriod: 10 * time.Minute,
		Logger:                      slog.New(warningsOnly{log.Handler()}),
	})
	if err != nil {
		closeDriver()
		return nil, err
	}
	return &Queue{client: client, workers: workers, close: closeDriver}, nil
}

// AddWorker has this process work jobs of type T.
func AddWorker[T river.JobArgs](q *Queue, worker river.Worker[T]) { river.AddWorker(q.workers, worker) }

// Every runs work at each interval, and soon after a start, in one process of the installation.
func (q *Queue) Every(interval time.Duration, name string, work func(context.Context) error) {
	river.AddWorkerArgs(q.workers, chore{name}, river.WorkFunc(func(ctx context.Context, _ *river.Job[chore]) error {
		return work(ctx)
	}))
	q.client.PeriodicJobs().Add(river.NewPeriodicJob(river.PeriodicInterval(interval),
		// The next run is the retry.
		func() (river.JobArgs, *river.InsertOpts) { return chore{name}, &river.InsertOpts{MaxAttempts: 1} },
		&river.PeriodicJobOpts{RunOnStart: true}))
}

type chore struct{ name string }

func (c chore) Kind() string { return c.name }

// Enqueue adds jobs that exist only if tx commits. Each takes its queue and
// attempts from its InsertOpts method.
func (q *Queue) Enqueue(tx *gorm.DB, jobs ...river.JobArgs) error {
	params := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		params[i].Args = job
	}
	_, err := q.EnqueueWith(tx, params)
	return err
}

// EnqueueWith is [Queue.Enqueue] with options for each job. It returns their ids, in order.
func (q *Queue) EnqueueWith(tx *gorm.DB, jobs []river.InsertManyParams) ([]int64, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	shared, ok := tx.Statement.ConnPool.(*sql.Tx)
	if !ok {
		return nil, errors.New("a job can be enqueued only inside a transaction")
	}
	results, err := q.client.InsertManyTx(tx.Statement.Context, shared, jobs)
	ids := make([]int64, len(results))
	for i, result := range results {
		ids[i] = result.Job.ID
	}
	return ids, err
}

// Run works jobs until ctx ends. Running jobs then get ten seconds to finish.
func (q *Queue) Run(ctx context.Context) error {
	if err := q.client.Start(ctx); err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // stopped while starting
		}
		return err
	}
	<-q.client.Stopped()
	return nil
}

// Close releases the queue's connections.
func (q *Queue) Close() { q.close() }

// warningsOnly drops River's running commentary.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
