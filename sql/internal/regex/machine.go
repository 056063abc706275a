package regex

import (
	"context"
	"slices"
	"unicode/utf8"
)

// workBetweenChecks is how many states are visited between two looks at the context.
const workBetweenChecks = 1 << 16

// machine runs parts of the automaton over a text, in all their states at once.
type machine struct {
	states []state
	ctx    context.Context
	text   string
	// err, once set, makes every run end without a match.
	err  error
	work int
	// visited has, for each state, the last step that reached it. A lookaround has states of its own.
	visited []uint64
	steps   uint64
	// spare holds the memory of finished runs.
	spare []*threads
	// behind has, for each lookbehind, the offsets at which its expression ends.
	behind map[*node][]bool
}

// thread is a state that was reached from an offset.
type thread struct {
	state int32
	start int
}

// threads are in the order of their starts.
type threads struct {
	moved, waiting []thread
	stack          []int32
}

// step says how a run goes on after a match.
type step uint8

const (
	keepAll step = iota
	keepNoLater
	keepEarlier
	stop
)

// run reports the matches of n that start at from, or with anyStart later too, and end by limit.
// It reports each end once, in order, with its earliest start.
func (m *machine) run(n *node, from, limit int, anyStart bool, report func(Span) step) {
	t := m.takeThreads()
	defer func() { m.spare = append(m.spare, t) }()
	t.moved = append(t.moved[:0], thread{n.entry, from})
	for at := from; len(t.moved) > 0 && m.err == nil; {
		if start := m.settle(t, n.exit, at); start >= 0 {
			next := report(Span{start, at})
			if next == stop {
				return
			}
			if next != keepAll {
				anyStart = false
				t.waiting = slices.DeleteFunc(t.waiting, func(th thread) bool {
					return th.start > start || th.start == start && next == keepEarlier
				})
			}
		}
		if at >= limit {
			return
		}
		r, size := utf8.DecodeRuneInString(m.text[at:])
		at, t.moved = at+size, t.moved[:0]
		for _, th := range t.waiting {
			if s := &m.states[th.state]; s.chars.has(r) {
				t.moved = append(t.moved, thread{s.next, th.start})
			}
		}
		if anyStart {
			t.moved = append(t.moved, thread{n.entry, at})
		}
	}
}

func (m *machine) takeThreads() *threads {
	if m.visited == nil {
		m.visited = make([]uint64, len(m.states))
	}
	last := len(m.spare) - 1
	if last < 0 {
		return &threads{}
	}
	t := m.spare[last]
	m.spare = m.spare[:last]
	return t
}

// settle follows the moved threads until each waits for a character.
// It returns the earliest start of one that reached exit, or -1.
func (m *machine) settle(t *threads, exit int32, at int) int {
	m.steps++
	now, matched := m.steps, -1
	t.waiting = t.waiting[:0]
	for _, th := range t.moved {
		for t.stack = append(t.stack[:0], th.state); len(t.stack) > 0; m.work++ {
			i := t.stack[len(t.stack)-1]
			if t.stack = t.stack[:len(t.stack)-1]; i < 0 || m.visited[i] == now {
				continue
			}
			m.visited[i] = now
			switch s := &m.states[i]; {
			case i == exit:
				matched = th.start
			case s.chars != nil:
				t.waiting = append(t.waiting, thread{i, th.start})
			case s.test == nil || m.passes(s.test, at):
				t.stack = append(t.stack, s.next, s.other)
			}
		}
	}
	m.watchContext()
	return matched
}

func (m *machine) watchContext() {
	if m.work++; m.work >= workBetweenChecks && m.err == nil {
		m.work, m.err = 0, context.Cause(m.ctx)
	}
}

func (m *machine) passes(test *node, at int) bool {
	if test.kind == kindAssert {
		return test.holds(m.text, at)
	}
	if test.behind {
		return m.endsBehind(test.children[0])[at] != test.negated
	}
	found := false
	m.run(test.children[0], at, len(m.text), false, func(Span) step {
		found = true
		return stop
	})
	return found != test.negated
}

func (m *machine) endsBehind(n *node) []bool {
	if ends, known := m.behind[n]; known {
		return ends
	}
	ends := make([]bool, len(m.text)+1)
	m.run(n, 0, len(m.text), true, func(span Span) step {
		ends[span.End] = true
		return keepAll
	})
	if m.behind == nil {
		m.behind = map[*node][]bool{}
	}
	m.behind[n] = ends
	return ends
}

// preferredEnds returns where a match of n from start can end, best first.
func (m *machine) preferredEnds(n *node, start, limit int) (ends []int) {
	m.run(n, start, limit, false, func(span Span) step {
		ends = append(ends, span.End)
		return keepAll
	})
	if n.flags&prefersShorter == 0 {
		slices.Reverse(ends)
	}
	return ends
}

// spans reports whether the automaton of n matches from start to end.
func (m *machine) spans(n *node, start, end int) (found bool) {
	m.run(n, start, end, false, func(span Span) step {
		found = span.End == end
		return keepAll
	})
	return found
}
