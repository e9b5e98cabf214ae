package webhook

import (
	"context"

	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/queue"
)

// hurry brings forward all that waits for an endpoint. The short pause keeps a receiver
// that takes some events and refuses others from being asked again without a break.
func hurry(tx *gorm.DB, to EndpointID) error {
	var jobs []int64
	err := tx.Raw(`SELECT job_id FROM webhook_deliveries WHERE endpoint_id = ? AND state = 'waiting'`, to).Scan(&jobs).Error
	if err != nil {
		return err
	}
	return queue.Hurry(tx, jobs, queue.ShortestWait)
}

// Revive gives a new job to waiting deliveries that have no live one. It runs on a
// timer, and the next run takes what is beyond this one's share.
func (s *Service) Revive(ctx context.Context) error {
	const perRun = 5000
	return s.db.AcrossHotels(ctx, func(tx *gorm.DB) error {
		var orphans []Delivery
		err := tx.Raw(`
			SELECT * FROM webhook_deliveries WHERE state = 'waiting' AND `+queue.Orphaned+`
			LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, perRun).Scan(&orphans).Error
		if err != nil {
			return err
		}
		return s.enqueue(tx, orphans)
	})
}
