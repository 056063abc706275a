package pgwire

import (
	"container/list"
	"net"
	"sync"
	"time"
)

const (
	// loginTimeout is how long a client may take to log in.
	loginTimeout = time.Minute
	// spareLogins is how many more clients than max_connections may be logging in at once.
	spareLogins = 100
)

// lobby has the clients that have yet to log in. When it is full the one that has waited longest goes,
// so that silent clients keep out neither a superuser nor a cancel request.
type lobby struct {
	size int

	mu      sync.Mutex
	waiting list.List
}

// enter closes the socket unless leave is called in time.
func (l *lobby) enter(socket net.Conn) (leave func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting.Len() >= l.size {
		_ = l.waiting.Remove(l.waiting.Front()).(net.Conn).Close() // its own goroutine learns of it
	}
	place := l.waiting.PushBack(socket)
	impatience := time.AfterFunc(loginTimeout, func() { _ = socket.Close() })
	return func() {
		impatience.Stop()
		l.mu.Lock()
		defer l.mu.Unlock()
		l.waiting.Remove(place)
	}
}
