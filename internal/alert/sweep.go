package alert

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

const (
	sweepEvery = 10 * time.Second
	// sweepBatch bounds each part of a sweep. The next sweep takes the rest.
	sweepBatch = 1000
)

// Sweep finds what nobody is working on: unsent copies whose job is gone, alerts that
// have become missed, and owners who are yet to hear of those. It runs on a timer.
func (s *Service) Sweep(ctx context.Context) error {
	return errors.Join(
		s.db.AcrossHotels(ctx, s.revive),
		s.db.AcrossHotels(ctx, s.noticeMissed),
		s.tellOwners(ctx))
}

// revive gives a new job to each unsent copy that has no live one. Only the job that
// a copy names may send it, so even a wrong guess here doubles nothing.
func (s *Service) revive(tx *gorm.DB) error {
	var orphans []Alert
	err := tx.Raw(`
		SELECT * FROM alerts WHERE `+unsent+` AND `+queue.Orphaned+`
		LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, sweepBatch).Scan(&orphans).Error
	if err != nil || len(orphans) == 0 {
		return err
	}
	jobs, err := s.enqueue(tx, orphans, audiences{})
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
