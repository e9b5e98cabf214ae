package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/collector"
	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/demo"
)

type serveCommand struct {
	ServerFlags
	StandbyURL           string `name:"standby-url" env:"HOTELIERKIT_STANDBY_URL" placeholder:"URL" help:"The standby's public address, for the widget and the snippets."`
	StandbySecret        string `env:"HOTELIERKIT_STANDBY_SECRET" placeholder:"SECRET" help:"What the standby must show to read the mirror and forward enquiries."`
	BounceSecret         string `env:"HOTELIERKIT_BOUNCE_SECRET" placeholder:"SECRET" help:"What the relay must show to report a bounce."`
	InboundDomain        string `env:"HOTELIERKIT_INBOUND_DOMAIN" placeholder:"DOMAIN" help:"The domain whose mail is posted to /api/inbound, for guests' answers and forwarded mail."`
	InboundSecret        string `env:"HOTELIERKIT_INBOUND_SECRET" placeholder:"SECRET" help:"What the mail server must show to post that mail."`
	MetricsListen        string `env:"HOTELIERKIT_METRICS_LISTEN" placeholder:"ADDRESS" help:"Serve Prometheus metrics on this address."`
	FileQuota            uint32 `env:"HOTELIERKIT_FILE_QUOTA" default:"1024" help:"The MiB of guests' files that each hotel may have."`
	AllowPrivateWebhooks bool   `env:"HOTELIERKIT_ALLOW_PRIVATE_WEBHOOKS" help:"Let webhooks and pushes reach private and loopback addresses."`
	NoWorkers            bool   `env:"HOTELIERKIT_NO_WORKERS" help:"Serve HTTP only, and leave dispatch and jobs to other processes."`
	Demo                 bool   `env:"HOTELIERKIT_DEMO" help:"Try it out with sample hotels: loopback only, no real mail, and data in ./hotelierkit-demo."`
}

func (c serveCommand) Run(ctx context.Context) error {
	if c.Demo {
		if address, err := net.ResolveTCPAddr("tcp", c.Listen); err == nil && !address.IP.IsLoopback() {
			return errors.New("the demo's passwords are public, so it listens on loopback only; use --listen 127.0.0.1:8080")
		}
		c.SMTPURL = ""
	}
	if c.FileQuota == 0 {
		return errors.New("--file-quota takes at least 1 MiB; a form that asks for no files stores none")
	}
	return c.withListener(func(listener net.Listener, config app.Config) (err error) {
		config.MetricsListen, config.BounceSecret = c.MetricsListen, c.BounceSecret
		config.AllowPrivateWebhooks, config.NoWorkers = c.AllowPrivateWebhooks, c.NoWorkers
		config.FileQuota = int64(c.FileQuota) << 20
		if c.Demo {
			return c.serveDemo(ctx, listener, config)
		}
		if config.InboundDomain, config.InboundSecret, err = c.inbound(); err != nil {
			return err
		}
		if config.StandbySecret, err = standbySecret(c.StandbySecret); err != nil {
			return err
		}
		if c.StandbyURL != "" {
			if config.StandbyURL, err = origin("--standby-url", c.StandbyURL); err != nil {
				return err
			}
			if config.StandbySecret == "" {
				config.Log.WarnContext(ctx, "--standby-url is set without --standby-secret, so the standby is turned away and keeps nothing")
			}
		}
		return c.serve(ctx, listener, config, func(*app.App) error { return nil })
	})
}

// inbound wants both or neither: with a domain alone, guests would answer to addresses whose mail we refuse.
func (c serveCommand) inbound() (domain, secret string, err error) {
	secret = strings.TrimSpace(c.InboundSecret)
	if c.InboundDomain == "" && secret == "" {
		return "", "", nil
	}
	if secret == "" {
		return "", "", errors.New("--inbound-domain needs --inbound-secret; openssl rand -hex 32 makes a good one")
	}
	domain, err = inboundDomain(c.InboundDomain)
	return domain, secret, err
}

func inboundDomain(typed string) (string, error) {
	if address, ok := contact.Mailbox("inbox@" + strings.TrimSpace(typed)); ok {
		return strings.TrimPrefix(address, "inbox@"), nil
	}
	return "", fmt.Errorf("--inbound-domain must be a domain such as in.forms.example, and not %q", typed)
}

// serve runs prepare once the app is wired, before it answers anything.
func (c serveCommand) serve(ctx context.Context, listener net.Listener, config app.Config, prepare func(*app.App) error) error {
	return c.withDatabase(ctx, true, func(url string) error {
		if err := demo.CheckDatabase(ctx, url, c.Demo); err != nil {
			return err
		}
		config.DatabaseURL, config.PoolerURL = url, c.poolerURL()
		a, err := app.New(ctx, config)
		if err != nil {
			return err
		}
		defer a.Close()
		if err := prepare(a); err != nil {
			return err
		}
		collector.Tune()
		config.Log.InfoContext(ctx, "listening", "address", listener.Addr().String(), "base_url", config.BaseURL)
		return a.Serve(ctx, listener)
	})
}
