package backup

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/hotelierkit/enquiries/internal/plain"
	"github.com/hotelierkit/enquiries/internal/postgres/private"
)

// run runs one of PostgreSQL's tools, on a database unless databaseURL is empty.
func run(ctx context.Context, name, databaseURL string, stdin io.Reader, stdout io.Writer, args ...string) error {
	tool, err := private.Tool(name)
	if err != nil {
		return err
	}
	environment := os.Environ()
	if databaseURL != "" {
		// Anybody on the machine can read a command's arguments, so the user's password goes apart.
		config, err := pgx.ParseConfig(databaseURL)
		if err != nil {
			return err
		}
		environment = append(environment, "PGPASSWORD="+config.Password)
		args = append([]string{"--no-password", "--dbname=" + withoutPassword(databaseURL)}, args...)
	}

	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = environment, stdin, stdout, &stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s (%w)", plain.Line(stderr.String()), err)
	}
	return nil
}

var (
	userPassword = regexp.MustCompile(`^(\w+://[^:/]*):[^/]*@`)
	keywordPair  = regexp.MustCompile(`(?s)(\w+)\s*=\s*(?:'(?:\\.|[^'\\])*'|(?:\\.|[^\s\\])*)\s*`)
)

// withoutPassword takes a URL or a string of keywords, and leaves all else in it as it was written.
func withoutPassword(database string) string {
	if !strings.HasPrefix(database, "postgres://") && !strings.HasPrefix(database, "postgresql://") {
		return keywordPair.ReplaceAllStringFunc(database, func(pair string) string {
			if keywordPair.FindStringSubmatch(pair)[1] == "password" {
				return ""
			}
			return pair
		})
	}
	address, query, _ := strings.Cut(database, "?")
	options := slices.DeleteFunc(strings.Split(query, "&"), func(option string) bool { return strings.HasPrefix(option, "password=") })
	return strings.TrimSuffix(userPassword.ReplaceAllString(address, "$1@")+"?"+strings.Join(options, "&"), "?")
}
