package letter

import (
	"context"
	"time"
)

const (
	// maxTurnWait leaves nearly all of a job's time for the dialogue.
	maxTurnWait = 5 * time.Second
	// maxUnrecorded is how many letters may wait for their record while the connections carry
	// others. It lets records share a commit, and a kill can repeat that many more emails.
	maxUnrecorded = 24
)

// places is a semaphore whose waiters are served in order.
type places chan struct{}

func (p places) leave() { <-p }

// turns says whose letter goes next. One batch and one single letter wait for a connection at
// a time, so neither a backlog of alerts nor one of other mail can keep the other from the relay.
type turns struct {
	batch, single places
	// A letter holds a connection for its dialogue, and is unrecorded until its outcome is written
	// down. So nothing more is sent while nothing can be recorded.
	connections, unrecorded places
	pause                   *pause
	stopping                <-chan struct{}
}

func newTurns(connections int, pause *pause, stopping <-chan struct{}) *turns {
	return &turns{
		batch: make(places, 1), single: make(places, 1),
		connections: make(places, connections), unrecorded: make(places, connections+maxUnrecorded),
		pause: pause, stopping: stopping,
	}
}

// takeSingle is [turns.take] for a letter that has a job to itself.
func (t *turns) takeSingle(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, maxTurnWait)
	defer cancel()
	if !t.enter(ctx, t.single) {
		return false
	}
	defer t.single.leave()
	return t.take(ctx)
}

// take gets a place among the connections and the unrecorded. It reports false when ctx ends, and
// once the process is stopping: a dialogue that began then might be cut off after its last line.
func (t *turns) take(ctx context.Context) bool {
	if !t.enter(ctx, t.unrecorded) {
		return false
	}
	if t.enter(ctx, t.connections) {
		if t.pause.wait(ctx, t.stopping) {
			return true
		}
		t.connections.leave()
	}
	t.unrecorded.leave()
	return false
}

func (t *turns) enter(ctx context.Context, p places) bool {
	select {
	case p <- struct{}{}:
	case <-t.stopping:
		return false
	case <-ctx.Done():
		return false
	}
	select {
	case <-t.stopping:
		p.leave()
		return false
	default:
		return true
	}
}
