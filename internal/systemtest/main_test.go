package systemtest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/hotelierkit/enquiries/internal/postgres/private"
	"github.com/hotelierkit/enquiries/internal/testkit/mailtest"
	"github.com/hotelierkit/enquiries/internal/testkit/process"
)

const (
	lagoon   = "lagoon"
	owner    = "owner@lagoon.example"
	password = "a long walk by the water"
	patience = 2 * time.Minute
	tick     = 50 * time.Millisecond
)

var (
	shared    *private.Server
	databases atomic.Int64
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "systemtest")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if shared, err = private.Open(context.Background(), private.Options{Dir: dir, Throwaway: true}); err != nil {
		panic(err)
	}
	defer shared.Close()
	m.Run()
}

// emptyDatabase returns the URL of a database that has not been migrated.
func emptyDatabase(t *testing.T) string {
	t.Helper()
	name := fmt.Sprint("system", databases.Add(1))
	_, err := connect(t, shared.URL()).Exec(t.Context(), "CREATE DATABASE "+name)
	require.NoError(t, err)
	return strings.Replace(shared.URL(), "/hotelierkit?", "/"+name+"?", 1)
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// installWithHotel makes an installation that has the hotel lagoon.
func installWithHotel(t *testing.T, databaseURL string) process.Installation {
	t.Helper()
	installation := process.Install(t, databaseURL)
	require.NoError(t, installation.AddHotel(t.Context(), lagoon))
	return installation
}

// mailing are the flags of a server that sends its alerts there, and limits nobody.
func mailing(relay *mailtest.Server) []string {
	return []string{"--smtp-url", relay.URL(), "--mail-from", "alerts@hotelierkit.example", "--rate-limit", "0"}
}

// row is the part of an exported enquiry that these tests compare.
type row struct {
	ID        string     `json:"id"`
	Key       string     `json:"submission_key"`
	Email     string     `json:"email"`
	Message   string     `json:"message"`
	AlertedAt *time.Time `json:"hotel_alerted_at"`
}

func exported[T any](t *testing.T, installation process.Installation, slug string) []T {
	t.Helper()
	lines, err := installation.Run(t.Context(), "enquiry", "export", slug, "--format", "jsonl")
	require.NoError(t, err)
	return decodeLines[T](t, lines)
}

func decodeLines[T any](t *testing.T, lines string) (values []T) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var value T
		require.NoError(t, json.Unmarshal([]byte(line), &value), line)
		values = append(values, value)
	}
	return values
}

func signIn(t *testing.T, server *process.Server) *http.Client {
	t.Helper()
	client, err := server.SignIn(owner, password)
	require.NoError(t, err)
	return client
}
