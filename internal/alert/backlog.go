package alert

import (
	"time"

	"gorm.io/gorm"
)

// Backlog is what hotels have yet to be told. Tests are in none of its counts.
type Backlog struct {
	// Missed counts enquiries.
	Missed int
	// Unsent counts copies, and one for each enquiry that dispatch has yet to make them for,
	// so that it also shows an installation with no workers.
	Unsent int
	// OldestUnsentAt is since when the oldest of those has waited.
	OldestUnsentAt *time.Time
}

// ReadBacklog reads the backlog of the hotels that tx sees.
func ReadBacklog(tx *gorm.DB) (backlog Backlog, err error) {
	err = tx.Raw(`
		SELECT count(*) AS unsent, min(since) AS oldest_unsent_at, (SELECT count(*) FROM missed_enquiries) AS missed
		FROM (
			SELECT created_at AS since FROM alerts WHERE ` + unsent + ` AND enquiry_id IS NOT NULL
			UNION ALL
			SELECT coalesce(released_at, received_at) FROM enquiries
			WHERE dispatched_at IS NULL AND source = 'form' AND NOT spam AND status <> 'erased'
		) AS waiting`).Scan(&backlog).Error
	return backlog, err
}
