package alert

import (
	"context"
	"slices"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// batchSize is about how many copies a job claims, and so how many of other hotels' a copy can find ahead of it.
const batchSize = 64

// claim gives a job the oldest queued copies of each hotel, in equal shares, and in the order in which to
// send them: every hotel's first, then every hotel's second. It reports whether more may be queued.
func (s *Service) claim(ctx context.Context, jobID int64) (batch []delivery, more bool, err error) {
	err = s.lane.StatementAcrossHotels(ctx, "claim alerts", func(tx postgres.UnscopedTx) error {
		hotels, err := hotelsInTurn(tx, s.nextHotel)
		if err != nil || len(hotels) == 0 {
			return err
		}
		if s.nextHotel = (tenant.HotelID{}); len(hotels) > batchSize {
			hotels, s.nextHotel, more = hotels[:batchSize], hotels[batchSize], true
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

// hotelsInTurn lists hotels that have queued copies, from the given one to the last and then from the first.
func hotelsInTurn(tx postgres.UnscopedTx, from tenant.HotelID) ([]tenant.HotelID, error) {
	hotels, err := queuedHotels(tx, from)
	if err != nil || from.IsZero() || len(hotels) > batchSize {
		return hotels, err
	}
	first, err := queuedHotels(tx, tenant.HotelID{})
	return append(hotels, slices.DeleteFunc(first, func(h tenant.HotelID) bool { return slices.Contains(hotels, h) })...), err
}

// queuedHotels lists up to one more than a batch holds. It reads one entry of the index for each, however many copies they have.
func queuedHotels(tx postgres.UnscopedTx, from tenant.HotelID) (hotels []tenant.HotelID, err error) {
	err = tx.Raw(`
		WITH RECURSIVE found (hotel_id, place) AS (
			(SELECT hotel_id, 1 FROM alerts WHERE `+queued+` AND hotel_id >= ? ORDER BY hotel_id, id LIMIT 1)
			UNION ALL
			SELECT next.hotel_id, place + 1 FROM found, LATERAL (
				SELECT hotel_id FROM alerts WHERE `+queued+` AND hotel_id > found.hotel_id ORDER BY hotel_id, id LIMIT 1) AS next
			WHERE place <= ?
		)
		SELECT hotel_id FROM found ORDER BY place`, from, batchSize).Pluck("hotel_id", &hotels).Error
	return hotels, err
}

// claimShares leaves the copies of a hotel that is locked to a later claim, which the sweep sees to.
func claimShares(tx postgres.UnscopedTx, jobID int64, hotels []tenant.HotelID, share int) (batch []delivery, err error) {
	err = tx.Raw(`
		WITH claimed AS (
			UPDATE alerts a SET job_id = ?
			FROM unnest(?::uuid[]) WITH ORDINALITY AS turn (hotel_id, place), LATERAL (
				SELECT ctid FROM alerts WHERE `+queued+` AND hotel_id = turn.hotel_id ORDER BY id LIMIT ? FOR NO KEY UPDATE SKIP LOCKED) AS oldest
			WHERE a.ctid = oldest.ctid AND `+postgres.HotelNotLocked("turn.hotel_id")+`
			RETURNING a.*, turn.place
		)
		SELECT `+postgres.Columns[Alert]("claimed")+`, `+failingFor+`
		FROM claimed ORDER BY row_number() OVER (PARTITION BY hotel_id ORDER BY id), place`,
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
