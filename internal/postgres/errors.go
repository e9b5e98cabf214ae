package postgres

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"gorm.io/gorm"

	"github.com/hotelierkit/enquiries/internal/fault"
)

// The SQLSTATE codes that callers act on.
const (
	UniqueViolation     = "23505"
	ForeignKeyViolation = "23503"

	deadlockDetected      = "40P01"
	duplicateObject       = "42710"
	insufficientPrivilege = "42501"
	lockNotAvailable      = "55P03"
	queryCanceled         = "57014"
	readOnlyTransaction   = "25006"
)

// Code returns the SQLSTATE of an error that the server sent, and otherwise "".
func Code(err error) string {
	if sent, ok := errors.AsType[*pgconn.PgError](err); ok {
		return sent.Code
	}
	return ""
}

// Unavailable is the failure for a database that is away or too busy.
func Unavailable(cause error) error {
	return fault.New(fault.Unavailable, "fault.unavailable").Because(cause)
}

func translate(err error) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil {
		return err
	}
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return fault.Missing().Because(err)
	}
	if isOutage(err) {
		return Unavailable(err)
	}
	return err
}

func isOutage(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if code := Code(err); code != "" {
		// Connection trouble, exhausted resources, a shutdown, a standby after a failover, or a fight over a lock.
		return strings.HasPrefix(code, "08") || strings.HasPrefix(code, "53") ||
			strings.HasPrefix(code, "57") || code == readOnlyTransaction || code == lockNotAvailable || code == deadlockDetected
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return true
	}
	for _, lost := range []error{context.Canceled, driver.ErrBadConn, sql.ErrConnDone, sql.ErrTxDone, io.ErrUnexpectedEOF} {
		if errors.Is(err, lost) {
			return true
		}
	}
	return pgconn.SafeToRetry(err)
}
