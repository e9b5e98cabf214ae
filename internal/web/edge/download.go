package edge

import (
	"io"
	"mime"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/postgres"
	"github.com/hotelierkit/enquiries/views/ui"
)

// Download streams a file, named with the hotel's date. An error before the first
// byte is returned, to be shown as any other. A later one cuts the connection, so
// that the browser reports a failed download and never saves half a file as whole.
// While write runs, the request's context is that of [postgres.Heavy] work.
func Download(c *gin.Context, name, extension, mediaType string, now time.Time, write func(io.Writer) error) error {
	Repeatable(c)
	ordinary := c.Request
	c.Request = ordinary.WithContext(postgres.Heavy(ordinary.Context()))
	defer func() { c.Request = ordinary }()
	name += "-" + now.In(ui.Zone(c.Request.Context())).Format(time.DateOnly) + "." + extension
	return attach(c, name, mediaType, write)
}

func attach(c *gin.Context, name, mediaType string, write func(io.Writer) error) error {
	c.Header("Content-Type", mediaType)
	c.Header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))

	err := write(c.Writer)
	switch {
	case err == nil:
	case c.Writer.Written():
		// The response can no longer be ended. Unlike a panic, this lets the error reach the log.
		if http.NewResponseController(c.Writer).SetWriteDeadline(time.Unix(1, 0)) != nil {
			panic(http.ErrAbortHandler)
		}
	default:
		c.Header("Content-Type", "")
		c.Header("Content-Disposition", "")
	}
	return err
}
