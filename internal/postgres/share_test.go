package postgres_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/id"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/testkit"
)

func nothing(postgres.HotelTx) error { return nil }

func TestATransactionInsideAnotherDoesNotWaitForTheShare(t *testing.T) {
	t.Parallel()
	db, scope := testkit.Database(t), tenant.Background(id.New[tenant.Hotel]())
	const share = 4
	var inside sync.WaitGroup
	inside.Add(share)

	for _, err := range testkit.AtOnce(share, func(int) error {
		ctx := postgres.ForRequest(t.Context())
		return db.InHotel(ctx, scope, "test", func(postgres.HotelTx) error {
			inside.Done()
			inside.Wait()
			return db.InHotel(ctx, scope, "test inside", nothing)
		})
	}) {
		assert.NoError(t, err)
	}
}

func TestAnExportThatHasBegunOutwaitsAReportThatIsRefused(t *testing.T) {
	t.Parallel()
	db, scope := testkit.Database(t), tenant.Background(id.New[tenant.Hotel]())
	heavy := func() context.Context { return postgres.Heavy(postgres.ForRequest(t.Context())) }
	export, nextPage := heavy(), make(chan error)
	require.NoError(t, db.InHotel(export, scope, "test", nothing))

	require.NoError(t, db.InHotel(heavy(), scope, "test", func(postgres.HotelTx) error {
		go func() { nextPage <- db.InHotel(export, scope, "test", nothing) }()
		assert.NoError(t, db.InHotel(postgres.ForRequest(t.Context()), scope, "test an ordinary page", nothing))
		assert.True(t, fault.Is(db.InHotel(heavy(), scope, "test", nothing), fault.Unavailable))
		return nil
	}))

	assert.NoError(t, <-nextPage)
}

func TestAHotelIsNotBlamedForOtherHotelsReports(t *testing.T) {
	t.Parallel()
	db := testkit.Database(t)
	report := func(work func(postgres.HotelTx) error) error {
		return db.InHotel(postgres.Heavy(postgres.ForRequest(t.Context())), tenant.Background(id.New[tenant.Hotel]()), "test", work)
	}

	err := report(func(postgres.HotelTx) error {
		return report(func(postgres.HotelTx) error { return report(nothing) })
	})

	failure, ok := errors.AsType[*fault.Error](err)
	require.True(t, ok && fault.Is(err, fault.Unavailable), err)
	assert.Equal(t, "busy.reports", failure.Message.ID)
	assert.ErrorContains(t, err, "which all hotels share")
}
