// Package bounce takes the mail relay's reports of alerts that it accepted and then could not deliver.
package bounce

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/alert"
	"github.com/hotelierkit/enquiries/internal/fault"
	"github.com/hotelierkit/enquiries/internal/web/edge"
)

// maxBody leaves room for a report that quotes the whole message.
const maxBody = 2 << 20

// Handler serves POST /api/bounces. With no Secret it refuses everyone.
type Handler struct {
	Alerts *alert.Service
	Secret string
}

// Mount adds the route.
func (h Handler) Mount(r *edge.Routes) { r.Public(http.MethodPost, "/api/bounces", h.receive) }

// receive answers 200 to a report about other mail too, since a relay repeats whatever gets another answer.
func (h Handler) receive(c *gin.Context) error {
	if !h.authentic(c.Request) {
		c.Header("WWW-Authenticate", `Basic realm="bounces"`)
		return fault.New(fault.Unauthorized, "bounce.unauthorized")
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New(fault.TooLarge, "fault.too_large")
	}
	if err != nil {
		return fault.New(fault.Malformed, "bounce.malformed").Because(err)
	}
	bounce, err := read(body)
	if err != nil {
		return err
	}
	matched, err := h.Alerts.RecordBounce(c.Request.Context(), bounce.messageID, bounce.reason)
	if err != nil {
		return err
	}
	c.JSON(http.StatusOK, gin.H{"matched": matched})
	return nil
}

// authentic takes the secret as a Basic password under any user name, or as a bearer token.
func (h Handler) authentic(request *http.Request) bool {
	_, password, _ := request.BasicAuth()
	given := sha256.Sum256([]byte(cmp.Or(password, strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer "))))
	want := sha256.Sum256([]byte(h.Secret))
	return h.Secret != "" && subtle.ConstantTimeCompare(given[:], want[:]) == 1
}
