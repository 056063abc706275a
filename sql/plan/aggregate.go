package plan

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// SortKey is one key of an order.
type SortKey struct {
	Expr Expr
	function.Direction
}

// AggregateCall applies an aggregate to a group, or with Over any aggregate or window function to a window.
// It stands only in the outputs of an Aggregate or a Window node.
type AggregateCall struct {
	Func *function.Function
	// Args of an ordered-set aggregate are its direct ones; Order has the rest.
	Args     []Expr
	T        types.Type
	Distinct bool
	Filter   Expr
	Order    []SortKey
	Over     *WindowSpec
}

// WindowSpec is an OVER clause.
type WindowSpec struct {
	Partition  []Expr
	Order      []SortKey
	Mode       FrameMode
	Start, End FrameBound
	Exclude    FrameExclusion
}

// FrameMode is the unit in which a frame is measured, as SQL spells it.
type FrameMode string

// The frame modes.
const (
	FrameRange  FrameMode = "RANGE"
	FrameRows   FrameMode = "ROWS"
	FrameGroups FrameMode = "GROUPS"
)

// FrameBound is one end of a frame. Without an Offset, PRECEDING and FOLLOWING are unbounded.
type FrameBound struct {
	Side   FrameSide
	Offset Expr
	// Step is the + or - that takes a date or timestamp to this bound of its RANGE frame.
	Step *function.Function
}

// FrameSide is where a bound lies, as SQL spells it.
type FrameSide string

// The sides of a frame bound.
const (
	Preceding  FrameSide = "PRECEDING"
	CurrentRow FrameSide = "CURRENT ROW"
	Following  FrameSide = "FOLLOWING"
)

// FrameExclusion is what a frame leaves out, as SQL spells it after EXCLUDE. Empty leaves out nothing.
type FrameExclusion string

// The frame exclusions.
const (
	ExcludeCurrentRow FrameExclusion = "CURRENT ROW"
	ExcludeGroup      FrameExclusion = "GROUP"
	ExcludeTies       FrameExclusion = "TIES"
)

// Grouping is GROUPING(…) over the keys of its Aggregate node with these ids.
type Grouping struct{ Keys []ColumnID }

func (e *Grouping) Type() types.Type         { return types.Of(types.Int4) }
func (e *Grouping) Operands() []Expr         { return nil }
func (e *Grouping) WithOperands([]Expr) Expr { return e }

func (e *AggregateCall) Type() types.Type { return e.T }

func (e *AggregateCall) Operands() []Expr {
	var operands []Expr
	for _, slot := range e.slots() {
		operands = append(operands, *slot)
	}
	return operands
}

func (e *AggregateCall) WithOperands(operands []Expr) Expr {
	c := *e
	c.Args, c.Order = slices.Clone(e.Args), slices.Clone(e.Order)
	if e.Over != nil {
		over := *e.Over
		over.Partition, over.Order = slices.Clone(over.Partition), slices.Clone(over.Order)
		c.Over = &over
	}
	for i, slot := range c.slots() {
		*slot = operands[i]
	}
	return &c
}

// slots returns the places that hold an operand.
func (e *AggregateCall) slots() []*Expr {
	slots := []*Expr{&e.Filter}
	add := func(exprs []Expr, keys []SortKey) {
		for i := range exprs {
			slots = append(slots, &exprs[i])
		}
		for i := range keys {
			slots = append(slots, &keys[i].Expr)
		}
	}
	add(e.Args, e.Order)
	if e.Over != nil {
		add(e.Over.Partition, e.Over.Order)
		slots = append(slots, &e.Over.Start.Offset, &e.Over.End.Offset)
	}
	return slices.DeleteFunc(slots, func(slot *Expr) bool { return *slot == nil })
}
