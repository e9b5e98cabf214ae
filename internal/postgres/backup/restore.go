package backup

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/hotelierkit/enquiries/migrations"
)

var (
	listsEnquiries = regexp.MustCompile(`TABLE DATA \S+ enquiries `)
	createsObject  = regexp.MustCompile(`(?m)^CREATE (?:UNLOGGED )?(?:TABLE|VIEW|FUNCTION|TYPE) (\w+)`)

	//go:embed make_room.sql
	makeRoom string
)

// Restore loads a backup, completely or not at all, into a database that has no tables or only
// those of an installation with no hotels and no users. The caller then migrates it.
func Restore(ctx context.Context, databaseURL, file string) error {
	if _, err := os.Stat(file); err != nil {
		return fmt.Errorf("cannot read the backup: %w", err)
	}
	var contents bytes.Buffer
	if err := run(ctx, "pg_restore", "", nil, &contents, "--list", "--", file); err != nil {
		return fmt.Errorf("%s cannot be read as a backup: %w", file, err)
	}
	if !listsEnquiries.Match(contents.Bytes()) {
		return fmt.Errorf("%s is a backup of some other database", file)
	}
	if err := replace(ctx, databaseURL, file); err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	// A dump holds no statistics, and without them the first pages would be slow.
	return run(ctx, "psql", databaseURL, nil, nil, "--no-psqlrc", "--command=ANALYZE")
}

// replace makes room and loads the backup in one transaction. Its COMMIT is written only
// once the whole backup has been read, so a script that breaks off changes nothing.
func replace(ctx context.Context, databaseURL, file string) error {
	ours, err := ourNames()
	if err != nil {
		return err
	}
	begin := "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL hotelierkit.ours = '" + ours + "';\n" + makeRoom

	// When one tool fails the other follows, and only the first has the reason.
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	script, writer := io.Pipe()
	var reading sync.WaitGroup
	reading.Go(func() {
		defer writer.Close()
		err := run(ctx, "pg_restore", "", nil, writer, "--no-owner", "--no-acl", "--no-comments", "--file=-", "--", file)
		if err == nil {
			_, err = io.WriteString(writer, "COMMIT;\n")
		}
		if err != nil {
			fail(err)
		}
	})
	err = run(ctx, "psql", databaseURL, io.MultiReader(strings.NewReader(begin), script), nil,
		"--no-psqlrc", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
	if err != nil {
		fail(err)
	}
	_ = script.Close()
	reading.Wait()
	return context.Cause(ctx)
}

// ourNames is a regular expression for all that migrating creates.
func ourNames() (string, error) {
	names := []string{"goose_db_version", "river_.+"}
	files, err := fs.Glob(migrations.Files, "*.sql")
	for _, file := range files {
		migration, err := fs.ReadFile(migrations.Files, file)
		if err != nil {
			return "", err
		}
		for _, match := range createsObject.FindAllSubmatch(migration, -1) {
			names = append(names, string(match[1]))
		}
	}
	return "^(" + strings.Join(names, "|") + ")$", err
}
