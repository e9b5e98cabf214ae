package private

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	clusterName  = "postgres"
	lifelineName = "lifeline"
	logName      = "postgres.log"
	urlName      = "database-url"
)

// tuning goes into a new cluster's postgresql.conf, where an operator may change it. Terse errors
// keep the values of failed rows, which are guests' details, out of the log.
const tuning = `
max_connections = 200
shared_buffers = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
log_checkpoints = off
log_error_verbosity = terse
`

// cluster is PostgreSQL's own folder inside the data folder, and the server that runs on it.
type cluster struct {
	dir       string
	throwaway bool
}

func newCluster(options Options) (*cluster, error) {
	dir, err := resolve(options.Dir)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s as the data folder: choose another --data-dir: %w", options.Dir, err)
	}
	return &cluster{dir: dir, throwaway: options.Throwaway}, nil
}

func (c *cluster) path(names ...string) string {
	return filepath.Join(c.dir, filepath.Join(names...))
}

// ensureRunning returns once a server accepts connections, and starts at most one on the way.
func (c *cluster) ensureRunning(ctx context.Context) error {
	if err := c.linkSocket(); err != nil {
		return err
	}
	for started := false; c.ping(ctx) != nil; {
		running, err := c.running()
		switch {
		case err != nil:
			return err
		case running:
			if err := pause(ctx, pollEvery); err != nil {
				return fmt.Errorf("PostgreSQL is not accepting connections: see %s: %w", c.path(logName), err)
			}
		case started:
			return c.failure("did not start")
		default:
			if err := c.start(ctx); err != nil {
				return err
			}
			started = true
		}
	}
	return c.publishURL()
}

func (c *cluster) ping(ctx context.Context) error {
	conn, err := pgconn.Connect(ctx, c.url())
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

// publishURL renames the file into place, so that nobody reads half of it.
func (c *cluster) publishURL() error {
	draft := c.path(urlName + ".new")
	if err := os.WriteFile(draft, []byte(c.url()), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, c.path(urlName))
}

func (c *cluster) start(ctx context.Context) error {
	version, err := os.ReadFile(c.path(clusterName, "PG_VERSION"))
	fresh := errors.Is(err, fs.ErrNotExist)
	if err != nil && !fresh {
		return fmt.Errorf("cannot read the data in %s: run as the user who created it: %w", c.dir, err)
	}
	bin, err := installation(ctx, strings.TrimSpace(string(version)))
	if err != nil {
		return err
	}
	if fresh {
		if err := c.create(ctx, bin); err != nil {
			return err
		}
	}
	if err := c.removeStaleLocks(); err != nil {
		return err
	}

	// The socket lies in the cluster's folder, which only its owner can enter, and there is no port.
	args := []string{"-k", ".", "-h", "", "-p", port}
	if c.throwaway {
		args = append(args, "-F", "-N", "300", "-c", "full_page_writes=off", "-c", "shared_buffers=64MB")
	}
	server, err := c.launch(ctx, clusterName, "", filepath.Join(bin, "postgres"), args...)
	if err != nil {
		return err
	}
	go server.Wait() //nolint:errcheck // This only reaps it; ensureRunning finds out why it ended.
	return nil
}

// create builds the cluster under a temporary name, so that an interrupted first start leaves
// nothing that looks like data.
func (c *cluster) create(ctx context.Context, bin string) error {
	const draft = clusterName + ".new"
	if entries, _ := os.ReadDir(c.path(clusterName)); len(entries) > 0 {
		return fmt.Errorf("%s holds files but no PG_VERSION: restore it from a backup, or choose another --data-dir", c.path(clusterName))
	}
	if err := errors.Join(os.RemoveAll(c.path(draft)), os.Mkdir(c.path(draft), 0o700)); err != nil {
		return err
	}

	letters := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		letters = "en_US.UTF-8"
	}
	initdb := []string{"--username=" + superuser, "--auth=trust", "--encoding=UTF8", "--locale=C", "--lc-ctype=" + letters}
	single := []string{"--single", "-c", "exit_on_error=on"}
	if c.throwaway {
		initdb, single = append(initdb, "--no-sync"), append(single, "-F")
	}
	if err := c.run(ctx, draft, "", filepath.Join(bin, "initdb"), initdb...); err != nil {
		return err
	}
	if err := c.run(ctx, draft, "CREATE DATABASE "+database, filepath.Join(bin, "postgres"), append(single, "postgres")...); err != nil {
		return err
	}
	settings, err := os.OpenFile(c.path(draft, "postgresql.conf"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = settings.WriteString(tuning)
	if err := errors.Join(err, settings.Close()); err != nil {
		return err
	}
	_ = os.Remove(c.path(clusterName)) // An empty folder may be in the way.
	return os.Rename(c.path(draft), c.path(clusterName))
}

// removeStaleLocks clears what a killed server of ours left, since PostgreSQL refuses to start when
// another process now has the same id. The pid file of a server that somebody started by hand names
// another socket folder, and is left for PostgreSQL to judge.
func (c *cluster) removeStaleLocks() error {
	const socketLine = 4
	pidFile := c.path(clusterName, "postmaster.pid")
	text, _ := os.ReadFile(pidFile)
	lines := strings.Split(string(text), "\n")
	if len(text) > 0 && (len(lines) <= socketLine || lines[socketLine] != ".") {
		return nil
	}
	return errors.Join(os.RemoveAll(pidFile), os.RemoveAll(c.path(clusterName, socketName+".lock")))
}

func (c *cluster) awaitStop(ctx context.Context) error {
	for {
		running, err := c.running()
		if err != nil {
			return err
		}
		if !running {
			return errors.Join(os.RemoveAll(c.path(urlName)), c.unlinkSocket())
		}
		if err := pause(ctx, pollEvery); err != nil {
			return fmt.Errorf("PostgreSQL in %s is still stopping: see %s: %w", c.dir, c.path(logName), err)
		}
	}
}

// failure quotes the last complaint in the log.
func (c *cluster) failure(what string) error {
	log, _ := os.ReadFile(c.path(logName))
	var reason string
	for line := range strings.Lines(string(log)) {
		for _, mark := range []string{"FATAL:", "PANIC:", "error:", "sh:"} {
			if _, rest, found := strings.Cut(line, mark); found {
				reason = strings.TrimSpace(rest)
			}
		}
	}
	return fmt.Errorf("PostgreSQL %s (%s): see %s", what, reason, c.path(logName))
}
