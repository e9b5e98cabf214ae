package private_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/hotelierkit/enquiries/internal/postgres/private"
)

const holdVariable = "PRIVATE_TEST_HOLD"

// TestMain doubles as a process that serves a folder until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(holdVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	server, err := private.Open(context.Background(), private.Options{Dir: dir, Serve: true, Throwaway: true})
	if err != nil {
		panic(err)
	}
	fmt.Println(server.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = server.Close()
}

func open(t *testing.T, dir string, serve bool) *private.Server {
	t.Helper()
	server, err := private.Open(t.Context(), private.Options{Dir: dir, Serve: serve, Throwaway: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Close()) })
	return server
}

func serveElsewhere(t *testing.T, dir string) (url string, kill func()) {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env, cmd.Stderr = append(os.Environ(), holdVariable+"="+dir), os.Stderr
	_, err = cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(line), func() {
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
	}
}

func ask(ctx context.Context, url, sql string) (answer string, err error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	results, err := conn.PgConn().Exec(ctx, sql).ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[len(results)-1].Rows[0][0]), nil
}

func mustAsk(t *testing.T, url, sql string) string {
	t.Helper()
	answer, err := ask(t.Context(), url, sql)
	require.NoError(t, err)
	return answer
}

func pidFile(dir string) string { return filepath.Join(dir, "postgres", "postmaster.pid") }

func postmaster(t *testing.T, dir string) (pid int, rest string) {
	t.Helper()
	text, err := os.ReadFile(pidFile(dir))
	require.NoError(t, err)
	first, rest, _ := strings.Cut(string(text), "\n")
	pid, err = strconv.Atoi(first)
	require.NoError(t, err)
	return pid, rest
}

const keep = "CREATE TABLE kept AS SELECT lower('ÇAĞLA') AS name; TABLE kept"

func TestDataSurvivesEveryKindOfStopInAnAwkwardFolder(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "Otel Işık, "+strings.Repeat("long ", 30), "data")

	url, kill := serveElsewhere(t, dir)
	require.Equal(t, "çağla", mustAsk(t, url, keep))
	pid, _ := postmaster(t, dir)
	kill()
	require.Eventually(t, func() bool { return syscall.Kill(pid, 0) != nil }, time.Minute, 10*time.Millisecond,
		"PostgreSQL ends with its last user")

	_, kill = serveElsewhere(t, dir)
	kill()
	server := open(t, dir, true)
	require.Equal(t, "çağla", mustAsk(t, server.URL(), "TABLE kept"), "a start straight after kill -9")

	pid, _ = postmaster(t, dir)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	require.Eventually(t, func() bool {
		answer, _ := ask(t.Context(), server.URL(), "TABLE kept")
		return answer == "çağla"
	}, time.Minute, 20*time.Millisecond, "a PostgreSQL that died is brought back")

	psql, err := private.Tool("psql")
	require.NoError(t, err)
	out, err := exec.CommandContext(t.Context(), psql, "-XAtc", "SELECT length(name) FROM kept", server.URL()).CombinedOutput()
	require.NoError(t, err, string(out))
	require.Equal(t, "5\n", string(out), "PostgreSQL's own tools read the URL")
}

func TestProcessesShareOneServerUntilTheLastLeaves(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()

	var commands errgroup.Group
	for range 6 {
		commands.Go(func() error {
			server, err := private.Open(t.Context(), private.Options{Dir: dir, Throwaway: true})
			if err != nil {
				return err
			}
			if _, err := ask(t.Context(), server.URL(), "SELECT 1"); err != nil {
				return err
			}
			return server.Close()
		})
	}
	require.NoError(t, commands.Wait())
	require.NoFileExists(t, pidFile(dir))

	command := open(t, dir, false)
	pid, _ := postmaster(t, dir)
	serve := open(t, dir, true)
	require.NoError(t, command.Close())
	_, err := private.Open(t.Context(), private.Options{Dir: dir, Serve: true})
	require.ErrorContains(t, err, "another hotelierkit serve is already using")

	published, err := os.ReadFile(filepath.Join(dir, "database-url"))
	require.NoError(t, err)
	require.Equal(t, "hotelierkit", mustAsk(t, string(published), "SELECT current_database()"))
	still, _ := postmaster(t, dir)
	require.Equal(t, pid, still, "the server outlives the command that started it")

	require.NoError(t, serve.Close())
	require.Error(t, syscall.Kill(pid, 0))
	require.NoFileExists(t, filepath.Join(dir, "database-url"))
}

func TestTroubleInTheFolderNeverCostsData(t *testing.T) {
	t.Chdir(t.TempDir())
	const dir = "relative"
	server := open(t, dir, true)
	mustAsk(t, server.URL(), keep)
	_, rest := postmaster(t, dir)
	require.NoError(t, server.Close())

	versionFile := filepath.Join(dir, "postgres", "PG_VERSION")
	version, err := os.ReadFile(versionFile)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(versionFile, []byte("99\n"), 0o600))
	_, err = private.Open(t.Context(), private.Options{Dir: dir})
	require.ErrorContains(t, err, "install PostgreSQL 99")
	require.NoError(t, os.WriteFile(versionFile, version, 0o600))

	require.NoError(t, os.WriteFile(pidFile(dir), fmt.Appendf(nil, "%d\n%s", os.Getpid(), rest), 0o600))
	server = open(t, dir, true)
	require.Equal(t, "çağla", mustAsk(t, server.URL(), "TABLE kept"), "a stale pid file names a living process")
	require.NoError(t, server.Close())

	require.NoError(t, os.WriteFile(filepath.Join(dir, "postgres", "postgresql.auto.conf"), []byte("jit = perhaps\n"), 0o600))
	_, err = private.Open(t.Context(), private.Options{Dir: dir})
	require.ErrorContains(t, err, "PostgreSQL did not start (configuration file")
}

func TestOldBinariesSayWhatToInstall(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("HOTELIERKIT_POSTGRES_BIN", folder)
	for _, program := range []string{"initdb", "postgres"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, program), []byte("#!/bin/sh\necho 'postgres (PostgreSQL) 14.19'\n"), 0o755))
	}

	_, err := private.Open(t.Context(), private.Options{Dir: t.TempDir()})
	require.ErrorContains(t, err, "PostgreSQL 14 is too old: install PostgreSQL 15 or newer")
}

func TestMissingBinariesSayWhatToInstall(t *testing.T) {
	t.Setenv("HOTELIERKIT_POSTGRES_BIN", t.TempDir())

	_, err := private.Open(t.Context(), private.Options{Dir: t.TempDir()})
	require.ErrorContains(t, err, "apt install postgresql")
	_, err = private.Tool("pg_dump")
	require.ErrorContains(t, err, "pg_dump was not found")
}
