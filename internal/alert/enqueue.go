package alert

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/hotelierkit/enquiries/internal/conversation"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// A copy is queued until a batch claims it. After a failure it belongs to a job that waits, and then queues it again.
const (
	noJob  = "-1"
	queued = "job_id = " + noJob
)

// create stores new copies, with the jobs that will send them.
func (s *Service) create(tx postgres.Tx, fresh []Alert) error {
	if len(fresh) == 0 {
		return nil
	}
	var single, digested []Alert
	for _, a := range fresh {
		if a.Digest {
			digested = append(digested, a)
		} else {
			single = append(single, a)
		}
	}
	digestJobs, err := s.joinDigests(tx, digested)
	if err != nil {
		return err
	}
	// The array of jobs ends with the digested, so unnest gives NULL to the rest.
	all := slices.Concat(digested, single)
	err = tx.Exec(`
		INSERT INTO alerts (hotel_id, id, enquiry_id, message_id, recipient, resent, digest, job_id)
		SELECT hotel_id, id, enquiry_id, message_id, recipient, resent, digest, coalesce(job_id, `+noJob+`)
		FROM unnest(?::uuid[], ?::uuid[], ?::uuid[], ?::uuid[], ?::text[], ?::boolean[], ?::boolean[], ?::bigint[])
			AS fresh (hotel_id, id, enquiry_id, message_id, recipient, resent, digest, job_id)`,
		postgres.Column(all, func(a Alert) tenant.HotelID { return a.HotelID }),
		postgres.Column(all, func(Alert) ID { return id.New[Alert]() }),
		postgres.Column(all, func(a Alert) *enquiry.ID { return a.EnquiryID }),
		postgres.Column(all, func(a Alert) *conversation.ID { return a.MessageID }),
		postgres.Column(all, func(a Alert) string { return a.Recipient }),
		postgres.Column(all, func(a Alert) bool { return a.Resent }),
		postgres.Column(all, func(a Alert) bool { return a.Digest }),
		postgres.Array(digestJobs)).Error
	if err != nil {
		return err
	}
	return s.addBatches(tx, len(single))
}

// addBatches enqueues enough jobs for so many copies.
func (s *Service) addBatches(tx postgres.Tx, copies int) error {
	return s.queue.Enqueue(tx, slices.Repeat([]river.JobArgs{batchJob{}}, (copies+batchSize-1)/batchSize)...)
}

// requeue queues the copies whose keys a query selects from alerts. One that is locked is left to the sweep.
func (s *Service) requeue(tx postgres.UnscopedTx, query string, values ...any) error {
	done := tx.Exec(`
		UPDATE alerts SET `+queued+` FROM (`+query+` FOR NO KEY UPDATE SKIP LOCKED) AS chosen
		WHERE (alerts.hotel_id, alerts.id) = (chosen.hotel_id, chosen.id)`, values...)
	if done.Error != nil {
		return done.Error
	}
	return s.addBatches(tx, int(done.RowsAffected))
}

// unclaim queues those of the copies that still belong to the job.
func (s *Service) unclaim(ctx context.Context, jobID int64, copies keys) error {
	return s.lane.AcrossHotels(ctx, "queue alerts again", func(tx postgres.UnscopedTx) error {
		return s.requeue(tx, `SELECT a.hotel_id, a.id FROM `+byKeys("alerts")+` AS a WHERE job_id = ?`,
			postgres.Array(copies.hotels), postgres.Array(copies.ids), jobID)
	})
}

// retryJob queues one copy when its next attempt is due.
type retryJob struct {
	Hotel tenant.HotelID `json:"hotel"`
	Alert ID             `json:"alert"`
}

// Kind is that under which an earlier release sends the copy, and such jobs wait through an upgrade.
func (retryJob) Kind() string { return "alert_send" }

// messageRetryJob is a kind of its own, so that a server of a release without messages leaves it alone.
type messageRetryJob retryJob

func (messageRetryJob) Kind() string { return "alert_send_message" }

// scheduleRetry takes a copy out of its batch, and gives it to a job that waits.
func (s *Service) scheduleRetry(tx postgres.UnscopedTx, a Alert, wait time.Duration) error {
	var args river.JobArgs = retryJob{a.HotelID, a.ID}
	if a.MessageID != nil {
		args = messageRetryJob{a.HotelID, a.ID}
	}
	options := &river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityAlert, ScheduledAt: time.Now().Add(wait)}
	jobs, err := s.queue.EnqueueWith(tx, []river.InsertManyParams{{Args: args, InsertOpts: options}})
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE alerts SET job_id = ? WHERE hotel_id = ? AND id = ? AND job_id = ?`, jobs[0], a.HotelID, a.ID, a.JobID).Error
}

func (s *Service) retry(ctx context.Context, jobID int64, job retryJob) error {
	return s.unclaim(ctx, jobID, keys{[]tenant.HotelID{job.Hotel}, []ID{job.Alert}})
}
