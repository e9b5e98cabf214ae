//go:build alpinebits

package alpinebits

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/testkit/xsd"
)

func TestGeneratedEnquiriesAreValidInBothVersions(t *testing.T) {
	odd := lagoon
	odd.Name, odd.Language = strings.Repeat("فندق 🏨 ", 30), "ar"
	list, enquiries := &reservations{}, anyEnquiry()
	for seed := range 1000 {
		list.HotelReservation = append(list.HotelReservation, quoteRequestOf(enquiries.Example(seed), []property{lagoon, odd}[seed%2]))
	}
	document, err := xml.MarshalIndent(readAnswer{outcome: succeeded(readVersion), ReservationsList: list}, "", " ")
	require.NoError(t, err)
	xsd.RequireAlpineBits(t, string(document))
}
