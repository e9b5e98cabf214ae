// Package testkit runs the whole product inside a test, on a real PostgreSQL and a real SMTP server.
package testkit

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/app"
	"github.com/hotelierkit/enquiries/internal/hotel"
	"github.com/hotelierkit/enquiries/internal/mailer"
	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/internal/tenant"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
)

// Timeout is how long a test waits for something that should happen at once.
const Timeout = time.Minute

// Kit is one running server, with its workers unless an option says otherwise.
type Kit struct {
	T    testing.TB
	App  *app.App
	Mail *mailtest.Server
	// URL is the server's base URL, and HTTP a client that follows no redirects.
	URL  string
	HTTP *http.Client
	// Stop shuts the server down before the test ends.
	Stop func()

	ahead *atomic.Int64
	log   *logBuffer
}

// Option changes a kit's configuration. By default there is no rate limit.
type Option func(*app.Config)

// NoWorkers leaves enquiries undispatched, until [Kit.Dispatch].
func NoWorkers(config *app.Config) { config.NoWorkers = true }

// NoMail runs without a mail server.
func NoMail(config *app.Config) { config.Mail = nil }

// New starts a server on a database of its own.
func New(t testing.TB, options ...Option) *Kit {
	t.Helper()
	return start(&Kit{T: t, Mail: mailtest.Start(t), ahead: &atomic.Int64{}}, DatabaseURL(t), options)
}

// Another starts one more server on the same database, mail server and clock.
func (k *Kit) Another(options ...Option) *Kit {
	k.T.Helper()
	return start(&Kit{T: k.T, Mail: k.Mail, ahead: k.ahead}, k.App.Config.DatabaseURL, options)
}

func start(k *Kit, databaseURL string, options []Option) *Kit {
	t := k.T
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	relay, err := mailer.New(k.Mail.URL(), "enquiries@hotelierkit.example")
	require.NoError(t, err)
	k.URL, k.log = "http://"+listener.Addr().String(), &logBuffer{}
	k.HTTP = &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	config := app.Config{
		DatabaseURL: databaseURL, BaseURL: k.URL, Mail: relay, Log: slog.New(slog.NewJSONHandler(k.log, nil)), Now: k.Now,
	}
	for _, option := range options {
		option(&config)
	}
	k.App, err = app.New(t.Context(), config)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- k.App.Serve(ctx, listener) }()
	k.Stop = sync.OnceFunc(func() {
		k.HTTP.CloseIdleConnections()
		cancel()
		assert.NoError(t, <-stopped)
		k.App.Close()
		relay.Close()
		if t.Failed() {
			log := k.Log()
			t.Logf("the server's log ends:\n%s", log[max(0, len(log)-3000):])
		}
	})
	t.Cleanup(k.Stop)
	return k
}

// Now is the servers' clock. It runs with the real one, which PostgreSQL and River keep to.
func (k *Kit) Now() time.Time { return time.Now().Add(time.Duration(k.ahead.Load())) }

// Advance puts the servers' clock forward, or back.
func (k *Kit) Advance(by time.Duration) { k.ahead.Add(int64(by)) }

// Hotel adds a hotel in Vienna. Its slug is made from the name, and its alerts go to desk@SLUG.example.
func (k *Kit) Hotel(name string) hotel.Hotel {
	k.T.Helper()
	site := hotel.SlugFor(name) + ".example"
	h, err := k.App.Hotels.Add(k.T.Context(), tenant.Actor{Kind: tenant.Command}, hotel.Draft{
		Name: name, AlertEmails: []string{"desk@" + site}, Timezone: "Europe/Vienna", Country: "AT", Website: site,
	})
	require.NoError(k.T, err)
	return h
}

// SetMailSettings replaces a hotel's choices about mail.
func (k *Kit) SetMailSettings(h hotel.Hotel, settings hotel.MailSettings) {
	k.T.Helper()
	require.NoError(k.T, k.App.Hotels.SetMailSettings(k.T.Context(), Scope(h), settings))
}

// Scope returns the scope of a command in h.
func Scope(h hotel.Hotel) tenant.Scope {
	return tenant.Actor{Kind: tenant.Command, Role: tenant.Owner}.In(h.ID)
}

// Exec runs SQL across hotels.
func (k *Kit) Exec(statement string, args ...any) {
	k.T.Helper()
	require.NoError(k.T, k.App.DB.AcrossHotels(k.T.Context(), "run a statement", func(tx postgres.UnscopedTx) error {
		return tx.Exec(statement, args...).Error
	}))
}

// Query scans the result of SQL across hotels into dest.
func (k *Kit) Query(dest any, query string, args ...any) {
	k.T.Helper()
	require.NoError(k.T, k.App.DB.AcrossHotels(k.T.Context(), "run a query", func(tx postgres.UnscopedTx) error {
		return tx.Raw(query, args...).Scan(dest).Error
	}))
}

// Count counts the rows of a table, with a WHERE clause if from has one.
func (k *Kit) Count(from string, args ...any) (n int) {
	k.T.Helper()
	k.Query(&n, "SELECT count(*) FROM "+from, args...)
	return n
}

// Eventually waits until what is described holds.
func (k *Kit) Eventually(what string, holds func() bool) {
	k.T.Helper()
	for deadline := time.Now().Add(Timeout); !holds(); time.Sleep(20 * time.Millisecond) {
		require.True(k.T, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// Dispatch returns once every stored enquiry is dispatched, except a deleted hotel's.
func (k *Kit) Dispatch() {
	k.T.Helper()
	if k.App.Config.NoWorkers {
		require.NoError(k.T, k.App.Dispatcher.Drain(k.T.Context()))
	}
	k.Eventually("every enquiry is dispatched", func() bool {
		return k.Count("enquiries WHERE dispatched_at IS NULL AND "+hotel.IsNotDeleted("hotel_id")) == 0
	})
}

// DrainJobs returns once everything is dispatched and no job is running or due.
func (k *Kit) DrainJobs() {
	k.T.Helper()
	k.Dispatch()
	k.Eventually("no job is running or due", func() bool {
		return k.Count("river_job WHERE state = 'running' OR state = 'available' AND scheduled_at <= now()") == 0
	})
}

// Log returns all that the server has logged.
func (k *Kit) Log() string {
	k.log.mu.Lock()
	defer k.log.mu.Unlock()
	return k.log.text.String()
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}
