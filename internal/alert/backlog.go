package alert

import (
	"time"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// Backlog is what hotels have yet to be told. Tests are in none of its counts.
type Backlog struct {
	// Missed counts enquiries.
	Missed int
	// Unsent counts copies, and one for each enquiry that dispatch has yet to make them for,
	// so that it also shows an installation with no workers.
	Unsent int
	// OldestUnsentAt is since when the oldest of those has waited. A copy that stands in for
	// one that never arrived has waited as long as its enquiry, so a resend does not reset this.
	OldestUnsentAt *time.Time
}

// ReadBacklog reads the backlog of the hotels that tx sees, unless they are deleted.
func ReadBacklog(tx postgres.Tx) (backlog Backlog, err error) {
	defer fault.Wrap(&err, "count unsent alerts")
	err = tx.Raw(`
		SELECT count(*) AS unsent, min(since) AS oldest_unsent_at,
			(SELECT count(*) FROM missed_enquiries WHERE ` + hotel.IsNotDeleted("hotel_id") + `) AS missed
		FROM (
			SELECT CASE WHEN a.message_id IS NOT NULL THEN a.created_at
			            WHEN e.hotel_alerted_at IS NULL OR a.created_at < e.hotel_alerted_at
			                 OR (a.hotel_id, a.enquiry_id) IN (SELECT hotel_id, enquiry_id FROM alerts WHERE unresolved)
			            THEN e.owed_since ELSE a.created_at END AS since
			FROM alerts a
			CROSS JOIN LATERAL (SELECT coalesce(released_at, received_at) AS owed_since, hotel_alerted_at
			                    FROM enquiries WHERE hotel_id = a.hotel_id AND id = a.enquiry_id LIMIT 1) AS e
			WHERE ` + unsent + ` AND ` + hotel.IsNotDeleted("a.hotel_id") + `
			UNION ALL
			SELECT coalesce(released_at, received_at) FROM enquiries
			WHERE dispatched_at IS NULL AND (source = 'form' OR mail IS NOT NULL) AND NOT spam AND status <> 'erased'
			  AND ` + hotel.IsNotDeleted("hotel_id") + `
		) AS waiting`).Scan(&backlog).Error
	return backlog, err
}
