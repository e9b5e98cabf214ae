// Package backup saves and restores a whole installation with PostgreSQL's own tools. A backup is
// an ordinary archive in pg_dump's custom format, so it can be read without this program.
package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hotelierkit/enquiries/internal/postgres/private"
)

var listsEnquiries = regexp.MustCompile(`TABLE DATA \S+ enquiries `)

// Save writes one consistent snapshot to file, while servers go on working. The file holds guests'
// details, so only its owner can read it. An earlier file is replaced only by a complete one.
func Save(ctx context.Context, databaseURL, file string) error {
	if ours, err := ask(ctx, databaseURL, `SELECT to_regclass('enquiries') IS NOT NULL`); err != nil {
		return err
	} else if !ours {
		return errors.New("this database holds no installation to back up: check --database-url or --data-dir")
	}
	if existing, err := os.Stat(file); err == nil && !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: name the file to write", file)
	}
	draft, err := os.CreateTemp(filepath.Dir(file), "."+filepath.Base(file)+".*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	defer os.Remove(draft.Name())
	defer draft.Close()

	// Grants name a role of this server. Migration makes them anew wherever the backup is restored.
	if err := run(ctx, "pg_dump", databaseURL, draft, "--format=custom", "--no-acl", "--no-unlogged-table-data"); err != nil {
		return err
	}
	if err := draft.Sync(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

// Restore loads a backup into a database that has no tables, completely or not at all. The caller
// then migrates it.
func Restore(ctx context.Context, databaseURL, file string) error {
	if _, err := os.Stat(file); err != nil {
		return fmt.Errorf("cannot read the backup: %w", err)
	}
	var contents bytes.Buffer
	if err := run(ctx, "pg_restore", "", &contents, "--list", "--", file); err != nil {
		return fmt.Errorf("%s cannot be read as a backup: %w", file, err)
	}
	if !listsEnquiries.Match(contents.Bytes()) {
		return fmt.Errorf("%s is a backup of some other database", file)
	}

	used, err := ask(ctx, databaseURL, `SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = ANY (current_schemas(false)))`)
	if err != nil {
		return err
	}
	if used {
		return errors.New("the database is not empty: restore into a new database or a new --data-dir, before any other command has used it")
	}
	if err := run(ctx, "pg_restore", databaseURL, nil, "--no-owner", "--no-acl", "--no-comments", "--single-transaction", "--", file); err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	// A dump holds no statistics, and without them the first pages would be slow.
	return run(ctx, "psql", databaseURL, nil, "--no-psqlrc", "--command=ANALYZE")
}

func ask(ctx context.Context, databaseURL, question string) (yes bool, err error) {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return false, fmt.Errorf("cannot reach PostgreSQL; check the database URL and that the server is running: %w", err)
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, question).Scan(&yes)
	return yes, err
}

func run(ctx context.Context, name, databaseURL string, stdout io.Writer, args ...string) error {
	tool, err := private.Tool(name)
	if err != nil {
		return err
	}
	environment := os.Environ()
	// Anybody on the machine can read a command's arguments, so the password goes apart.
	if address, err := url.Parse(databaseURL); err == nil {
		if password, given := address.User.Password(); given {
			address.User = url.User(address.User.Username())
			databaseURL, environment = address.String(), append(environment, "PGPASSWORD="+password)
		}
	}
	if databaseURL != "" {
		args = append([]string{"--no-password", "--dbname=" + databaseURL}, args...)
	}

	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = environment, stdout, &stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s (%w)", strings.Join(strings.Fields(stderr.String()), " "), err)
	}
	return nil
}
