package mailer

import (
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/mail"
	"slices"
	"time"

	gomail "github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"github.com/hotelierkit/enquiries/internal/fold"
)

// connection is a signed-in SMTP session. It speaks the dialogue step by step, since
// go-mail's Send has one deadline for all steps and hides the server's reply.
type connection struct {
	socket   net.Conn
	client   *smtp.Client
	content  *dotWriter
	timeout  time.Duration
	lastUsed time.Time
}

func (r relay) dial(ctx context.Context) (*connection, error) {
	socket, err := (&net.Dialer{Timeout: r.timeout}).DialContext(ctx, "tcp", net.JoinHostPort(r.host, r.port))
	if err != nil {
		return nil, err
	}
	conn := &connection{socket: socket, timeout: r.timeout}
	defer context.AfterFunc(ctx, conn.close)()
	if conn.client, err = r.greet(ctx, socket); err != nil {
		conn.close()
		return nil, err
	}
	conn.content = newDotWriter(conn.client.Text.W)
	return conn, nil
}

// greet takes an open socket through EHLO, TLS and the sign-in.
func (r relay) greet(ctx context.Context, socket net.Conn) (*smtp.Client, error) {
	policy := r.startTLS
	if r.implicitTLS {
		socket, policy = tls.Client(socket, r.tls), gomail.NoTLS
	}
	options := []gomail.Option{
		gomail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return socket, nil }),
		gomail.WithTLSPolicy(policy), gomail.WithTLSConfig(r.tls), gomail.WithTimeout(r.timeout),
		gomail.WithHELO(cmp.Or(r.helo, addressLiteral(socket.LocalAddr()))),
	}
	if r.user != nil {
		password, _ := r.user.Password()
		// The TLS policy has already decided whether a password may travel on this socket.
		options = append(options, gomail.WithUsername(r.user.Username()), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc, gomail.SMTPAuthCramMD5))
	}
	client, err := gomail.NewClient(r.host, options...)
	if err != nil {
		return nil, err
	}
	return client.DialToSMTPClientWithContext(ctx)
}

// addressLiteral is how RFC 5321 has a client without a name greet.
func addressLiteral(local net.Addr) string {
	ip := local.(*net.TCPAddr).IP
	if ip.To4() == nil {
		return "[IPv6:" + ip.String() + "]"
	}
	return "[" + ip.String() + "]"
}

// command is a line of the dialogue, with the code of the reply that lets it go on.
type command struct {
	step  step
	line  string
	reply int
}

// send reports the step that it reached. After an error the connection is of no more use.
func (c *connection) send(ctx context.Context, from, to string, content io.WriterTo) (answer string, at step, err error) {
	defer context.AfterFunc(ctx, c.close)()
	mailFrom := "MAIL FROM:" + path(from)
	if c.offers("8BITMIME") {
		mailFrom += " BODY=8BITMIME"
	}
	if c.offers("SMTPUTF8") && !fold.IsASCII(from+to) {
		mailFrom += " SMTPUTF8"
	}
	at, err = c.say(command{stepSender, mailFrom, 250}, command{stepRecipient, "RCPT TO:" + path(to), 25}, command{stepContent, "DATA", 354})
	if err != nil {
		return "", at, err
	}
	// Giving up after the last line can repeat the message, so this step waits longer.
	err = c.within(2*c.timeout, func() (err error) {
		answer, err = c.data(content)
		return err
	})
	c.lastUsed = time.Now()
	return answer, stepContent, err
}

// say stops at the first command that fails. A server that offers PIPELINING gets them
// all at once, which halves the round trips of a message.
func (c *connection) say(commands ...command) (at step, err error) {
	text, together := c.client.Text, 1
	if c.offers("PIPELINING") {
		together = len(commands)
	}
	for group := range slices.Chunk(commands, together) {
		for _, cmd := range group {
			_, _ = text.W.WriteString(cmd.line + "\r\n") // Flush reports the error
		}
		for _, cmd := range group {
			err := c.within(c.timeout, func() error {
				if err := text.W.Flush(); err != nil {
					return err
				}
				_, _, err := text.ReadResponse(cmd.reply)
				return err
			})
			if err != nil {
				return cmd.step, err
			}
		}
	}
	return "", nil
}

// data ends with the server's 250: nothing that happens afterwards can undo an acceptance.
func (c *connection) data(content io.WriterTo) (string, error) {
	if _, err := content.WriteTo(c.content); err != nil {
		return "", err
	}
	if err := cmp.Or(c.content.Close(), c.client.Text.W.Flush()); err != nil {
		return "", err
	}
	code, text, err := c.client.Text.ReadResponse(250)
	return answerText(code, text), err
}

func (c *connection) offers(extension string) bool {
	offered, _ := c.client.Extension(extension)
	return offered
}

func (c *connection) within(timeout time.Duration, exchange func() error) error {
	if err := c.socket.SetDeadline(time.Now().Add(timeout)); err != nil {
		return err
	}
	return exchange()
}

// quit says goodbye without waiting long for a server that does not.
func (c *connection) quit() {
	_ = c.within(200*time.Millisecond, c.client.Quit)
	c.close()
}

func (c *connection) close() { _ = c.socket.Close() }

// path writes an address for the envelope, in angle brackets and quoted where it must be.
func path(address string) string { return (&mail.Address{Address: address}).String() }
