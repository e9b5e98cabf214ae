package alpinebits

import (
	"encoding/xml"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/fault"
)

func FuzzHandshake(f *testing.F) {
	for _, echo := range []string{
		``, `null`, `{"versions":[{"version":"2024-10","actions":[{"action":"action_OTA_Read"}]}]}`, `{"versions":7}`, `<![CDATA[{"a":"<&>"}]]>`, `<`,
	} {
		f.Add([]byte(`<OTA_PingRQ><EchoData>` + echo + `</EchoData></OTA_PingRQ>`))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		answer, err := handshake(document)
		if err != nil {
			require.True(t, fault.Is(err, fault.Malformed))
			return
		}
		written, err := xml.Marshal(answer)
		require.NoError(t, err)
		var again pingAnswer
		require.NoError(t, xml.Unmarshal(written, &again))
		require.Equal(t, answer.EchoData, again.EchoData)
		require.NotEqual(t, again.Success == nil, again.Errors == nil)
	})
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		``, `<OTA_ReadRQ><ReadRequests><HotelReadRequest HotelCode="a"><SelectionCriteria Start="x"/></HotelReadRequest></ReadRequests></OTA_ReadRQ>`,
		`<OTA_NotifReportRQ><Warnings><Warning RecordID="1"/></Warnings></OTA_NotifReportRQ>`,
		`<!DOCTYPE a [<!ENTITY b "c">]><OTA_ReadRQ>&b;</OTA_ReadRQ>`, `<?xml version="1.0" encoding="latin1"?><OTA_ReadRQ a="` + "\xfc" + `"/>`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		asRead, asReport := decode(document, &readRequest{}), decode(document, &reportRequest{})
		require.True(t, fault.Is(asRead, fault.Malformed) || fault.Is(asReport, fault.Malformed), "no document serves two actions")
	})
}

func FuzzParseDateTime(f *testing.F) {
	for _, seed := range []string{"2027-09-24T15:00:00+02:00", " 2027-09-24T15:00:00.1234567Z ", "2027-09-24T15:00:00", "2027-09-24", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, ok := parseDateTime(text, time.UTC); ok {
			require.Contains(t, text, parsed.Format(time.DateOnly))
		}
	})
}
