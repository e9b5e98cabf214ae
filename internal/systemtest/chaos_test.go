//go:build slow

package systemtest_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/postgres/private"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

var (
	enquiries = flag.Int("enquiries", 1500, "how many enquiries the chaos run sends")
	seed      = flag.Uint64("seed", 1, "chooses the order, the victims and the length of the faults")
)

// arrivalsPerSecond stretches the run, so that the faults meet traffic.
const arrivalsPerSecond = 200

func TestSlowChaosLosesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	database, err := private.Open(t.Context(), private.Options{Dir: dir, Serve: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, database.Close()) })
	installation, box := process.Install(t, database.URL()), openMailbox(t)
	c := &crowd{cutShare: 0.1}
	for n := range 8 {
		c.hotels = append(c.hotels, fmt.Sprint("hotel-", n))
		require.NoError(t, installation.AddHotel(t.Context(), c.hotels[n]))
	}
	cluster := startPair(t, installation, mailing(box.Server)...)
	c.client, c.baseURL = cluster.client, cluster.url
	storm := storm{t: t, dice: rand.New(rand.NewPCG(*seed, 0)), pair: cluster, box: box, databaseURL: database.URL(), dataDir: dir}
	t.Logf("seed %d", *seed)

	// Each fault comes with its share of guests, so that even a short run meets every kind under load.
	numbers, sent := make(chan int, *enquiries), make(chan error, 1)
	go func() { sent <- c.send(t.Context(), numbers) }()
	faults, counts := storm.faults(), map[string]int{}
	share := min(*enquiries/len(faults)+1, 2*arrivalsPerSecond)
	for next := 0; next < *enquiries; {
		for _, i := range storm.dice.Perm(len(faults)) {
			until := min(next+share, *enquiries)
			arrived := arrive(numbers, next, until)
			require.Eventually(t, func() bool { return c.served() >= (3*next+until)/4 }, patience, tick)
			faults[i].strike()
			counts[faults[i].name]++
			<-arrived
			require.Eventually(t, func() bool { return c.served() >= until }, patience, tick, "after: "+faults[i].name)
			next = until
		}
	}
	close(numbers)
	require.NoError(t, <-sent)

	repeated := audit(t, installation, c, box, 15*time.Minute)
	require.Greater(t, c.retries.Load(), c.cut.Load(), "the guests felt the faults")
	t.Logf("faults: %v", counts)
	t.Logf("%d enquiries, %d retries, %d receipts cut: none lost, none duplicated, none without an alert; %d repeated emails",
		*enquiries, c.retries.Load(), c.cut.Load(), repeated)
}

func arrive(numbers chan<- int, from, until int) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for n, pace := from, time.Tick(time.Second/arrivalsPerSecond); n < until; n++ {
			<-pace
			numbers <- n
		}
	}()
	return done
}

type fault struct {
	name   string
	strike func()
}

// storm knows how to break each part of an installation, and how to mend it again.
type storm struct {
	t                    *testing.T
	dice                 *rand.Rand
	pair                 pair
	box                  *mailbox
	databaseURL, dataDir string
}

func (s storm) faults() []fault {
	stages := []mailtest.Stage{mailtest.AtHello, mailtest.AtRecipient, mailtest.AtData, mailtest.AtStored}
	return []fault{
		{"kill one server", func() { s.kill(s.pair.servers[s.dice.IntN(2)]) }},
		{"kill both servers", func() { s.kill(s.pair.servers[:]...) }},
		{"stop PostgreSQL", s.crashDatabase},
		{"SMTP hangs", func() { s.box.Hang(stages[s.dice.IntN(len(stages))]); s.mendMail() }},
		{"SMTP refuses", func() { s.box.Answer(stages[s.dice.IntN(3)], 451, "4.3.0 Try later"); s.mendMail() }},
		{"SMTP is down", func() { s.box.Down(); s.mendMail() }},
	}
}

// linger lets things go on as they are for a moment.
func (s storm) linger() { time.Sleep(time.Duration(100+s.dice.IntN(500)) * time.Millisecond) }

func (s storm) mendMail() {
	s.linger()
	s.box.Recover()
}

func (s storm) kill(servers ...*process.Server) {
	for _, server := range servers {
		server.Kill()
	}
	s.linger()
	for _, server := range servers {
		require.NoError(s.t, server.Start(s.t.Context()))
	}
}

// crashDatabase stops PostgreSQL in immediate mode. Package private then starts it again.
func (s storm) crashDatabase() {
	conn := connect(s.t, s.databaseURL)
	require.NoError(s.t, syscall.Kill(postmaster(s.t, s.dataDir), syscall.SIGQUIT))
	require.Eventually(s.t, func() bool { return conn.Ping(s.t.Context()) != nil }, patience, tick)
	require.Eventually(s.t, func() bool {
		conn, err := pgx.Connect(s.t.Context(), s.databaseURL)
		return err == nil && conn.Close(s.t.Context()) == nil
	}, patience, tick)
}

// served counts the guests who have stopped trying.
func (c *crowd) served() int { return c.received() - int(c.cut.Load()) }
