package webhook

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/queue"
)

// hurry brings forward all that waits for an endpoint. The short pause keeps a receiver
// that takes some events and refuses others from being asked again without a break.
func hurry(tx postgres.Tx, to EndpointID) error {
	var jobs []int64
	err := tx.Model(&Delivery{}).Where("endpoint_id = ? AND state = 'waiting'", to).Pluck("job_id", &jobs).Error
	if err != nil {
		return err
	}
	return queue.Hurry(tx, jobs, queue.MinWait)
}

// Revive gives a new job to waiting deliveries that have no live one. It runs on a
// timer, and the next run takes what is beyond this one's share.
func (s *Service) Revive(ctx context.Context) error {
	const perRun = 5000
	return s.db.AcrossHotels(ctx, "revive deliveries", func(tx postgres.UnscopedTx) error {
		var orphans []Delivery
		err := tx.Raw(`
			SELECT `+postgres.Columns[Delivery]("webhook_deliveries")+`
			FROM webhook_deliveries WHERE state = 'waiting' AND `+queue.Orphaned+` AND `+hotel.IsNotDeleted("hotel_id")+`
			LIMIT ? FOR NO KEY UPDATE SKIP LOCKED`, perRun).Scan(&orphans).Error
		if err != nil {
			return err
		}
		return s.enqueue(tx, orphans)
	})
}
