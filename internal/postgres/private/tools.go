package private

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	minMajorVersion = 15
	// binVariable names the one folder in which to look for PostgreSQL's programs.
	binVariable  = "HOTELIERKIT_POSTGRES_BIN"
	howToInstall = `install PostgreSQL 15 or newer ("apt install postgresql" or "brew install postgresql@17"; ` +
		`https://www.postgresql.org/download has one for a system whose own is older)`
)

var majorVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// Tool returns the path of one of PostgreSQL's programs, such as pg_dump or pgbench.
func Tool(name string) (string, error) {
	for _, dir := range binFolders() {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", notFound(name)
}

// Program is one installed copy of a program.
type Program struct {
	Path string
	// Version is its major version.
	Version int
}

// Programs returns every copy of one of PostgreSQL's programs, the oldest first. There is at least one.
func Programs(ctx context.Context, name string) ([]Program, error) {
	var programs []Program
	for _, dir := range binFolders() {
		path := filepath.Join(dir, name)
		if version := versionOf(ctx, path); version > 0 {
			programs = append(programs, Program{path, version})
		}
	}
	if len(programs) == 0 {
		return nil, cmp.Or(ctx.Err(), notFound(name))
	}
	slices.SortStableFunc(programs, func(a, b Program) int { return cmp.Compare(a.Version, b.Version) })
	return programs, nil
}

// versionOf is 0 for a program that is missing or does not run.
func versionOf(ctx context.Context, program string) int {
	banner, _ := exec.CommandContext(ctx, program, "--version").Output()
	match := majorVersion.FindSubmatch(banner)
	if match == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(match[1]))
	return version
}

func notFound(name string) error {
	return fmt.Errorf("%s was not found: %s, or set %s to its folder", name, howToInstall, binVariable)
}

// binFolders lists where PostgreSQL may be: PATH, and then the packagers' folders, newest first.
// deploy/setup.sh has the same list.
func binFolders() []string {
	if dir := os.Getenv(binVariable); dir != "" {
		return []string{dir}
	}
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
		"/Applications/Postgres.app/Contents/Versions/*/bin",
	} {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches)
		dirs = append(dirs, matches...)
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}

// installation finds the folder of a server with the wanted major version. With none wanted, any
// supported one will do.
func installation(ctx context.Context, wanted string) (string, error) {
	var others []string
	for _, dir := range binFolders() {
		if _, err := exec.LookPath(filepath.Join(dir, "initdb")); err != nil {
			continue
		}
		major := versionOf(ctx, filepath.Join(dir, "postgres"))
		if major == 0 {
			continue
		}
		if strconv.Itoa(major) == wanted || wanted == "" && major >= minMajorVersion {
			return dir, nil
		}
		others = append(others, strconv.Itoa(major))
	}
	slices.Sort(others)
	installed := strings.Join(slices.Compact(others), " and ")

	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case wanted != "" && installed != "":
		return "", fmt.Errorf("the data folder was written by PostgreSQL %s but version %s is installed: install PostgreSQL %[1]s, which finds the data unchanged", wanted, installed)
	case wanted != "":
		return "", fmt.Errorf("the data folder needs PostgreSQL %s, which was not found: install it, or set %s to its folder", wanted, binVariable)
	case installed != "":
		return "", fmt.Errorf("PostgreSQL %s is too old: %s, or set DATABASE_URL", installed, howToInstall)
	default:
		return "", errors.New("PostgreSQL was not found: " + howToInstall + ", or set DATABASE_URL")
	}
}
