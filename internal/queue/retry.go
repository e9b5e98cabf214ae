package queue

import (
	"context"
	"encoding/json"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// MinWait is the least time between two attempts of a job.
const MinWait = 2 * time.Second

// Pause is the wait after the other side has failed. It grows with the length of the
// trouble, so that a short outage ends with a short wait.
func Pause(failingFor, maxWait time.Duration) time.Duration {
	return min(max(failingFor/4, MinWait), maxWait)
}

// Later is what a worker returns to be run again after a [Pause]. It uses up no attempt.
func Later(failingFor, maxWait time.Duration) error {
	return river.JobSnooze(Pause(failingFor, maxWait))
}

// Snoozed reports whether the job has been put off before.
func Snoozed(job *rivertype.JobRow) bool {
	var metadata struct{ Snoozes int }
	return json.Unmarshal(job.Metadata, &metadata) == nil && metadata.Snoozes > 0
}

// Age is the time since the job was queued, by the clock that the queue itself goes by.
func Age(job *rivertype.JobRow) time.Duration { return time.Since(job.CreatedAt) }

// Persistent returns a worker that meets the other side's failures with [Later]. Any other
// error is the database's or a killed process's, and neither is a reason to wait long.
func Persistent[T river.JobArgs](work func(context.Context, *river.Job[T]) error) river.Worker[T] {
	return persistent[T]{river.WorkFunc(work)}
}

type persistent[T river.JobArgs] struct{ river.Worker[T] }

// rescueGrace is the least wait of a job that has overrun. Its worker may be alive, and
// only waiting for the database to return, so it gets the time to write down what it has done.
const rescueGrace = 10 * time.Second

func (persistent[T]) NextRetry(job *river.Job[T]) time.Time {
	wait := time.Duration(job.Attempt) * MinWait
	if job.AttemptedAt != nil && time.Since(*job.AttemptedAt) > JobTimeout {
		wait = max(wait, rescueGrace)
	}
	return time.Now().Add(wait)
}

// Hurry brings forward those of the jobs that wait for a later attempt, so that they run
// within the given time. It takes one statement for any number, and waits for no lock.
func Hurry(tx postgres.Tx, jobs []int64, within time.Duration) (err error) {
	defer fault.Wrap(&err, "hurry jobs")
	if len(jobs) == 0 {
		return nil
	}
	due := time.Now().Add(within)
	return tx.Exec(`
		UPDATE river_job SET state = 'available', scheduled_at = ?
		WHERE id IN (
			SELECT id FROM river_job
			WHERE id = ANY(?) AND state IN ('available', 'retryable', 'scheduled') AND scheduled_at > ?
			FOR UPDATE SKIP LOCKED)`, due, postgres.Array(jobs), due).Error
}

// Orphaned is the condition on a row whose job_id names no job that will still run.
// OFFSET keeps it a look-up by key, where the planner would read all the finished jobs too.
const Orphaned = `NOT EXISTS (SELECT FROM river_job j WHERE j.id = job_id AND j.finalized_at IS NULL OFFSET 0)`

// Idle reports whether no job of a queue will still run.
func Idle(tx postgres.Tx, queue string) (idle bool, err error) {
	defer fault.Wrap(&err, "look for a job")
	err = tx.Raw(`
		SELECT NOT EXISTS (SELECT FROM river_job WHERE state IN ('available', 'running', 'retryable', 'scheduled') AND queue = ?)`,
		queue).Scan(&idle).Error
	return idle, err
}
