package app

import (
	"log/slog"
	"net/netip"
	"time"

	"github.com/hotelierkit/enquiries/internal/mailer"
)

// Config is all that a process is told. It is read once.
type Config struct {
	DatabaseURL string
	// BaseURL is the public address, with no slash at the end.
	BaseURL string
	// Mail is nil when there is no mail server. Mail then waits for a process that has one.
	Mail mailer.Sender
	// RateLimit is the new enquiries a minute per client and hotel. 0 turns it off.
	RateLimit      int
	TrustedProxies []netip.Prefix
	// MetricsListen is the address of the metrics, or empty for none.
	MetricsListen string
	// BounceSecret authenticates the mail relay's bounce reports. Without it, all are refused.
	BounceSecret         string
	AllowPrivateWebhooks bool
	// NoWorkers leaves dispatch and jobs to other processes.
	NoWorkers bool

	Log *slog.Logger
	Now func() time.Time
}
