package alert

import (
	"context"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// batchSize is about how many copies a job claims, and so how many of other hotels' a copy can find ahead of it.
const batchSize = 64

// claim gives a job the oldest queued copies of each hotel, in equal shares, and in the order in which to
// send them: every hotel's first, then every hotel's second. Where more hotels wait than a batch holds,
// the next claim goes on with the next hotel. It reports whether more may be queued.
func (s *Service) claim(ctx context.Context, jobID int64) (batch []delivery, more bool, err error) {
	err = s.lane.StatementAcrossHotels(ctx, "claim alerts", func(tx postgres.UnscopedTx) error {
		hotels, err := queuedHotels(tx, s.claimedUpTo)
		if err != nil {
			return err
		}
		more, s.claimedUpTo = !s.claimedUpTo.IsZero(), tenant.HotelID{}
		if len(hotels) == 0 {
			return nil
		}
		if len(hotels) == batchSize {
			s.claimedUpTo = hotels[len(hotels)-1]
		}
		share := (batchSize + len(hotels) - 1) / len(hotels)
		if batch, err = claimShares(tx, jobID, hotels, share); err != nil {
			return err
		}
		taken := map[tenant.HotelID]int{}
		for _, d := range batch {
			taken[d.HotelID]++
			more = more || taken[d.HotelID] == share
		}
		return nil
	})
	return batch, more, err
}

// queuedHotels lists the next hotels that have queued copies. It reads one entry of the index for each, however many they have.
func queuedHotels(tx postgres.UnscopedTx, after tenant.HotelID) (hotels []tenant.HotelID, err error) {
	err = tx.Raw(`
		WITH RECURSIVE found (hotel_id, place) AS (
			SELECT ?::uuid, 0
			UNION ALL
			SELECT next.hotel_id, place + 1 FROM found, LATERAL (
				SELECT hotel_id FROM alerts WHERE `+queued+` AND hotel_id > found.hotel_id ORDER BY hotel_id, id LIMIT 1) AS next
			WHERE place < ?
		)
		SELECT hotel_id FROM found WHERE place > 0 ORDER BY place`, after, batchSize).Pluck("hotel_id", &hotels).Error
	return hotels, err
}

// claimShares leaves the copies of a hotel that is locked to a later claim, which the sweep sees to.
func claimShares(tx postgres.UnscopedTx, jobID int64, hotels []tenant.HotelID, share int) (batch []delivery, err error) {
	err = tx.Raw(`
		WITH claimed AS (
			UPDATE alerts a SET job_id = ?
			FROM unnest(?::uuid[]) AS hotel (id), LATERAL (
				SELECT ctid FROM alerts WHERE `+queued+` AND hotel_id = hotel.id ORDER BY id LIMIT ? FOR NO KEY UPDATE SKIP LOCKED) AS oldest
			WHERE a.ctid = oldest.ctid AND `+postgres.HotelNotLocked("hotel.id")+`
			RETURNING a.*
		)
		SELECT `+postgres.Columns[Alert]("claimed")+`, coalesce(extract(epoch FROM now() - first_tried_at) * 1e9, 0)::bigint AS failing_for
		FROM claimed ORDER BY row_number() OVER (PARTITION BY hotel_id ORDER BY id), id`,
		jobID, postgres.Array(hotels), share).Find(&batch).Error
	return batch, err
}

// keys name some copies.
type keys struct {
	hotels []tenant.HotelID
	ids    []ID
}

func keysOf(batch []delivery) (k keys) {
	for _, d := range batch {
		k.hotels, k.ids = append(k.hotels, d.HotelID), append(k.ids, d.ID)
	}
	return k
}
