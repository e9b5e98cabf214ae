package app

import (
	"cmp"
	"log/slog"
	"net/netip"
	"time"

	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/enquiry"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/mailer"
)

// Config is all that a process is told. It is read once.
type Config struct {
	DatabaseURL string
	// PoolerURL, if set, leads to the same database through a pooler in transaction mode, and takes all that needs no session.
	PoolerURL string
	// BaseURL is the public address, with no slash at the end.
	BaseURL string
	// Mail is nil when there is no mail server. Mail then waits for a process that has one.
	Mail mailer.Sender
	// RateLimit is the new enquiries a minute per client and hotel. 0 turns it off.
	RateLimit int
	// Budget is what each hotel may be sent in a day.
	Budget         budget.Budget
	TrustedProxies []netip.Prefix
	// MetricsListen is the address of the metrics, or empty for none.
	MetricsListen string
	// BounceSecret authenticates the mail relay's bounce reports. Without it, all are refused.
	BounceSecret string
	// InboundDomain is the one whose mail is posted to us, by whoever shows InboundSecret. Both are empty without inbound mail.
	InboundDomain, InboundSecret string
	// StandbyURL is the standby's public address, and StandbySecret what it must show. Both are empty without one.
	StandbyURL, StandbySecret string
	AllowPrivateWebhooks      bool
	// NoWorkers leaves dispatch and jobs to other processes.
	NoWorkers bool
	// FileQuota is the bytes of guests' files that each hotel may have. 0 means 1 GiB.
	FileQuota int64
	// ReadTimeout is how long a client may take to send a request. 0 means a minute.
	ReadTimeout time.Duration
	// MaxConnections is how many clients may be connected at once. 0 means 8,000.
	MaxConnections int
	// ShutdownTimeout is how long requests and jobs get to finish after a stop. 0 means ten seconds.
	ShutdownTimeout time.Duration

	Log *slog.Logger
	Now func() time.Time
}

func (c Config) servers() hotel.Servers {
	return hotel.Servers{Primary: c.BaseURL, Standby: c.StandbyURL}
}

func (c Config) limits() enquiry.Limits {
	return enquiry.Limits{PerMinute: c.RateLimit, Budget: c.Budget}
}

func (c Config) fileQuota() int64               { return cmp.Or(c.FileQuota, 1<<30) }
func (c Config) readTimeout() time.Duration     { return cmp.Or(c.ReadTimeout, time.Minute) }
func (c Config) shutdownTimeout() time.Duration { return cmp.Or(c.ShutdownTimeout, 10*time.Second) }
