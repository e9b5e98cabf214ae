package standby

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
)

const (
	forwardEvery   = time.Second
	forwardsAtOnce = 16
)

// way is how one sort of copy is forwarded.
type way struct {
	// takes is the condition that its copies meet.
	takes  string
	atOnce int
	// mirrorChanged has refused copies tried again, since their hotel may be back.
	mirrorChanged atomic.Bool
}

// KeepForwarding runs until ctx ends. The row is the outbox, and a second forwarding is a replay,
// so nothing is claimed and a restart needs no rescue.
func (s *Service) KeepForwarding(ctx context.Context) error {
	var files sync.WaitGroup
	defer files.Wait()
	files.Go(func() { s.repeat(ctx, "forward copies with files", s.forwardFiles) })

	var last Report
	s.repeat(ctx, "forward copies", func(ctx context.Context) (time.Duration, error) {
		began := s.config.Now()
		held, err := s.takeStock(ctx)
		if err != nil {
			return forwardEvery, err
		}
		if held.Waiting > 0 || s.withoutFiles.mirrorChanged.Load() || held != last.Holdings || began.Sub(last.At) >= reportEvery {
			if err = s.forward(ctx, held); err == nil {
				last = Report{held, began}
			}
		}
		// It comes second, so that no hotel is emailed a copy which the primary would take.
		return forwardEvery, errors.Join(err, s.tellHotels(ctx, began))
	})
	return nil
}

// forward offers each copy once. The report is also the probe: while it fails, one small call a second is all
// that an outage costs, and while it succeeds, a copy that fails is to blame itself and holds up no other.
func (s *Service) forward(ctx context.Context, held Holdings) error {
	report := func() error {
		err := s.heed(ctx, s.primary.report(ctx, held))
		s.reached.Store(err == nil)
		return err
	}
	if err := report(); err != nil {
		return err
	}
	return s.offerAll(ctx, &s.withoutFiles, report)
}

// forwardFiles is [Service.forward] for the copies with files. It relies on the other's probe.
func (s *Service) forwardFiles(ctx context.Context) (time.Duration, error) {
	if !s.reached.Load() {
		return forwardEvery, s.trouble("forward copies with files") // nothing new is known
	}
	return forwardEvery, s.offerAll(ctx, &s.withFiles, func() error {
		if !s.reached.Load() {
			return errors.New("the primary cannot be reached")
		}
		return nil
	})
}

// offerAll goes on after a copy that fails, for as long as probe succeeds.
func (s *Service) offerAll(ctx context.Context, w *way, probe func() error) error {
	due, refusedToo := w.takes, w.mirrorChanged.Swap(false)
	if !refusedToo {
		due += " AND refused_at IS NULL"
	}
	var failure error
	var busy sync.Map
	err := inBatches(ctx, s.config.DB, due, 4*w.atOnce, func(batch []Copy) error {
		verdicts, failed := s.offer(ctx, batch, w.atOnce, &busy)
		if err := s.settle(ctx, batch, verdicts); err != nil || failed == nil {
			return err
		}
		failure = failed
		return probe()
	})
	if err = cmp.Or(err, failure); err != nil && refusedToo {
		w.mirrorChanged.Store(true)
	}
	return err
}

// offer returns a verdict for each copy. It is zero for one that failed, and the error is that of the first such.
// The primary is slow to say that a hotel is locked, so it adds such a hotel to busy, and passes over its further copies.
func (s *Service) offer(ctx context.Context, batch []Copy, atOnce int, busy *sync.Map) ([]Verdict, error) {
	verdicts := make([]Verdict, len(batch))
	var calls errgroup.Group
	calls.SetLimit(atOnce)
	for i, c := range batch {
		calls.Go(func() (err error) {
			if _, isBusy := busy.Load(c.HotelID); isBusy {
				return nil
			}
			c.SentAt = s.config.Now()
			verdicts[i], err = s.primary.forward(ctx, c.Parcel, s.filesOf(ctx, c), c.FileBytes)
			if errors.Is(err, errBusy) {
				busy.Store(c.HotelID, true)
			}
			return err
		})
	}
	return verdicts, calls.Wait()
}

// settle deletes the copies that have a receipt, and marks the refused.
func (s *Service) settle(ctx context.Context, batch []Copy, verdicts []Verdict) error {
	return s.config.DB.StatementAcrossHotels(ctx, "settle copies", func(tx postgres.UnscopedTx) error {
		received := []id.Of[Copy]{}
		for i, c := range batch {
			switch verdict := verdicts[i]; {
			case verdict.Received:
				received = append(received, c.ID)
			case verdict.Refusal != "" && verdict.Refusal != c.Refusal:
				s.config.Log.WarnContext(ctx, "the primary refuses a copy; see hotelierkit standby list",
					"hotel", c.Slug, "reference", c.Reference(), "code", verdict.Refusal)
				err := tx.Model(&Copy{ID: c.ID}).Updates(map[string]any{
					"refusal": verdict.Refusal, "refused_at": gorm.Expr("coalesce(refused_at, ?)", s.config.Now()),
				}).Error
				if err != nil {
					return err
				}
			}
		}
		return tx.Delete(&Copy{}, "id = ANY(?::uuid[])", postgres.Array(received)).Error
	})
}
