package webhook

import (
	"context"

	"gorm.io/gorm"
)

// Prune deletes what has been in the log for [LogDays], unless it is still being tried.
func (s *Service) Prune(ctx context.Context) error {
	const perStatement = 5000
	oldest := s.config.Now().AddDate(0, 0, -LogDays)
	return s.db.StatementAcrossHotels(ctx, func(tx *gorm.DB) error {
		for {
			pruned := tx.Exec(`DELETE FROM webhook_deliveries WHERE (hotel_id, id) IN (
				SELECT hotel_id, id FROM webhook_deliveries WHERE created_at < ? AND state <> 'waiting' LIMIT ?)`, oldest, perStatement)
			if pruned.Error != nil || pruned.RowsAffected < perStatement {
				return pruned.Error
			}
		}
	})
}
