package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const howToSpell = "in a URL's password write @ as %40, / as %2F and % as %25; among keywords, put it in single quotes"

var (
	errMisplacedAt = errors.New("the database URL has an @ in the wrong place; " + howToSpell)
	// quotedPiece matches a piece of the URL that pgx quotes, but not a sign that it says is missing.
	quotedPiece = regexp.MustCompile(`(?s) "[^"]{2}.*"`)
)

// Connect opens one connection that belongs to no pool, for work on the database as a whole.
func Connect(ctx context.Context, url string) (*pgx.Conn, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, unreachable(err)
	}
	return conn, nil
}

// parseURL never quotes the URL in an error, since nobody can tell where the password is in one that is misspelt.
func parseURL(url string) (*pgx.ConnConfig, error) {
	// This takes out pool_max_conns and its like, which the server would refuse as unknown settings.
	pool, err := pgxpool.ParseConfig(url)
	if unread, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		unread.ConnString = "the URL"
		err = errors.New(quotedPiece.ReplaceAllString(unread.Error(), " …"))
	}
	if err != nil {
		return nil, fmt.Errorf("the database URL should look like postgres://user:password@host/name: %w; %s", err, howToSpell)
	}
	config := pool.ConnConfig
	if strings.Contains(config.Host, "@") && !strings.HasPrefix(config.Host, "/") {
		return nil, errMisplacedAt
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.OnNotice, config.Tracer = noteWarning, tracer{}
	return config, nil
}

func unreachable(err error) error {
	if failed, ok := errors.AsType[*pgconn.ConnectError](err); ok && strings.Contains(failed.Config.Database, "@") {
		return fmt.Errorf("cannot reach PostgreSQL: %w", errMisplacedAt) // That name is the end of a password.
	}
	return errors.New("cannot reach PostgreSQL; check the database URL and that the server is running: " + oneLine(err))
}
