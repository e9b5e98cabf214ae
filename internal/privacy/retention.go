package privacy

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/hotelierkit/enquiries/internal/audit"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

// SpamDays is how long suspected spam is held before it is erased, in every hotel.
const SpamDays = 30

const sweepBatch = 500

// Period is how many months a hotel keeps an enquiry after it came, its stay
// ended or its last message was written, whichever is latest.
type Period int

// Forever is a new hotel's period: nothing but spam is erased unasked.
const Forever Period = 0

// Periods lists those that an owner can choose.
func Periods() []Period { return []Period{Forever, 3, 6, 12, 24, 36, 60, 120} }

// ParsePeriod reads a number of months that is one of the [Periods].
func ParsePeriod(text string) (Period, error) {
	var problems fault.Fields
	months, err := strconv.Atoi(text)
	if err != nil || !slices.Contains(Periods(), Period(months)) {
		problems.Add("months", "fault.not_a_choice", "Value", text)
	}
	return Period(months), problems.Err()
}

// Retention returns the hotel's period.
func (s *Service) Retention(ctx context.Context, scope tenant.Scope) (period Period, err error) {
	err = s.db.InHotel(ctx, scope, "read the retention period", func(tx postgres.HotelTx) error {
		period, err = retention(tx)
		return err
	})
	return period, err
}

// retentionPeriod has no row for [Forever].
type retentionPeriod struct {
	HotelID tenant.HotelID `gorm:"primaryKey"`
	Months  Period
}

func retention(tx postgres.HotelTx) (Period, error) {
	var stored retentionPeriod
	err := tx.Find(&stored).Error
	return stored.Months, err
}

// CountExpired counts the enquiries that the period would erase at the next sweep.
func (s *Service) CountExpired(ctx context.Context, scope tenant.Scope, period Period) (int, error) {
	var count int64
	err := s.db.InHotel(ctx, scope, "count expired enquiries", func(tx postgres.HotelTx) error {
		return tx.Model(&enquiry.Enquiry{}).Where(s.expired(period)).Count(&count).Error
	})
	return int(count), err
}

// SetRetention stores the hotel's period, and audits it if it is another than before.
func (s *Service) SetRetention(ctx context.Context, scope tenant.Scope, period Period) error {
	return s.db.InHotel(ctx, scope, "set the retention period", func(tx postgres.HotelTx) error {
		if present, err := retention(tx); err != nil || present == period {
			return err
		}
		if period == Forever {
			if err := tx.Delete(&retentionPeriod{HotelID: scope.Hotel}).Error; err != nil {
				return err
			}
			return audit.Record(tx, scope, "retention.off", nil)
		}
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&retentionPeriod{scope.Hotel, period}).Error; err != nil {
			return err
		}
		return audit.Record(tx, scope, "retention.set", audit.Details{"Months": strconv.Itoa(int(period))})
	})
}

// expired believes a stay up to three years ahead, so that a mistyped year cannot keep an enquiry for ever.
func (s *Service) expired(period Period) clause.Expr {
	if period == Forever {
		return gorm.Expr("false")
	}
	before := gorm.Expr(`?::timestamptz - make_interval(months => ?)`, s.now(), int(period))
	return gorm.Expr(`least(greatest(received_at, arrival + 1, departure + 1, follow_up_on + 1, `+offerEnds+`),
		received_at + interval '3 years') < ? AND `+silentSince, before, before)
}

const offerEnds = `(SELECT max(valid_until) + 1 FROM offers o WHERE (o.hotel_id, o.enquiry_id) = (enquiries.hotel_id, enquiries.id) AND o.state = 'open')`

// silentSince passes over automatic mail, so that a newsletter to the guest's address cannot keep an enquiry for ever.
const silentSince = `NOT EXISTS (
	SELECT FROM messages m WHERE (m.hotel_id, m.enquiry_id) = (enquiries.hotel_id, enquiries.id) AND NOT m.automatic AND m.at >= ?)`

// staleSpam counts from when a person marked it, so that an old enquiry which is marked by mistake can be rescued.
// It spares what is booked: desk users can mark spam, and only owners may erase a stay.
func (s *Service) staleSpam() clause.Expr {
	before := s.now().AddDate(0, 0, -SpamDays)
	return gorm.Expr(`spam AND status <> 'booked' AND received_at < ? AND NOT EXISTS (
		SELECT FROM enquiry_events marked
		WHERE (marked.hotel_id, marked.enquiry_id) = (enquiries.hotel_id, enquiries.id)
			AND marked.kind = 'marked_spam' AND marked.at >= ?) AND `+silentSince, before, before, before)
}

// Sweep erases stale spam, and whatever is past its hotel's period. It commits
// batch by batch and takes the hotels in a random order, so a sweep that runs out
// of time has made progress, and one hotel's backlog, lock or failure starves no other.
func (s *Service) Sweep(ctx context.Context) error {
	var hotels []tenant.HotelID
	err := s.db.AcrossHotels(ctx, "find expired enquiries", func(tx postgres.UnscopedTx) error {
		return tx.Raw(`
			SELECT id FROM hotels
			WHERE `+hotel.NotDeleted+` AND (id IN (SELECT hotel_id FROM retention_periods)
				OR EXISTS (SELECT FROM enquiries WHERE hotel_id = hotels.id AND ?))
			ORDER BY random()`, s.staleSpam()).Scan(&hotels).Error
	})
	for _, id := range hotels {
		if err = errors.Join(err, s.sweepHotel(ctx, tenant.Background(id))); ctx.Err() != nil {
			break
		}
	}
	return err
}

func (s *Service) sweepHotel(ctx context.Context, scope tenant.Scope) (err error) {
	for more := true; more && err == nil; {
		more = false
		err = s.db.InHotelUnlessLocked(ctx, scope, "erase expired enquiries", func(tx postgres.HotelTx) error {
			// Read for each batch, so that an owner who changes their mind stops the sweep.
			period, err := retention(tx)
			if err != nil {
				return err
			}
			spam, err := eraseBatch(tx, "retention.spam_erased", s.staleSpam())
			if err != nil {
				return err
			}
			old, err := eraseBatch(tx, "retention.erased", s.expired(period))
			more = err == nil && (spam == sweepBatch || old == sweepBatch)
			return err
		})
	}
	return err
}

// eraseBatch passes over an enquiry that someone is changing: they may be releasing it from spam.
func eraseBatch(tx postgres.HotelTx, action string, due clause.Expr) (int, error) {
	var ids []enquiry.ID
	err := tx.Raw(`SELECT id FROM enquiries WHERE ? ORDER BY id LIMIT ? FOR UPDATE SKIP LOCKED`, due, sweepBatch).Scan(&ids).Error
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	// The statement that locked them could not see a message that was committed while it ran.
	var still []enquiry.ID
	if err := tx.Raw(`SELECT id FROM enquiries WHERE id = ANY(?) AND ?`, postgres.Array(ids), due).Scan(&still).Error; err != nil {
		return 0, err
	}
	erased, err := erase(tx, action, still)
	return len(erased), err
}
