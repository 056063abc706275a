package plan

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// SameExpr reports whether two expressions are written alike, but for the ids of what they define themselves.
func SameExpr(a, b Expr) bool { return new(matcher).expr(a, b) }

// matcher compares two trees. It maps each id that the first defines to its twin in the second.
type matcher struct {
	columns map[ColumnID]ColumnID
	ctes    map[CTEID]CTEID
}

func (m *matcher) pair(a, b ColumnID) {
	if m.columns == nil {
		m.columns = map[ColumnID]ColumnID{}
	}
	m.columns[a] = b
}

func (m *matcher) pairCTEs(a, b CTEID) {
	if m.ctes == nil {
		m.ctes = map[CTEID]CTEID{}
	}
	m.ctes[a] = b
}

func (m *matcher) column(a, b ColumnID) bool { return twins(m.columns, a, b) }

// twins takes an id that was defined outside both trees for its own twin.
func twins[ID comparable](pairs map[ID]ID, a, b ID) bool {
	if twin, paired := pairs[a]; paired {
		return twin == b
	}
	return a == b
}

func (m *matcher) unpaired() bool { return m.columns == nil && m.ctes == nil }

func (m *matcher) expr(a, b Expr) bool {
	return a == b && m.unpaired() || m.head(a, b) && slices.EqualFunc(a.Operands(), b.Operands(), m.expr)
}

func (m *matcher) plan(a, b Node) bool {
	if a == b && m.unpaired() {
		return true
	}
	return m.node(a, b) && slices.EqualFunc(a.Children(), b.Children(), m.plan) &&
		m.define(a.Columns(), b.Columns()) && slices.EqualFunc(Exprs(a), Exprs(b), m.expr) && m.groupingSets(a, b)
}

func (m *matcher) define(a, b []Column) bool {
	return slices.EqualFunc(a, b, func(a, b Column) bool {
		m.pair(a.ID, b.ID)
		return a.Name == b.Name && a.Type.Equal(b.Type)
	})
}

// node compares all but the children, columns and expressions.
func (m *matcher) node(a, b Node) bool {
	switch a := a.(type) {
	case *Filter, *Project, *Window, *Limit:
		return reflect.TypeOf(a) == reflect.TypeOf(b)
	case *Scan:
		return matches(b, func(b *Scan) bool {
			return sameTable(a.Table, b.Table) && a.Only == b.Only && slices.Equal(a.Ordinals, b.Ordinals)
		})
	case *Values:
		return matches(b, func(b *Values) bool { return len(a.Rows) == len(b.Rows) })
	case *Join:
		return matches(b, func(b *Join) bool { return a.Kind == b.Kind })
	case *Aggregate:
		return matches(b, func(b *Aggregate) bool { return len(a.Keys) == len(b.Keys) })
	case *Expand:
		return matches(b, func(b *Expand) bool {
			return slices.EqualFunc(a.Calls, b.Calls, func(a, b SetCall) bool { return len(a.Cols) == len(b.Cols) })
		})
	case *Sort:
		return matches(b, func(b *Sort) bool { return sameDirections(a.Keys, b.Keys) })
	case *SetOp:
		return matches(b, func(b *SetOp) bool { return a.Kind == b.Kind && a.All == b.All })
	case *With:
		return matches(b, func(b *With) bool { m.pairCTEs(a.ID, b.ID); return true })
	case *Recursive:
		return matches(b, func(b *Recursive) bool { m.pairCTEs(a.ID, b.ID); return a.All == b.All })
	case *CTERef:
		return matches(b, func(b *CTERef) bool { return twins(m.ctes, a.ID, b.ID) })
	}
	return a == b
}

// groupingSets compares those of two nodes of one kind, once their keys are paired.
func (m *matcher) groupingSets(a, b Node) bool {
	grouped, ok := a.(*Aggregate)
	return !ok || slices.EqualFunc(grouped.Sets, b.(*Aggregate).Sets, func(a, b []ColumnID) bool { return slices.EqualFunc(a, b, m.column) })
}

// sameTable does not go by name, which two versions of a table share.
func sameTable(a, b Table) bool { return reflect.ValueOf(a).Comparable() && a == b }

// head compares all but the operands.
func (m *matcher) head(a, b Expr) bool {
	switch a := a.(type) {
	case *ColumnRef:
		return matches(b, func(b *ColumnRef) bool { return m.column(a.ID, b.ID) })
	case *Const:
		return matches(b, func(b *Const) bool { return a.T.Equal(b.T) && sameValue(a.T, a.Value, b.Value) })
	case *Param:
		return matches(b, func(b *Param) bool { return a.Number == b.Number })
	case *Call:
		return matches(b, func(b *Call) bool { return sameFunction(a.Func, b.Func) && a.T.Equal(b.T) && a.Spread == b.Spread })
	case *Logic:
		return matches(b, func(b *Logic) bool { return a.Or == b.Or })
	case *Not:
		return matches(b, func(*Not) bool { return true })
	case *IsNull:
		return matches(b, func(*IsNull) bool { return true })
	case *Case:
		return matches(b, func(*Case) bool { return true })
	case *Coalesce:
		return matches(b, func(*Coalesce) bool { return true })
	case *Quantified:
		return matches(b, func(b *Quantified) bool { return a.Op == b.Op && a.All == b.All })
	case *Let:
		return matches(b, func(b *Let) bool { m.pair(a.ID, b.ID); return true })
	case *Subquery:
		return matches(b, func(b *Subquery) bool { return a.Kind == b.Kind && m.plan(a.Plan, b.Plan) })
	case *Grouping:
		return matches(b, func(b *Grouping) bool { return slices.EqualFunc(a.Keys, b.Keys, m.column) })
	case *AggregateCall:
		return matches(b, func(b *AggregateCall) bool {
			return a.Func == b.Func && a.Distinct == b.Distinct && len(a.Args) == len(b.Args) &&
				(a.Filter == nil) == (b.Filter == nil) && sameDirections(a.Order, b.Order) && sameWindow(a.Over, b.Over)
		})
	}
	return false
}

func matches[T any](other any, test func(T) bool) bool {
	typed, ok := other.(T)
	return ok && test(typed)
}

// sameValue tells 1.0 from 1.00, which are equal but print differently.
func sameValue(t types.Type, a, b types.Datum) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	codec := t.Codec()
	return bytes.Equal(codec.AppendBinary(nil, a), codec.AppendBinary(nil, b))
}

// sameFunction also knows the functions that the analyzer makes anew for each use of SQL syntax.
func sameFunction(a, b *function.Function) bool {
	return a == b || a.Kind == b.Kind && a.Name == b.Name && slices.Equal(a.Args, b.Args)
}

func sameDirections(a, b []SortKey) bool {
	return slices.EqualFunc(a, b, func(a, b SortKey) bool { return a.Direction == b.Direction })
}

func sameWindow(a, b *WindowSpec) bool {
	if a == nil || b == nil {
		return a == b
	}
	sameBound := func(a, b FrameBound) bool { return a.Side == b.Side && (a.Offset == nil) == (b.Offset == nil) }
	return len(a.Partition) == len(b.Partition) && sameDirections(a.Order, b.Order) && a.Mode == b.Mode &&
		sameBound(a.Start, b.Start) && sameBound(a.End, b.End) && a.Exclude == b.Exclude
}
