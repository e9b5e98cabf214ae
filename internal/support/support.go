// Package support answers the staff's questions across hotels: what needs attention, and what became of a guest's message.
package support

import (
	"time"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/flood"
	"github.com/hotelierkit/enquiries/internal/inbox"
	"github.com/hotelierkit/enquiries/internal/onboarding"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/refusal"
)

// Service reads from the capabilities that know.
type Service struct {
	DB         *postgres.DB
	Alerts     *alert.Service
	Floods     *flood.Service
	Inbox      *inbox.Service
	Refusals   *refusal.Log
	Onboarding *onboarding.Service
	// HasStandby is set when a standby should be calling.
	HasStandby bool
	Now        func() time.Time
}
