// Package compare implements the six comparison operators for every type.
package compare

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// operator is a comparison, with its answers for less, equal and greater.
type operator struct {
	symbol  string
	role    function.Role
	answers [3]bool
}

var operators = []operator{
	{"=", function.Equal, [3]bool{false, true, false}},
	{"<>", function.NotEqual, [3]bool{true, false, true}},
	{"<", function.Less, [3]bool{true, false, false}},
	{"<=", function.LessEqual, [3]bool{true, true, false}},
	{">", function.Greater, [3]bool{false, false, true}},
	{">=", function.GreaterEqual, [3]bool{false, true, true}},
}

func (op operator) isEquality() bool { return op.answers[0] == op.answers[2] }

func (op operator) answer(order int) bool { return op.answers[min(max(order, -1), 1)+1] }

// Register implements the comparisons.
func Register(t define.Table) {
	for _, op := range operators {
		for _, f := range t.Operators(op.symbol) {
			eval := op.eval(f.Args[0], f.Args[1])
			if eval == nil {
				continue
			}
			entry := define.Implement(f, eval).Role(op.role)
			if op.isEquality() {
				entry.IgnoresCollation()
			}
		}
	}
	t.Func("booleq(bool,bool)", function.Pure2(func(a, b bool) bool { return a == b }))
	t.Func("boolne(bool,bool)", function.Pure2(func(a, b bool) bool { return a != b }))
}

// eval returns nil unless both types are supported.
func (op operator) eval(left, right types.OID) function.Eval {
	switch {
	case left == types.AnyArray || left == types.Record:
		return op.evalNested
	case !types.Of(left).HasValues() || !types.Of(right).HasValues():
		return nil
	}
	codec := types.Of(left).Codec()
	if left == right || left != types.Date && left != types.Timestamp && left != types.Timestamptz {
		// The other mixed pairs share a Go type: integers, floats, or name and text.
		return func(_ *function.Call, args []types.Datum) (types.Datum, error) {
			return op.answer(codec.Compare(args[0], args[1])), nil
		}
	}
	codec = types.Of(types.Timestamp).Codec()
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		a, b := onTimeline(args[0]), onTimeline(args[1])
		if left == types.Timestamptz {
			b = c.Env.Format().Zone.Instant(b)
		} else if right == types.Timestamptz {
			a = c.Env.Format().Zone.Instant(a)
		}
		return op.answer(codec.Compare(a, b)), nil
	}
}

// onTimeline places a date among the timestamps. Unlike a cast it cannot fail:
// a date beyond their range lands after all of them, and before infinity.
func onTimeline(d types.Datum) datetime.Timestamp {
	const lastDay = datetime.Date(datetime.TimestampInfinity/datetime.MicrosPerDay) - 4 // leaves room for an offset
	switch date, isDate := d.(datetime.Date); {
	case !isDate:
		return d.(datetime.Timestamp)
	case date == datetime.DateInfinity:
		return datetime.TimestampInfinity
	case date == datetime.DateNegInfinity:
		return datetime.TimestampNegInfinity
	default:
		return datetime.Timestamp(min(date, lastDay)) * datetime.MicrosPerDay
	}
}
