package edge

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"runtime/debug"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/fault"
)

var plainRequestID = regexp.MustCompile(`^[\w-]{8,64}$`)

// Note adds err to the request's log line, and returns it as a failure.
func Note(c *gin.Context, err error) *fault.Error {
	failure := fault.From(err)
	_ = c.Error(failure)
	return failure
}

// logRequest writes one line per request. It names the route and not the address,
// and a refusal's code and not its words, since those can hold a token or guest data.
func (r *Routes) logRequest(c *gin.Context) {
	start := time.Now()
	requestID := c.GetHeader("X-Request-Id")
	if !plainRequestID.MatchString(requestID) {
		requestID = rand.Text()
	}
	c.Header("X-Request-Id", requestID)

	c.Next()

	level := slog.LevelInfo
	attrs := append(make([]slog.Attr, 0, 7),
		slog.String("request_id", requestID), slog.String("method", c.Request.Method), slog.String("route", c.FullPath()),
		slog.Int("status", c.Writer.Status()), slog.Float64("ms", float64(time.Since(start).Microseconds())/1000))
	if last := c.Errors.Last(); last != nil {
		failure := fault.From(last.Err)
		attrs = append(attrs, slog.String("code", string(failure.Code)))
		if cause := failure.Unwrap(); cause != nil && Status(failure.Code) >= http.StatusInternalServerError {
			level, attrs = slog.LevelError, append(attrs, slog.String("error", cause.Error()))
		}
	}
	r.config.Log.LogAttrs(c.Request.Context(), level, "request", attrs...)
}

// recoverPanic answers a panic as any other internal error, which a client retries.
func recoverPanic(c *gin.Context) {
	defer func() {
		cause := recover()
		if err, _ := cause.(error); errors.Is(err, http.ErrAbortHandler) {
			panic(cause) // a handler's way to cut off a download that it cannot finish
		}
		if cause != nil {
			Fail(c, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		}
	}()
	c.Next()
}
