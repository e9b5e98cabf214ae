package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/demo"
	"github.com/hotelierkit/enquiries/internal/mailer"
)

type serveCommand struct {
	DatabaseFlags
	Listen               string   `env:"HOTELIERKIT_LISTEN" default:"127.0.0.1:8080" help:"The address to listen on."`
	BaseURL              string   `name:"base-url" env:"HOTELIERKIT_BASE_URL" placeholder:"URL" help:"The public address, for snippets and links in mail (default: that of --listen)."`
	SMTPURL              string   `name:"smtp-url" env:"HOTELIERKIT_SMTP_URL" placeholder:"URL" help:"The mail relay: smtp://user:password@host:587 (STARTTLS is required, except to loopback or with ?tls=none) or smtps://. Without one, alerts wait."`
	MailFrom             string   `env:"HOTELIERKIT_MAIL_FROM" placeholder:"ADDRESS" help:"The sender of all mail (default: enquiries@ the host of --base-url)."`
	BounceSecret         string   `env:"HOTELIERKIT_BOUNCE_SECRET" placeholder:"SECRET" help:"What the relay must show to report a bounce."`
	RateLimit            uint32   `env:"HOTELIERKIT_RATE_LIMIT" default:"30" help:"New enquiries a minute per client address and hotel, with a burst of twice that. 0 turns it off."`
	TrustedProxies       []string `env:"HOTELIERKIT_TRUSTED_PROXIES" placeholder:"CIDR" help:"The proxies whose X-Forwarded-For counts."`
	MetricsListen        string   `env:"HOTELIERKIT_METRICS_LISTEN" placeholder:"ADDRESS" help:"Serve Prometheus metrics on this address."`
	AllowPrivateWebhooks bool     `env:"HOTELIERKIT_ALLOW_PRIVATE_WEBHOOKS" help:"Let webhooks reach private and loopback addresses."`
	NoWorkers            bool     `env:"HOTELIERKIT_NO_WORKERS" help:"Serve HTTP only, and leave dispatch and jobs to other processes."`
	Demo                 bool     `env:"HOTELIERKIT_DEMO" help:"Try it out with sample hotels: loopback only, no real mail, and data in ./hotelierkit-demo."`
}

func (c serveCommand) Run(ctx context.Context) error {
	// The port comes first, so that a mistake there starts no database.
	listener, err := c.listen()
	if err != nil {
		return err
	}
	defer listener.Close()

	config, err := c.config(listener.Addr().(*net.TCPAddr))
	if err != nil {
		return err
	}
	if c.Demo {
		return c.serveDemo(ctx, listener, config)
	}
	if c.SMTPURL != "" {
		relay, err := mailer.New(c.SMTPURL, cmp.Or(c.MailFrom, defaultSender(config.BaseURL)))
		if err != nil {
			return err
		}
		defer relay.Close()
		config.Mail = relay
	}
	return c.serve(ctx, listener, config, func(*app.App) error { return nil })
}

func (c serveCommand) listen() (net.Listener, error) {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return nil, fmt.Errorf("--listen should be like 127.0.0.1:8080: %w", err)
	}
	if c.Demo && !address.IP.IsLoopback() {
		return nil, errors.New("the demo's passwords are public, so it listens on loopback only; use --listen 127.0.0.1:8080")
	}
	listener, err := net.Listen("tcp", address.String())
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is already in use; stop what is listening there, or choose another address with --listen", c.Listen)
	}
	return listener, err
}

// serve runs prepare once the app is wired, before it answers anything.
func (c serveCommand) serve(ctx context.Context, listener net.Listener, config app.Config, prepare func(*app.App) error) error {
	return c.withDatabase(ctx, true, func(url string) error {
		if err := demo.CheckDatabase(ctx, url, c.Demo); err != nil {
			return err
		}
		config.DatabaseURL = url
		a, err := app.New(ctx, config)
		if err != nil {
			return err
		}
		defer a.Close()
		if err := prepare(a); err != nil {
			return err
		}
		tuneMemory()
		config.Log.InfoContext(ctx, "listening", "address", listener.Addr().String(), "base_url", config.BaseURL)
		return a.Serve(ctx, listener)
	})
}

// tuneMemory trades memory for speed under load, unless the operator has chosen: the
// live heap is small, so by default collecting it would take a seventh of intake's time.
func tuneMemory() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(400)
		debug.SetMemoryLimit(140 << 20)
	}
	debug.FreeOSMemory() // what start-up needed
}

func (c serveCommand) config(listening *net.TCPAddr) (app.Config, error) {
	config := app.Config{
		BaseURL:              strings.TrimRight(cmp.Or(c.BaseURL, localURL(listening)), "/"),
		RateLimit:            int(c.RateLimit),
		MetricsListen:        c.MetricsListen,
		BounceSecret:         c.BounceSecret,
		AllowPrivateWebhooks: c.AllowPrivateWebhooks,
		NoWorkers:            c.NoWorkers,
		Log:                  slog.New(slog.NewJSONHandler(os.Stderr, nil)),
		Now:                  time.Now,
	}
	base, err := url.Parse(config.BaseURL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Scheme+"://"+base.Host != config.BaseURL {
		return config, fmt.Errorf("--base-url should be like https://forms.example, with no path, and not %q", c.BaseURL)
	}
	for _, text := range c.TrustedProxies {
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

func localURL(listening *net.TCPAddr) string {
	if listening.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", listening.Port)
	}
	return "http://" + listening.String()
}

func defaultSender(baseURL string) string {
	base, _ := url.Parse(baseURL) // config has checked it
	host := base.Hostname()
	if net.ParseIP(host) != nil || !strings.Contains(host, ".") {
		host = "hotelierkit.localhost"
	}
	return "HotelierKit Enquiries <enquiries@" + host + ">"
}
