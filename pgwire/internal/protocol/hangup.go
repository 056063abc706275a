package protocol

import (
	"bufio"
	"errors"
	"os"
	"sync"
	"time"
)

// watchDelay is the least that a statement runs before its client is watched. Most end sooner, and then cost no goroutine.
const watchDelay = 100 * time.Millisecond

// watch is the state of WatchForHangup. Its one timer is left running between statements, since setting a timer for each is dear.
type watch struct {
	mu    sync.Mutex
	timer *time.Timer
	// gone is nil unless a watch is wanted.
	gone func()
	// latest numbers the watches, and timed is the one at which the timer was set, or 0 if it is not running.
	latest, timed uint64
	// reading is set while a goroutine reads from the client, and closes when that has ended.
	reading chan struct{}
}

// WatchForHangup calls gone if the client hangs up before StopWatching. Do not Receive in between.
func (c *Conn) WatchForHangup(gone func()) {
	if c.hasDeadline {
		c.setReadDeadline(time.Time{})
	}
	w := &c.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	w.gone, w.latest = gone, w.latest+1
	if w.timed == 0 {
		w.timed, w.timer = w.latest, time.AfterFunc(watchDelay, c.awaitHangup)
	}
}

// StopWatching ends WatchForHangup, unless that has ended.
func (c *Conn) StopWatching() {
	w := &c.watch
	w.mu.Lock()
	reading := w.reading
	w.gone, w.reading = nil, nil
	w.mu.Unlock()
	if reading != nil {
		c.setReadDeadline(time.Now())
		<-reading
	}
}

// due returns what to call on a hang-up, and a channel to close at the end, if the same watch has lasted since the timer was set.
func (w *watch) due() (gone func(), reading chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.gone != nil && w.timed != w.latest {
		w.timed = w.latest
		w.timer.Reset(watchDelay)
		return nil, nil
	}
	if w.timed = 0; w.gone != nil {
		w.reading = make(chan struct{})
	}
	return w.gone, w.reading
}

func (c *Conn) awaitHangup() {
	gone, reading := c.watch.due()
	if gone == nil {
		return
	}
	defer close(reading)
	var err error
	for err == nil {
		_, err = c.in.Peek(c.in.Buffered() + 1) // pipelined messages stay in the buffer
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) && !errors.Is(err, bufio.ErrBufferFull) {
		gone()
	}
}
