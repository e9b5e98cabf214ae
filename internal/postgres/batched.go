package postgres

import (
	"context"
	"time"

	"github.com/hotelierkit/enquiries/internal/fault"
)

const (
	// BatchTimeout bounds one batch of [Batched] work.
	BatchTimeout = 5 * time.Second
	// batchEvery is the least time from one batch to the next, so that under load each is worth its commit.
	batchEvery = 5 * time.Millisecond
)

// Batched turns work on many items, which gives their results in order, into a function of one,
// whose callers share a [Batcher]. No caller's leaving ends a batch, and a bad item fails alone.
func Batched[Item, Result any](work func(context.Context, []Item) ([]Result, error)) func(context.Context, Item) (Result, error) {
	type call struct {
		item   Item
		result Result
	}
	var run func(context.Context, []*Pending[*call])
	run = func(ctx context.Context, batch []*Pending[*call]) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), BatchTimeout)
		defer cancel()
		items := make([]Item, len(batch))
		for i, p := range batch {
			items[i] = p.Item.item
		}
		results, err := work(ctx, items)
		for i, p := range batch {
			switch {
			case err == nil:
				p.Item.result = results[i]
				p.Finish(nil)
			case len(batch) > 1 && !fault.Is(err, fault.Unavailable):
				run(ctx, batch[i:i+1])
			default:
				p.Finish(err)
			}
		}
	}
	batcher := NewBatcher(func(ctx context.Context, batch []*Pending[*call]) {
		next := time.After(batchEvery)
		run(ctx, batch)
		<-next
	})
	return func(ctx context.Context, item Item) (result Result, err error) {
		c := &call{item: item}
		if err := batcher.Do(ctx, c); err != nil {
			return result, err
		}
		return c.result, nil
	}
}
