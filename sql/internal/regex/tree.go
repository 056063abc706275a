package regex

type kind uint8

const (
	kindChar kind = iota
	kindAssert
	kindLook
	kindSequence
	kindAlternation
	kindRepeat
	kindGroup
	kindBackref
)

// unbounded is the max of a repetition without one.
const unbounded = -1

// node is a part of an expression. A sequence that holds a group or a back reference has exactly two children.
type node struct {
	kind     kind
	flags    flags
	children []*node
	chars    *charSet
	// holds tests an assertion at a byte offset.
	holds           func(text string, at int) bool
	behind, negated bool
	// min and max bound a repetition or a back reference.
	min, max int
	// group is the number of a group, and target the group that a back reference repeats.
	group  int
	target *node
	// entry and exit are the ends of the node's part of the automaton.
	entry, exit int32
}

type flags uint8

const (
	prefersLonger flags = 1 << iota
	prefersShorter
	// mixed says that both preferences occur within.
	mixed
	hasGroup
	hasBackref

	preference = prefersLonger | prefersShorter
)

// inherited returns what a node passes on to its parent, whose preference is decided apart.
func (f flags) inherited() flags {
	if f&preference == preference {
		f |= mixed
	}
	return f &^ preference
}

// then returns the flags of f followed by g. The first preference wins.
func (f flags) then(g flags) flags {
	if f&preference != 0 {
		return (f | g).inherited() | f&preference
	}
	return (f | g).inherited() | g&preference
}

// piece is an atom with its quantifier.
type piece struct {
	atom     *node
	min, max int
	prefers  flags
}

func pair(a, b *node) *node {
	return &node{kind: kindSequence, flags: a.flags.then(b.flags), children: []*node{a, b}}
}

// branch joins pieces. A run of pieces with one preference and no group is matched as a unit, so the shape
// of the tree decides what the groups get.
func branch(pieces []piece) *node {
	run := &node{kind: kindSequence}
	for i, p := range pieces {
		if p.max == 0 {
			continue
		}
		both := run.flags | p.prefers | p.atom.flags
		if both.inherited() != 0 {
			if i == len(pieces)-1 && p.min == 1 && p.max == 1 && p.atom.flags&(preference|mixed) == 0 && p.atom.kind != kindBackref {
				p.prefers = 0 // PostgreSQL forgets the {1,1} of a last group that prefers nothing itself.
			}
			rest := pair(p.node(), branch(pieces[i+1:]))
			if len(run.children) == 0 {
				return rest
			}
			return pair(run, rest)
		}
		run.flags, run.children = both, append(run.children, p.node())
	}
	return run
}

func (p piece) node() *node {
	atom, f := p.atom, p.prefers.then(p.atom.flags)
	own := atom.flags & (preference | mixed)
	repeat := &node{kind: kindRepeat, flags: f, children: []*node{atom}, min: p.min, max: p.max}
	switch {
	case atom.kind == kindBackref:
		return &node{kind: kindBackref, flags: f, target: atom.target, min: p.min, max: p.max}
	case p.min == 1 && p.max == 1 && (p.prefers == 0 || own == p.prefers):
		return atom
	case p.min > 0 && f&(hasGroup|hasBackref) == hasGroup:
		// Only the last round is captured, so the others need not be divided.
		repeat.flags, repeat.min = f&preference, p.min-1
		if p.max != unbounded {
			repeat.max--
		}
		return pair(repeat, atom)
	}
	return repeat
}

func alternation(branches []*node) *node {
	if len(branches) == 1 {
		return branches[0]
	}
	n := &node{kind: kindAlternation, flags: prefersLonger, children: branches}
	for _, b := range branches {
		n.flags |= (n.flags | b.flags).inherited()
	}
	return n
}
