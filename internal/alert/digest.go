package alert

import (
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	// digestEvery is the least time between a hotel's digests. It is well under the five minutes
	// after which an alert is missed, so a copy in a digest is owed as soon as any other.
	digestEvery = 3 * time.Minute
	// firstDigestAfter lets a first digest gather what came with its first enquiry.
	firstDigestAfter = 5 * time.Second
)

// digestJob sends one recipient one email for all the copies that name the job.
type digestJob struct {
	Hotel     tenant.HotelID `json:"hotel"`
	Recipient string         `json:"recipient"`
	Due       time.Time      `json:"due"`
}

func (digestJob) Kind() string { return "alert_digest" }

// InsertOpts has a second insert return the job that is there, which is how later copies join a digest.
func (j digestJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.Mail, Priority: queue.PriorityAlert, ScheduledAt: j.Due, UniqueOpts: river.UniqueOpts{
		ByArgs: true,
		ByState: []rivertype.JobState{
			rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
		},
	}}
}

// inDigest reports whether the latest of the copies is in one. What stands in for it then is too,
// so that neither a new address nor a resend turns a flood into an email each.
func (c copies) inDigest() bool { return len(c) > 0 && c[len(c)-1].Digest }

// joinDigests returns for each copy the job of its recipient's next digest. A copy that
// commits too late for that job is left without one, and the sweep puts it in the next.
func (s *Service) joinDigests(tx postgres.Tx, digested []Alert) ([]int64, error) {
	if len(digested) == 0 {
		return []int64{}, nil
	}
	due, err := nextDigests(tx, digested)
	if err != nil {
		return nil, err
	}
	var inserts []river.InsertManyParams
	placeOf, places := map[digestJob]int{}, make([]int, len(digested))
	for i, a := range digested {
		job := digestJob{a.HotelID, a.Recipient, due[a.HotelID]}
		if _, known := placeOf[job]; !known {
			placeOf[job], inserts = len(inserts), append(inserts, river.InsertManyParams{Args: job})
		}
		places[i] = placeOf[job]
	}
	inserted, err := s.queue.EnqueueWith(tx, inserts)
	if err != nil {
		return nil, err
	}
	jobs := make([]int64, len(digested))
	for i, place := range places {
		jobs[i] = inserted[place]
	}
	return jobs, nil
}

// nextDigests returns when the next digests of the copies' hotels are due, and sets a time where none is ahead.
func nextDigests(tx postgres.Tx, digested []Alert) (map[tenant.HotelID]time.Time, error) {
	var rows []struct {
		HotelID     tenant.HotelID
		DigestDueAt time.Time
	}
	err := tx.Raw(`
		INSERT INTO alert_settings AS s (hotel_id, digest_due_at)
		SELECT hotel_id, clock_timestamp() + make_interval(secs => ?) FROM unnest(?::uuid[]) AS hotel_id GROUP BY 1 ORDER BY 1
		ON CONFLICT (hotel_id) DO UPDATE SET digest_due_at = CASE
			WHEN s.digest_due_at > clock_timestamp() THEN s.digest_due_at
			ELSE greatest(excluded.digest_due_at, s.digest_due_at + make_interval(secs => ?)) END
		RETURNING hotel_id, digest_due_at`,
		firstDigestAfter.Seconds(), postgres.Column(digested, func(a Alert) tenant.HotelID { return a.HotelID }), digestEvery.Seconds()).Scan(&rows).Error
	due := map[tenant.HotelID]time.Time{}
	for _, row := range rows {
		due[row.HotelID] = row.DigestDueAt.UTC()
	}
	return due, err
}

// reviveDigested is revive for the copies that are in a digest.
func (s *Service) reviveDigested(tx postgres.UnscopedTx) error {
	var orphans []Alert
	err := tx.Raw(`
		SELECT `+postgres.Columns[Alert]("a")+` FROM alerts a WHERE digest AND `+orphaned()+`
		LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, sweepBatch).Scan(&orphans).Error
	if err != nil || len(orphans) == 0 {
		return err
	}
	jobs, err := s.joinDigests(tx, orphans)
	if err != nil {
		return err
	}
	return tx.Exec(`
		UPDATE alerts a SET job_id = given.job_id
		FROM unnest(?::uuid[], ?::uuid[], ?::bigint[]) AS given (hotel_id, id, job_id)
		WHERE a.hotel_id = given.hotel_id AND a.id = given.id`,
		postgres.Column(orphans, func(a Alert) tenant.HotelID { return a.HotelID }),
		postgres.Column(orphans, func(a Alert) ID { return a.ID }),
		postgres.Array(jobs)).Error
}
