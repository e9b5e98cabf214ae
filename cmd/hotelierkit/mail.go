package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/hotelierkit/enquiries/internal/mailer"
)

// MailFlags are on every command that sends mail.
type MailFlags struct {
	BaseURL  string `name:"base-url" env:"HOTELIERKIT_BASE_URL" placeholder:"URL" help:"The public address, for snippets and links in mail (default: that of the server's --listen)."`
	SMTPURL  string `name:"smtp-url" env:"HOTELIERKIT_SMTP_URL" placeholder:"URL" help:"The mail relay: smtp://user:password@host:587 (STARTTLS is required, except to loopback or with ?tls=none) or smtps://. Without one, mail waits."`
	MailFrom string `env:"HOTELIERKIT_MAIL_FROM" placeholder:"ADDRESS" help:"The sender of all mail (default: enquiries@ the host of --base-url)."`
}

// sender takes a base URL that origin has checked.
func (f MailFlags) sender(baseURL string) string {
	base, _ := url.Parse(baseURL)
	host := base.Hostname()
	if net.ParseIP(host) != nil || !strings.Contains(host, ".") {
		host = "hotelierkit.localhost"
	}
	return cmp.Or(f.MailFrom, "HotelierKit Enquiries <enquiries@"+host+">")
}

type mailCommands struct {
	Test mailTestCommand `cmd:"" help:"Send one email as serve would, and print the relay's answer. It needs no database."`
}

// mailTestCommand takes the database flags as every command does, and has no use for them.
type mailTestCommand struct {
	Address string `arg:"" help:"Where to send it."`
	MailFlags
	DatabaseFlags
}

func (c mailTestCommand) Run(ctx context.Context) error {
	if c.SMTPURL == "" {
		return errors.New("there is no relay to test; give the --smtp-url, or the HOTELIERKIT_SMTP_URL, that serve has")
	}
	baseURL, err := origin("--base-url", cmp.Or(c.BaseURL, "http://localhost"))
	if err != nil {
		return err
	}
	from := c.sender(baseURL)
	relay, err := mailer.New(c.SMTPURL, from)
	if err != nil {
		return err
	}
	defer relay.Close()

	answer, err := relay.Send(ctx, mailer.Message{
		To:      strings.TrimSpace(c.Address),
		Subject: "A test from HotelierKit Enquiries",
		Text: "\"hotelierkit mail test\" sent this through the relay that carries hotels' alerts.\n\n" +
			"Look for spf=pass, dkim=pass and dmarc=pass in its Authentication-Results header.\n",
	})
	if err == nil {
		fmt.Printf("The relay accepted a mail from %s to %s, and answered: %s\n", from, c.Address, answer)
		return nil
	}
	failure := mailer.FailureOf(err)
	if failure.Code != 0 {
		return fmt.Errorf("the relay did not accept a mail from %s to %s, and answered: %s", from, c.Address, failure.Answer)
	}
	return fmt.Errorf("the mail to %q could not be handed over: %s", c.Address, failure.Answer)
}
