package mailer_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hotelierkit/enquiries/internal/contact"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

const desk = "desk@lagoon.example"

func connect(t *testing.T, url string, options ...mailer.Option) *mailer.SMTP {
	t.Helper()
	sender, err := mailer.New(url, "HotelierKit <enquiries@forms.example>", options...)
	require.NoError(t, err)
	t.Cleanup(sender.Close)
	return sender
}

func send(ctx context.Context, sender mailer.Sender) error {
	_, err := sender.Send(ctx, mailer.Message{To: desk, Subject: "Hello", Text: "Hello"})
	return err
}

func TestSignsInOverEitherKindOfTLS(t *testing.T) {
	t.Parallel()
	for _, security := range []mailtest.Security{mailtest.StartTLS, mailtest.ImplicitTLS} {
		server := mailtest.Start(t, mailtest.Options{Security: security, User: "api@key", Password: "p/ss#wörd"})
		url := server.URL() + "?tls=required"

		require.ErrorContains(t, send(t.Context(), connect(t, url)), "certificate")
		wrong := connect(t, strings.Replace(url, "rd@", "rt@", 1), mailer.WithRoots(server.Roots()))
		failure := mailer.FailureOf(send(t.Context(), wrong))
		require.Equal(t, 535, failure.Code)
		require.False(t, failure.Permanent)

		require.NoError(t, send(t.Context(), connect(t, url, mailer.WithRoots(server.Roots()))))
		require.Len(t, server.Sent(), 1)
		require.True(t, server.Sent()[0].Encrypted)
	}
}

func TestRequiredTLSNeverFallsBackToPlainText(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	require.ErrorContains(t, send(t.Context(), connect(t, server.URL()+"?tls=required")), "STARTTLS")
	require.Empty(t, server.Sent())
}

func TestOnlyARefusedRecipientIsPermanent(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		at        mailtest.Stage
		code      int
		text      string
		permanent bool
	}{
		{mailtest.AtRecipient, 550, "5.1.1 No such user", true},
		{mailtest.AtRecipient, 550, "Unknown user", true},
		{mailtest.AtRecipient, 550, "5.1.1 User unknown in relay recipient table", true},
		{mailtest.AtData, 550, "5.1.1 No such user", true},
		{mailtest.AtRecipient, 450, "4.2.0 Greylisted", false},
		{mailtest.AtRecipient, 530, "Must issue STARTTLS first", false},
		{mailtest.AtRecipient, 554, "5.7.1 Access denied", false},
		{mailtest.AtRecipient, 550, "relay not permitted", false},
		{mailtest.AtRecipient, 553, "5.1.8 Domain not found", false},
		{mailtest.AtRecipient, 504, "5.5.2 <web1>: Helo command rejected: need fully-qualified hostname", false},
		{mailtest.AtRecipient, 550, "Access denied - Invalid HELO name", false},
		{mailtest.AtRecipient, 550, "5.4.5 Daily user sending limit exceeded", false},
		{mailtest.AtData, 554, "5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException", false},
		{mailtest.AtRecipient, 552, "5.2.2 Mailbox full", true},
		{mailtest.AtRecipient, 550, "<helo@lagoon.example>: Unknown user", true},
		{mailtest.AtSender, 550, "5.1.1 No such sender", false},
		{mailtest.AtData, 554, "Sending paused", false},
		{mailtest.AtData, 451, "4.3.0 Try later", false},
	} {
		server := mailtest.Start(t)
		server.Answer(c.at, c.code, c.text)
		failure := mailer.FailureOf(send(t.Context(), connect(t, server.URL())))
		assert.Equal(t, c.permanent, failure.Permanent, c.text)
		assert.Contains(t, failure.Answer, c.text)
		assert.NotContains(t, failure.Error(), c.text, "the server's words stay out of logs")
	}
}

func TestOnlyWhatEveryMessageWouldMeetIsAnOutage(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		at     mailtest.Stage
		code   int
		text   string
		outage bool
	}{
		{mailtest.AtHello, 421, "4.3.2 Service not available", true},
		{mailtest.AtSender, 550, "5.1.1 No such sender", true},
		{mailtest.AtRecipient, 421, "4.7.0 Too many errors", true},
		{mailtest.AtRecipient, 504, "5.5.2 <web1>: Helo command rejected: need fully-qualified hostname", true},
		{mailtest.AtRecipient, 553, "5.7.1 <a@b.example>: Sender address rejected: not owned by user", true},
		{mailtest.AtRecipient, 550, "5.4.5 Daily user sending limit exceeded", true},
		{mailtest.AtData, 451, "4.3.0 Try later", true},
		{mailtest.AtRecipient, 450, "4.7.1 Greylisted", false},
		{mailtest.AtRecipient, 554, "5.7.1 Relay access denied", false},
		{mailtest.AtRecipient, 550, "<helo@lagoon.example>: Unknown user", false},
		{mailtest.AtData, 452, "4.2.2 Mailbox full", false},
		{mailtest.AtData, 554, "5.7.1 This looks like spam", false},
	} {
		server := mailtest.Start(t)
		server.Answer(c.at, c.code, c.text)
		assert.Equal(t, c.outage, mailer.FailureOf(send(t.Context(), connect(t, server.URL()))).Outage, c.text)
	}
}

func TestEveryStepTimesOut(t *testing.T) {
	t.Parallel()
	for at := mailtest.AtHello; at <= mailtest.AtStored; at++ {
		server := mailtest.Start(t)
		server.Hang(at)
		failure := mailer.FailureOf(send(t.Context(), connect(t, server.URL()+"?timeout=50ms")))
		assert.Contains(t, failure.Answer, "timeout")
		assert.False(t, failure.Permanent)
	}
}

