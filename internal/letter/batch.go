package letter

import (
	"context"
	"errors"
	"fmt"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/queue"
)

// Batch is a job's work on many letters, each made from a T. Since the job is not put off when
// one of them fails, a letter's Record must see to its next attempt.
type Batch[T any] struct {
	// Claim chooses what to send. It is called only once the last batch's letters have all begun,
	// and never twice at once, so that what it chooses is the next to reach the relay.
	Claim func(context.Context) ([]T, error)
	// Write is as in [Handle], and is called for many items at once.
	Write func(context.Context, T) (Letter, error)
	// Return takes back what did not get its turn in time, before any other Claim.
	Return func(context.Context, []T) error
}

// Send returns when every letter that it began is on record. One that fails keeps no other from going.
func (b Batch[T]) Send(ctx context.Context, s *Sender, job *rivertype.JobRow) error {
	waiting, cancel := context.WithTimeout(ctx, maxTurnWait)
	defer cancel()
	if !s.turns.enter(waiting, s.turns.batch) {
		return river.JobSnooze(queue.MinWait)
	}
	var sending errgroup.Group
	err := b.begin(ctx, s, func(item T) {
		sending.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("a letter panicked: %v", cause)
				}
			}()
			_, err = s.send(ctx, job, func() (Letter, bool, error) {
				l, err := b.Write(ctx, item)
				return l, l.Age == 0, err
			})
			return err
		})
	})
	return errors.Join(err, sending.Wait())
}

// begin claims items and starts each in its turn. It then makes way for the next batch.
func (b Batch[T]) begin(ctx context.Context, s *Sender, start func(T)) error {
	defer s.turns.batch.leave()
	items, err := b.Claim(ctx)
	if err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, maxTurnWait)
	defer cancel()
	for i, item := range items {
		if !s.turns.take(waiting) {
			return b.Return(ctx, items[i:])
		}
		start(item)
	}
	return nil
}
