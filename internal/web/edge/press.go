package edge

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/hotelierkit/enquiries/internal/press"
	"github.com/hotelierkit/enquiries/views/ui"
)

const (
	// pressLife is how long a result can be reloaded.
	pressLife = 24 * time.Hour
	// A visitor's answer may sign the browser in, so it serves only a press that follows soon.
	visitorPressLife = 10 * time.Minute
)

// UsePresses has each form that carries a [ui.Press] take effect once.
func (r *Routes) UsePresses(presses *press.Service) { r.gate.presses = presses }

// Repeatable says that this POST only shows something, so a repeat is answered afresh and nothing is kept of it.
// From here on it stops when the browser leaves, as a GET does.
func Repeatable(c *gin.Context) {
	v := visitOf(c)
	v.repeatable = true
	ctx, stop := context.WithCancel(c.Request.Context())
	context.AfterFunc(v.connected, stop)
	c.Request = c.Request.WithContext(ctx)
}

// answer is what a repeat gets.
type answer struct {
	Status int
	Header http.Header
	Body   []byte
}

// once runs the handler for the first of a press's requests, and gives the others its answer.
// A refusal is not remembered. The same form with other values is another press.
func (v *visit) once(c *gin.Context, access Access, handle func() error) (err error) {
	if v.presses == nil || c.Request.PostForm.Get(ui.PressField) == "" {
		return handle()
	}
	user, life := v.session.User.ID.String(), pressLife
	if access == AccessVisitor {
		user, life = "", visitorPressLife // the first request may have changed who is signed in
	}
	request := fmt.Append(nil, user, "\n", c.Request.URL.RequestURI(), "\n", c.Request.PostForm.Encode())

	acted := false
	earlier, failure := v.presses.Once(c.Request.Context(), request, life, func() (kept []byte) {
		acted = true
		kept, err = v.record(c, handle)
		return kept
	})
	switch {
	case acted && failure != nil:
		_ = Note(c, failure) // the action stands, and only a repeat of it will be kept waiting
		return err
	case acted:
		return err
	case failure != nil:
		return failure
	}
	return replay(c, earlier)
}

// record runs the handler to its end, since a browser drops its first request at the second press.
func (v *visit) record(c *gin.Context, handle func() error) ([]byte, error) {
	copied := &recorder{ResponseWriter: c.Writer, visit: v}
	c.Writer, c.Request = copied, c.Request.WithContext(context.WithoutCancel(c.Request.Context()))
	defer func() { c.Writer = copied.ResponseWriter }()

	if err := handle(); err != nil || v.repeatable || copied.Status() >= http.StatusBadRequest {
		return nil, err
	}
	kept := answer{Status: copied.Status(), Header: http.Header{}, Body: copied.body}
	for _, name := range []string{"Content-Type", "Location", "Set-Cookie"} {
		kept.Header[name] = copied.Header()[name]
	}
	return json.Marshal(kept)
}

func replay(c *gin.Context, kept []byte) error {
	var earlier answer
	if err := json.Unmarshal(kept, &earlier); err != nil {
		return fmt.Errorf("read an earlier answer: %w", err)
	}
	for name, values := range earlier.Header {
		for _, value := range values {
			c.Writer.Header().Add(name, value)
		}
	}
	c.Status(earlier.Status)
	_, _ = c.Writer.Write(earlier.Body)
	return nil
}

// recorder keeps a copy of the body, and goes on when the browser has gone.
type recorder struct {
	gin.ResponseWriter
	visit *visit
	body  []byte
}

func (r *recorder) Write(part []byte) (int, error) {
	if r.visit.repeatable {
		return r.ResponseWriter.Write(part)
	}
	r.body = append(r.body, part...)
	_, _ = r.ResponseWriter.Write(part)
	return len(part), nil
}

func (r *recorder) WriteString(part string) (int, error) { return r.Write([]byte(part)) }

// Unwrap is for [http.ResponseController].
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
