package postgres

import (
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// minServerVersion brought views that obey row-level security, on which tenancy rests.
const minServerVersion = 15

// checkVersion reads what the server said on connecting, such as "14.19 (Ubuntu)" or "18beta1".
func checkVersion(conn *pgconn.PgConn) error {
	var major int
	if _, err := fmt.Sscanf(conn.ParameterStatus("server_version"), "%d", &major); err == nil && major < minServerVersion {
		return fmt.Errorf("the database server is PostgreSQL %d; upgrade it to %d or newer", major, minServerVersion)
	}
	return nil
}
