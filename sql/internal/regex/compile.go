package regex

const maxStates = 500_000

// state is one state of a nondeterministic automaton. With neither chars nor test, it moves on at once.
type state struct {
	chars *charSet
	// test is an assertion or a lookaround.
	test *node
	// other is a second way on, or -1.
	next, other int32
}

type compiler struct{ states []state }

func (c *compiler) add(s state) int32 {
	c.states = append(c.states, s)
	return int32(len(c.states) - 1)
}

func (c *compiler) fork(a, b int32) int32 { return c.add(state{next: a, other: b}) }

// compile adds the states of n, which lead on to next, and returns the first. A loose copy stands in for
// a back reference: it matches whatever the group could, wherever it stands.
func (c *compiler) compile(n *node, next int32, loose bool) int32 {
	if len(c.states) > maxStates {
		return next
	}
	exit := c.add(state{next: next, other: -1})
	entry := exit
	switch n.kind {
	case kindChar:
		entry = c.add(state{chars: n.chars, next: exit, other: -1})
	case kindAssert, kindLook:
		if loose {
			break
		}
		if entry = c.add(state{test: n, next: exit, other: -1}); n.kind == kindLook {
			c.compile(n.children[0], exit, false)
		}
	case kindSequence, kindGroup:
		for i := len(n.children) - 1; i >= 0; i-- {
			entry = c.compile(n.children[i], entry, loose)
		}
	case kindAlternation:
		entry = c.compile(n.children[0], exit, loose)
		for _, child := range n.children[1:] {
			entry = c.fork(entry, c.compile(child, exit, loose))
		}
	case kindRepeat:
		entry = c.repeat(n.children[0], n.min, n.max, exit, loose)
	case kindBackref:
		entry = c.repeat(n.target, n.min, n.max, exit, true)
	}
	if !loose {
		n.entry, n.exit = entry, exit
	}
	return entry
}

func (c *compiler) repeat(n *node, least, most int, exit int32, loose bool) int32 {
	entry := exit
	if most == unbounded {
		entry = c.fork(exit, exit)
		body := c.compile(n, entry, loose)
		c.states[entry].other = body
	}
	for range most - least {
		entry = c.fork(exit, c.compile(n, entry, loose))
	}
	for range least {
		entry = c.compile(n, entry, loose)
	}
	return entry
}