func TestCancellingEndsAHungDialogue(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	server.Hang(mailtest.AtData)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.Error(t, send(ctx, connect(t, server.URL()+"?timeout=1h")))
}

func TestHangingUpAfterAcceptanceLosesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	server.HangUpAfterAccepting()
	sender := connect(t, server.URL())
	for range 3 {
		require.NoError(t, send(t.Context(), sender))
	}
	require.Len(t, server.Sent(), 3)
}

func TestConnectionsAreReusedAndBounded(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	sender := connect(t, server.URL()+"?connections=2")
	var all sync.WaitGroup
	for range 40 {
		all.Go(func() { assert.NoError(t, send(t.Context(), sender)) })
	}
	all.Wait()
	require.Len(t, server.Sent(), 40)
	require.LessOrEqual(t, server.Connections(), 2)
}

func TestAnyTextMakesValidMailWithTheSameHeaders(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	sender := connect(t, server.URL())
	piece := rapid.OneOf(rapid.StringN(0, 20, -1), rapid.SampledFrom([]string{
		"\r\nBcc: thief@example.com\r\n", `"`, `\`, ",", "(", "<", "ö", "=?utf-8?q?x?=", "\r\n.\r\n", "  ", "@example.com",
	}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 10), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		typed := text.Draw(t, "typed")
		address := rapid.SampledFrom([]string{"guest@example.com", typed}).Draw(t, "address")
		before := len(server.Sent())
		_, err := sender.Send(context.Background(), mailer.Message{
			To: desk, ReplyTo: address, ReplyToName: typed, Subject: "From " + typed, Text: typed, HTML: "<p>" + typed,
			FromName: typed, References: []string{"earlier@example.com"}, Files: []mailer.File{{Name: "a" + typed, Type: "application/pdf", Content: []byte("%PDF")}},
		})
		require.NoError(t, err)
		sent := server.Sent()[before:]
		require.Len(t, sent, 1)
		for name := range sent[0].Header.Map() {
			require.Contains(t, []string{
				"Auto-Submitted", "Content-Type", "Date", "From", "Message-Id", "Mime-Version", "Reply-To", "Subject", "To",
				"X-Auto-Response-Suppress", "X-Loop", "In-Reply-To", "References",
			}, name)
		}
		require.Len(t, sent[0].Files, 1)
		require.NotContains(t, sent[0].Subject, "\n")
	})
}

func TestANameThatAHeaderCannotCarryKeepsItsAddress(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	_, err := connect(t, server.URL()).Send(t.Context(), mailer.Message{To: desk, ReplyTo: "zoe@guest.example", ReplyToName: `Zoë\`})
	require.NoError(t, err)
	require.Equal(t, "zoe@guest.example", server.Sent()[0].ReplyTo.Address)
}

func TestBadSettingsAreExplainedWithoutThePassword(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"mail.example:587":                        "must look like",
		"https://u:secret@mail.example":           "must look like",
		"smtp://u:secret/x@mail.example":          "percent-encoded",
		"smtp://u:secret@mail.example?tls=maybe":  "tls in the SMTP URL",
		"smtp://u:secret@mail.example?timeout=15": "duration",
		"smtp://u:secret@mail.example?helo=a%20b": "host name",
		"smtp://u:secret@mail.example?ssl=1":      `no option "ssl"`,
	} {
		_, err := mailer.New(url, "enquiries@forms.example")
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "secret")
	}
	_, err := mailer.New("smtp://mail.example", "enquiries")
	require.ErrorContains(t, err, "not an email address")
}

func TestTheGreetingIsAWholeNameOrAnAddress(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ options, from, want string }{
		{"", "enquiries@bücher.example", "xn--bcher-kva.example"},
		{"?helo=out.forms.example", "enquiries@forms.example", "out.forms.example"},
		{"", "enquiries@localhost", "[127.0.0.1]"},
	} {
		server := mailtest.Start(t)
		sender, err := mailer.New(server.URL()+c.options, c.from)
		require.NoError(t, err)
		t.Cleanup(sender.Close)
		require.NoError(t, send(t.Context(), sender))
		assert.Equal(t, c.want, server.Sent()[0].Greeting)
	}
}

func TestEveryAddressThatSettingsAcceptCanBeMailed(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	sender := connect(t, server.URL())
	label := rapid.OneOf(rapid.Just("ab--cd"), rapid.StringMatching(`(xn--)?[a-cÄßя0-9-]{1,6}`))
	rapid.Check(t, func(t *rapid.T) {
		address, ok := contact.Mailbox(rapid.StringMatching(`[a-c'+_]{1,4}`).Draw(t, "name") + "@" + label.Draw(t, "label") + ".example")
		if !ok {
			return
		}
		_, err := sender.Send(context.Background(), mailer.Message{To: address, ReplyTo: address})
		require.NoError(t, err)
		require.Equal(t, address, server.SentTo(address)[0].ReplyTo.Address)
	})
}

func TestPostmarkIsAskedToKeepOurMessageID(t *testing.T) {
	t.Parallel()
	server := mailtest.Start(t)
	_, err := connect(t, server.URL()).Send(t.Context(), mailer.Message{To: desk, MessageID: "one@forms.example"})
	require.NoError(t, err)
	require.Equal(t, "true", server.Sent()[0].Header.Get("X-PM-KeepID"))
}
