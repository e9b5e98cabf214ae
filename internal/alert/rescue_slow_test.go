//go:build slow

package alert_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/postgres"
)

func TestSlowARescuedJobLeavesItsFirstWorkerTimeToRecord(t *testing.T) {
	l := open(t)
	restore := l.refuseRecords()
	l.Enquire(l.hotel)
	l.Eventually("the record has failed", func() bool { return l.waitingRecords() == 1 })

	l.Exec(`UPDATE river_job SET attempted_at = attempted_at - interval '5 minutes' WHERE queue = 'alerts'`)
	l.Eventually("River has rescued the job", func() bool { return l.Count(`river_job WHERE queue = 'alerts' AND errors IS NOT NULL`) == 1 })
	var wait float64
	l.Query(&wait, `SELECT extract(epoch FROM scheduled_at - (errors[1]->>'at')::timestamptz) FROM river_job WHERE queue = 'alerts'`)
	require.Greater(t, wait, postgres.BatchTimeout.Seconds(), "long enough for a try that hangs to end")

	restore()
	l.requireEachMailedOnce(1)
}
