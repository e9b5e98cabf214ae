package bounce

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/fault"
)

func FuzzAReportIsReadOrCalledMalformed(f *testing.F) {
	f.Add([]byte(`{"message_id": "a.b@example.com", "reason": "full"}`))
	f.Add([]byte(`{"Type": "HardBounce", "Metadata": {"Alert": ["a"]}}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, body []byte) {
		_, err := read(body)
		require.True(t, err == nil || fault.Is(err, fault.Malformed), err)
	})
}
