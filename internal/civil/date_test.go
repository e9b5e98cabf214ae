package civil_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/civil"
)

func TestADateIsTheSameInEveryZone(t *testing.T) {
	t.Parallel()
	arrival := civil.On(2027, time.September, 24)
	for _, hours := range []int{-12, -7, 3, 14} {
		assert.Equal(t, arrival, civil.DateOf(arrival.In(time.FixedZone("", hours*3600))))
	}
	assert.Equal(t, 400_000, arrival.DaysUntil(arrival.AddDays(400_000)), "longer than a Duration holds")
}

func TestTheZeroDateIsNull(t *testing.T) {
	t.Parallel()
	dates := []civil.Date{{}, civil.On(2027, time.September, 24)}
	text, err := json.Marshal(dates)
	require.NoError(t, err)
	assert.JSONEq(t, `[null, "2027-09-24"]`, string(text))

	var again []civil.Date
	require.NoError(t, json.Unmarshal(text, &again))
	assert.Equal(t, dates, again)
	assert.ErrorContains(t, json.Unmarshal([]byte(`["2027-02-30"]`), &again), "not a date")
}
