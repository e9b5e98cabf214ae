// Package queue runs background work on River. Job arguments and the errors that
// workers return are stored, so they hold ids and codes and never guest data.
package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/hotelierkit/enquiries/internal/postgres"
)

// The queues are separate, so that a slow receiver cannot delay an alert.
const (
	Alerts   = "alerts"
	Mail     = "mail"
	Webhooks = "webhooks"
	Pushes   = "pushes"
	Chores   = river.QueueDefault
)

// Priorities in the [Mail] queue, most urgent first.
const (
	PriorityAlert = iota + 1
	PriorityNotice
	PriorityBulk
	PriorityGuest
)

// JobTimeout bounds a job unless its worker says otherwise. Work that a killed
// process held is rescued at most 35 s after that, and runs again after [rescueGrace].
const JobTimeout = 45 * time.Second

// Queue enqueues jobs and, once started, works them.
type Queue struct {
	client  *river.Client[*sql.Tx]
	workers *river.Workers
	close   func()
	log     *slog.Logger

	// mailWorkers is 0 in a process that leaves the [Alerts] and [Mail] queues to others.
	mailWorkers         int
	shutdownTimeout     time.Duration
	stopping, outOfTime chan struct{}
}

const (
	// spareMailWorkers prepare the next letters while the others send.
	spareMailWorkers = 16
	// alertWorkers is how many batches can be waiting for their last letters.
	alertWorkers = 16
	// schedulerInterval is how often River looks for scheduled jobs that will soon be due.
	schedulerInterval = 5 * time.Second
)

// New returns a queue that can enqueue at once. Add workers before [Queue.Run]. Unless
// canSendMail, it leaves the [Alerts] and [Mail] queues to other processes.
func New(ctx context.Context, db *postgres.DB, canSendMail bool, shutdownTimeout time.Duration, log *slog.Logger) (*Queue, error) {
	driver, closeDriver, err := db.JobDriver(ctx)
	if err != nil {
		return nil, err
	}
	workers := river.NewWorkers()
	client, err := river.NewClient(driver, &river.Config{
		Workers: workers,
		Queues:  map[string]river.QueueConfig{Webhooks: {MaxWorkers: 16}, Pushes: {MaxWorkers: 16}, Chores: {MaxWorkers: 4}},
		// During an upgrade, a kind of job that is new waits for a process that knows it.
		FetchOnlyKnownKinds: true,
		SkipUnknownJobCheck: true,
		// A job inserted within the cooldown wakes nobody and waits for the poll.
		FetchCooldown:               20 * time.Millisecond,
		FetchPollInterval:           500 * time.Millisecond,
		JobTimeout:                  JobTimeout,
		RescueStuckJobsAfter:        JobTimeout + 5*time.Second,
		SoftStopTimeout:             shutdownTimeout,
		CompletedJobRetentionPeriod: 10 * time.Minute,
		Hooks:                       []rivertype.Hook{river.HookInsertBeginFunc(skipScheduler)},
		Logger:                      slog.New(warningsOnly{log.Handler()}),
	})
	if err != nil {
		closeDriver()
		return nil, err
	}
	q := &Queue{
		client: client, workers: workers, close: closeDriver, log: log,
		shutdownTimeout: shutdownTimeout, stopping: make(chan struct{}), outOfTime: make(chan struct{}),
	}
	if canSendMail {
		q.mailWorkers = spareMailWorkers
	}
	return q, nil
}

// skipScheduler keeps a job that is due soon from waiting for the scheduler. It still does not run before its time.
func skipScheduler(_ context.Context, job *rivertype.JobInsertParams) error {
	if job.State == rivertype.JobStateScheduled && time.Until(*job.ScheduledAt) <= schedulerInterval {
		job.State = rivertype.JobStateAvailable
	}
	return nil
}

// AddMailWorkers makes room for n letters to be sent at once. Call it before [Queue.Run].
func (q *Queue) AddMailWorkers(n int) { q.mailWorkers = min(q.mailWorkers+n, river.QueueNumWorkersMax) }

// AddWorker has this process work jobs of type T. Every process must add every worker, even for a queue
// that it leaves to others: whichever leads rescues a killed process's jobs, and discards a kind that it does not know.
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
func (q *Queue) Enqueue(tx postgres.Tx, jobs ...river.JobArgs) error {
	params := make([]river.InsertManyParams, len(jobs))
	for i, job := range jobs {
		params[i].Args = job
	}
	_, err := q.EnqueueWith(tx, params)
	return err
}

// EnqueueWith is [Queue.Enqueue] with options for each job. It returns their ids, in order.
func (q *Queue) EnqueueWith(tx postgres.Tx, jobs []river.InsertManyParams) ([]int64, error) {
	if len(jobs) == 0 {
		return nil, nil
	}
	ctx, shared, err := postgres.Share(tx)
	if err != nil {
		return nil, fmt.Errorf("enqueue jobs: %w", err)
	}
	results, err := q.client.InsertManyTx(ctx, shared, jobs)
	if err != nil {
		return nil, fmt.Errorf("enqueue jobs: %w", err)
	}
	ids := make([]int64, len(results))
	for i, result := range results {
		ids[i] = result.Job.ID
	}
	return ids, nil
}

// Run works jobs until ctx ends. Running jobs then get the shutdown timeout to finish.
func (q *Queue) Run(ctx context.Context) error {
	if q.mailWorkers > 0 {
		for name, workers := range map[string]int{Alerts: alertWorkers, Mail: q.mailWorkers} {
			if err := q.client.Queues().Add(name, river.QueueConfig{MaxWorkers: workers}); err != nil {
				return err
			}
		}
	}
	context.AfterFunc(ctx, func() {
		close(q.stopping)
		time.AfterFunc(q.shutdownTimeout, func() { close(q.outOfTime) })
	})
	if q.start(ctx) {
		<-q.client.Stopped()
	}
	return nil
}

// start tries until it succeeds or ctx ends. A database that fails at this moment must not take intake down with it.
func (q *Queue) start(ctx context.Context) bool {
	for {
		err := q.client.Start(ctx)
		if err == nil || ctx.Err() != nil {
			return err == nil
		}
		q.log.WarnContext(ctx, "jobs could not be started, and will be tried again", "error", err)
		select {
		case <-ctx.Done():
			return false
		case <-time.After(MinWait):
		}
	}
}

// Stopping is closed when the process begins to stop. A job should then begin nothing that must not be cut short.
func (q *Queue) Stopping() <-chan struct{} { return q.stopping }

// OutOfTime is closed when the shutdown timeout has passed. It is for work that outlasts its job's context.
func (q *Queue) OutOfTime() <-chan struct{} { return q.outOfTime }

// Close releases the queue's connections.
func (q *Queue) Close() { q.close() }

// warningsOnly drops River's running commentary.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
