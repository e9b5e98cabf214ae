package conversation

import (
	"time"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

// FailureDays is how long after it was written a message counts in [Backlog.Failed]. It outlasts the retries.
const FailureDays = 7

// Backlog counts the messages that have not reached their guests.
type Backlog struct {
	Unsent         int
	OldestUnsentAt *time.Time
	// Failed includes those that bounced.
	Failed int
}

// ReadBacklog reads that of the hotels that tx sees and that are not deleted, from two partial indexes.
func ReadBacklog(tx postgres.Tx) (backlog Backlog, err error) {
	defer fault.Wrap(&err, "count unsent messages")
	err = tx.Raw(`
		SELECT count(*) AS unsent, min(at) AS oldest_unsent_at,
			(SELECT count(*) FROM messages WHERE state IN ('bounced', 'failed') AND at > now() - make_interval(days => ?)
			 AND `+hotel.IsNotDeleted("hotel_id")+`) AS failed
		FROM messages WHERE `+unsent+` AND `+hotel.IsNotDeleted("hotel_id"), FailureDays).Scan(&backlog).Error
	return backlog, err
}
