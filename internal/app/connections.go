package app

import (
	"container/list"
	"net"
	"net/http"
	"sync"
	"syscall"
)

// maxConnections bounds the memory that clients can take by stalling.
const maxConnections = 8000

// connections keeps a server within its limit. To refuse a new connection would let stalled
// clients keep guests out, so it closes the one that has been longest in its request, or without one.
type connections struct {
	limit int

	mu sync.Mutex
	// byAge has the one whose state last changed at the back.
	byAge  list.List
	places map[net.Conn]*list.Element
}

// newConnections leaves files for each connection's upload, and for the database and the mail server.
func newConnections(limit int) *connections {
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) == nil {
		limit = int(min(uint64(limit), files.Cur/5*2))
	}
	return &connections{limit: limit, places: map[net.Conn]*list.Element{}}
}

// track is an [http.Server.ConnState].
func (c *connections) track(conn net.Conn, state http.ConnState) {
	if oldest := c.note(conn, state); oldest != nil {
		_ = oldest.Close()
	}
}

// note returns the connection that must make room, if any.
func (c *connections) note(conn net.Conn, state http.ConnState) (oldest net.Conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch place := c.places[conn]; {
	case state == http.StateNew:
		if len(c.places) == c.limit {
			oldest = c.byAge.Remove(c.byAge.Front()).(net.Conn)
			delete(c.places, oldest)
		}
		c.places[conn] = c.byAge.PushBack(conn)
	case place == nil:
	case state == http.StateClosed || state == http.StateHijacked:
		c.byAge.Remove(place)
		delete(c.places, conn)
	default:
		c.byAge.MoveToBack(place)
	}
	return oldest
}
