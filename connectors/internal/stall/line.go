package stall

import (
	"errors"
	"io"
	"sync/atomic"
)

// ErrStalled is what a Line's reads and writes fail with, once the Watchdog has given up on it.
var ErrStalled = errors.New("the source has stopped answering")

// Line tells a Watchdog when one connection is waited for. That costs no timer and no lock. The zero value is ready.
type Line struct {
	// reads and writes go up at the start and at the end of each, and so are odd during one.
	reads, writes atomic.Uint64
	stalled       atomic.Bool
}

// Stalled reports whether the Watchdog has dropped the connection.
func (l *Line) Stalled() bool { return l.stalled.Load() }

// Through returns the streams that the connection's user must use in the place of these.
func (l *Line) Through(r io.Reader, w io.Writer) io.ReadWriter { return streams{l, r, w} }

type streams struct {
	*Line
	r io.Reader
	w io.Writer
}

func (s streams) Read(to []byte) (int, error) {
	s.reads.Add(1)
	n, err := s.r.Read(to)
	s.reads.Add(1)
	return n, s.explain(err)
}

func (s streams) Write(data []byte) (int, error) {
	s.writes.Add(1)
	n, err := s.w.Write(data)
	s.writes.Add(1)
	return n, s.explain(err)
}

func (l *Line) explain(err error) error {
	if err != nil && l.Stalled() {
		return ErrStalled
	}
	return err
}

// position is the same for as long as nothing starts or ends on a line.
type position struct{ reads, writes uint64 }

func (l *Line) position() position { return position{l.reads.Load(), l.writes.Load()} }

func (p position) waiting() bool { return p.reads%2 == 1 || p.writes%2 == 1 }
