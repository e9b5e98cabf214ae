package intake

import (
	"errors"
	"io"

	"github.com/hotelierkit/enquiries/internal/fault"
)

const (
	// usualBody is more than any ordinary enquiry needs.
	usualBody = 32 << 10
	// largeBodies is how many bigger ones are held at once. That bounds the memory
	// which they can take, and they never stand in an ordinary enquiry's way.
	largeBodies = 32
)

// body reads a request. Its failures are all worth a retry: a connection that
// broke halfway says nothing about the enquiry, and a 4xx would delete it.
type body struct {
	reader io.Reader
	places chan struct{}
	read   int
	placed bool
}

func (b *body) Read(p []byte) (int, error) {
	if b.read > usualBody && !b.placed {
		select {
		case b.places <- struct{}{}:
			b.placed = true
		default:
			return 0, unavailable(errors.New("too many large bodies at once"))
		}
	}
	n, err := b.reader.Read(p)
	b.read += n
	if err != nil && !errors.Is(err, io.EOF) {
		return n, unavailable(err)
	}
	return n, err
}

func (b *body) release() {
	if b.placed {
		<-b.places
	}
}

func unavailable(cause error) *fault.Error {
	return fault.New(fault.Unavailable, "intake.unavailable").Because(cause)
}
