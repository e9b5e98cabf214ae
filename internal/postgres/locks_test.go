package postgres_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
)

func TestLinesForLocksAreBoundedAndLeaveRoomForEveryHotel(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var queue postgres.LockQueue
		var callers sync.WaitGroup
		var firstTries, laterTries, waiting atomic.Int64
		meetLock := func(tries *atomic.Int64) func() error {
			return func() error {
				tries.Add(1)
				return &pgconn.PgError{Code: "55P03"}
			}
		}
		// flood returns how many of a new hotel's callers are not turned away at once.
		flood := func() int64 {
			hotel, before := tenant.HotelID{UUID: uuid.New()}, waiting.Load()
			for range 300 {
				waiting.Add(1)
				callers.Go(func() {
					defer waiting.Add(-1)
					assert.True(t, fault.Is(queue.Do(t.Context(), hotel, meetLock(&firstTries), meetLock(&laterTries)), fault.Unavailable))
				})
				synctest.Wait()
			}
			return waiting.Load() - before
		}

		for range 8 {
			assert.EqualValues(t, 256, flood())
		}
		assert.EqualValues(t, 16, flood())
		callers.Wait()

		assert.EqualValues(t, 9, firstTries.Load(), "a hotel that is known to be locked stays out of the shared work")
		assert.Less(t, laterTries.Load(), int64(9*100), "a line tries for all who wait in it")
		assert.EqualValues(t, 256, flood(), "the room is free again")
		callers.Wait()
	})
}
