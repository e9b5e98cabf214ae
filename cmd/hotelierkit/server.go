package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/budget"
	"github.com/hotelierkit/enquiries/internal/mailer"
)

// ServerFlags are on both commands that listen: serve and standby.
type ServerFlags struct {
	DatabaseFlags
	Listen string `env:"HOTELIERKIT_LISTEN" default:"${listen}" help:"The address to listen on."`
	MailFlags
	RateLimit      uint32   `env:"HOTELIERKIT_RATE_LIMIT" default:"30" help:"New enquiries a minute per client address and hotel, with a burst of twice that. 0 turns it off."`
	TrustedProxies []string `env:"HOTELIERKIT_TRUSTED_PROXIES" placeholder:"CIDR" help:"The proxies whose X-Forwarded-For counts."`

	BudgetEnquiries *uint32 `env:"HOTELIERKIT_BUDGET_ENQUIRIES" placeholder:"N" help:"The enquiries that one hotel may be sent in a day, before the heaviest are told to retry and the hotel gets digests. 0 turns it off (default: 5000, and 0 with --rate-limit 0)."`
	BudgetText      uint32  `env:"HOTELIERKIT_BUDGET_TEXT" default:"32" help:"The same for the MiB of text in enquiries of over 4 KiB. 0 turns it off."`

	ReadTimeout     time.Duration `env:"HOTELIERKIT_READ_TIMEOUT" placeholder:"DURATION" help:"How long a client may take to send a request (default: 1m)."`
	ShutdownTimeout time.Duration `env:"HOTELIERKIT_SHUTDOWN_TIMEOUT" placeholder:"DURATION" help:"How long requests and jobs get to finish after SIGTERM (default: 10s)."`
}

// withListener runs fn with the port open and the flags read. Those come first, so that a mistake in them starts no database.
func (f ServerFlags) withListener(fn func(net.Listener, app.Config) error) error {
	listener, err := f.listen()
	if err != nil {
		return err
	}
	defer listener.Close()

	config, err := f.config(listener.Addr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	if f.SMTPURL != "" {
		relay, err := mailer.New(f.SMTPURL, f.sender(config.BaseURL))
		if err != nil {
			return err
		}
		defer relay.Close()
		config.Mail = relay
	}
	return fn(listener, config)
}

func (f ServerFlags) listen() (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", f.Listen)
	if err != nil {
		return nil, fmt.Errorf("--listen should be like 127.0.0.1:8080: %w", err)
	}
	listener, err := net.Listen("tcp", address.String())
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use; stop what is listening there, or choose another address with --listen", f.Listen)
	}
	return listener, err
}

func (f ServerFlags) config(listening *net.TCPAddr) (config app.Config, err error) {
	config = app.Config{
		RateLimit: int(f.RateLimit), Budget: f.budget(), ReadTimeout: f.ReadTimeout, ShutdownTimeout: f.ShutdownTimeout,
		Log: slog.New(slog.NewJSONHandler(os.Stderr, nil)), Now: time.Now,
	}
	if f.ReadTimeout < 0 || f.ShutdownTimeout < 0 {
		return config, errors.New("--read-timeout and --shutdown-timeout take a positive duration, such as 30s")
	}
	if config.BaseURL, err = origin("--base-url", cmp.Or(f.BaseURL, localURL(listening))); err != nil {
		return config, err
	}
	for _, text := range f.TrustedProxies {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if address, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return config, fmt.Errorf("--trusted-proxies takes addresses and networks such as 10.0.0.0/8, and not %q", text)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	return config, nil
}

// budget has no count for whoever has turned the rate limit off, unless they ask for one.
func (f ServerFlags) budget() budget.Budget {
	const usualEnquiries = 5000
	b := budget.Budget{Bytes: int64(f.BudgetText) << 20}
	if f.BudgetEnquiries != nil {
		b.Enquiries = int64(*f.BudgetEnquiries)
	} else if f.RateLimit > 0 {
		b.Enquiries = usualEnquiries
	}
	return b
}

// origin reads a flag that is a server's address, and returns that with no slash at the end.
func origin(flag, given string) (string, error) {
	address := strings.TrimRight(given, "/")
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Scheme+"://"+parsed.Host != address {
		return "", fmt.Errorf("%s should be like https://forms.example, with no path, and not %q", flag, given)
	}
	return address, nil
}

func localURL(listening *net.TCPAddr) string {
	if listening.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", listening.Port)
	}
	return "http://" + listening.String()
}
