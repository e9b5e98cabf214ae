package queue

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
)

// ShortestWait is the least time between two attempts of a job.
const ShortestWait = 2 * time.Second

// Later is what a worker returns when the other side has failed. The wait grows with the
// length of the trouble, so that a short outage ends with a short wait. It uses up no attempt.
func Later(failingFor, longest time.Duration) error {
	return river.JobSnooze(min(max(failingFor/4, ShortestWait), longest))
}

// Persistent returns a worker that meets the other side's failures with [Later]. Any other
// error is the database's or a killed process's, and neither is a reason to wait long.
func Persistent[T river.JobArgs](work func(context.Context, *river.Job[T]) error) river.Worker[T] {
	return persistent[T]{river.WorkFunc(work)}
}

type persistent[T river.JobArgs] struct{ river.Worker[T] }

func (persistent[T]) NextRetry(job *river.Job[T]) time.Time {
	return time.Now().Add(time.Duration(job.Attempt) * ShortestWait)
}

// Hurry brings forward those of the jobs that wait for a later attempt, so that they run
// within the given time. It takes one statement for any number, and waits for no lock.
func Hurry(tx *gorm.DB, jobs []int64, within time.Duration) error {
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
const Orphaned = `NOT EXISTS (SELECT FROM river_job j WHERE j.id = job_id AND j.finalized_at IS NULL)`
