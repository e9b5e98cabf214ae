package alert

import (
	"context"
	"errors"
	"time"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
)

const (
	sweepEvery = 10 * time.Second
	// sweepBatch bounds each part of a sweep. The next sweep takes the rest.
	sweepBatch = 1000
	// A sweep reads every unsent copy. So that a great backlog is not slowed by being looked at,
	// a sweep is followed by a rest of sweepRest times its length, up to maxSweepRest.
	sweepRest    = 20
	maxSweepRest = 2 * time.Minute
)

// sweepWhenRested is the chore. A sweep that failed has no rest, since it may only have waited for the database.
func (s *Service) sweepWhenRested(ctx context.Context) error {
	if !s.sweeping.TryLock() {
		return nil
	}
	defer s.sweeping.Unlock()
	began := time.Now()
	if began.Before(s.rested) {
		return nil
	}
	if err := s.Sweep(ctx); err != nil {
		return err
	}
	s.rested = time.Now().Add(min(sweepRest*time.Since(began), maxSweepRest))
	return nil
}

// Sweep finds what nobody is working on: unsent copies whose job is gone, alerts that
// have become missed, and owners who are yet to hear of those.
func (s *Service) Sweep(ctx context.Context) error {
	return errors.Join(
		s.db.AcrossHotels(ctx, "revive alerts", s.revive),
		s.db.AcrossHotels(ctx, "revive digests", s.reviveDigested),
		s.db.AcrossHotels(ctx, "notice missed alerts", s.noticeMissed),
		s.tellOwners(ctx))
}

// orphaned is the condition on a copy a that could be sent, and that no job will send.
func orphaned() string {
	return unsent + ` AND NOT ` + queued + ` AND ` + queue.Orphaned + ` AND ` + hotel.IsNotDeleted("a.hotel_id") + `
		AND CASE WHEN ` + hotel.IsAwaited("a.hotel_id", "a.recipient") + ` THEN NOT ` + stillRecipient("a") + ` ELSE true END`
}

// revive queues each unsent copy again whose job is gone, and sees that what is queued has a job.
// Only the job that a copy names may send it, so even a wrong guess here doubles nothing.
func (s *Service) revive(tx postgres.UnscopedTx) error {
	err := s.requeue(tx, `SELECT hotel_id, id FROM alerts a WHERE NOT digest AND `+orphaned()+` LIMIT ?`, sweepBatch)
	if err != nil {
		return err
	}
	var anyQueued bool
	if err := tx.Raw(`SELECT EXISTS (SELECT FROM alerts WHERE ` + queued + `)`).Scan(&anyQueued).Error; err != nil || !anyQueued {
		return err
	}
	if idle, err := queue.Idle(tx, queue.Alerts); err != nil || !idle {
		return err
	}
	return s.addBatches(tx, 1)
}
