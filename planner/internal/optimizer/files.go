package optimizer

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// pruneFiles gives each scan of a table of files its list, less the files whose bounds rule out the filter above it.
func (o *Optimizer) pruneFiles(root plan.Node) (_ plan.Node, err error) {
	root = plan.Transform(root, func(n plan.Node) plan.Node {
		switch n := n.(type) {
		case *plan.Scan:
			if table, ok := n.Table.(catalog.FileTable); ok && n.Files == nil && err == nil {
				var files []*plan.DataFile
				files, err = table.Files(o.Scope.Context)
				return n.WithFiles(files)
			}
		case *plan.Filter:
			if scan, ok := n.Input.(*plan.Scan); ok && scan.Files != nil {
				return &plan.Filter{Cond: n.Cond, Input: FilesFor(scan, n.Cond)}
			}
		}
		return n
	})
	return root, err
}

// FilesFor returns a scan without the files, and parts of files, whose bounds rule out a condition.
func FilesFor(scan *plan.Scan, cond plan.Expr) *plan.Scan {
	return scan.Wanting(func(known []plan.Bounds) bool { return fileTest{scan, known}.mayPass(cond) })
}

// fileTest asks what a file's bounds prove about conditions on its rows.
type fileTest struct {
	scan  *plan.Scan
	known []plan.Bounds
}

// mayPass is false only if cond is true of no row.
func (t fileTest) mayPass(cond plan.Expr) bool {
	switch e := cond.(type) {
	case *plan.Logic:
		if e.Or {
			return slices.ContainsFunc(e.Args, t.mayPass)
		}
		return !slices.ContainsFunc(e.Args, func(e plan.Expr) bool { return !t.mayPass(e) })
	case *plan.Const:
		return e.Value == true
	case *plan.IsNull:
		return !t.bounds(e.Arg).NoNulls
	case *plan.Not:
		test, ok := e.Arg.(*plan.IsNull)
		return !ok || !t.bounds(test.Arg).OnlyNulls
	case *plan.Call:
		return len(e.Args) != 2 || t.mayCompare(e.Func.Role, e.Args[0], e.Args[1]) && t.mayCompare(Mirrored(e.Func.Role), e.Args[1], e.Args[0])
	case *plan.Quantified:
		if list, ok := e.Array.(*plan.Const); ok && list.Value != nil && !e.All {
			return slices.ContainsFunc(list.Value.(*types.Array).Elems, func(value types.Datum) bool {
				return t.mayCompare(e.Op.Role, e.Left, &plan.Const{Value: value, T: list.T.Elem()})
			})
		}
	}
	return true
}

// Mirrored returns the comparison that holds with its operands swapped.
func Mirrored(role function.Role) function.Role {
	switch role {
	case function.Less:
		return function.Greater
	case function.LessEqual:
		return function.GreaterEqual
	case function.Greater:
		return function.Less
	case function.GreaterEqual:
		return function.LessEqual
	}
	return role
}

func (t fileTest) mayCompare(role function.Role, column, other plan.Expr) bool {
	constant, ok := other.(*plan.Const)
	if !ok || constant.Value == nil || orderOf(column.Type()) != orderOf(constant.T) || !constant.T.Ordered() {
		return true
	}
	b, codec := t.bounds(column), types.Of(orderOf(constant.T)).Codec()
	// The signs of the least and the greatest value against the constant.
	low, high := -1, 1
	if b.Min != nil {
		low = codec.Compare(b.Min, constant.Value)
	}
	if b.Max != nil {
		high = codec.Compare(b.Max, constant.Value)
	}
	var possible bool
	switch role {
	case function.Equal:
		possible = low <= 0 && high >= 0 && (b.Sieve == nil || b.Sieve.Admits(constant.Value))
	case function.NotEqual:
		possible = low != 0 || high != 0
	case function.Less:
		possible = low < 0
	case function.LessEqual:
		possible = low <= 0
	case function.Greater:
		possible = high > 0
	case function.GreaterEqual:
		possible = high >= 0
	default:
		return true
	}
	return possible && !b.OnlyNulls
}

// orderOf returns one type for all those whose values are the same datums in the same order.
func orderOf(t types.Type) types.OID {
	switch t.OID {
	case types.Int2, types.Int4:
		return types.Int8
	case types.Varchar:
		return types.Text
	}
	return t.OID
}

// bounds returns what is known of a column, also through a cast that changes no value.
func (t fileTest) bounds(e plan.Expr) plan.Bounds {
	if call, ok := e.(*plan.Call); ok && call.Func.Kind == function.Cast && call.Func.Context == function.Implicit &&
		len(call.Args) == 1 && call.T.OID != call.Args[0].Type().OID && orderOf(call.T) == orderOf(call.Args[0].Type()) {
		e = call.Args[0]
	}
	if ref, ok := e.(*plan.ColumnRef); ok {
		i := slices.IndexFunc(t.scan.Cols, func(c plan.Column) bool { return c.ID == ref.ID })
		if i >= 0 && t.scan.Ordinals[i] != plan.PositionOrdinal && t.scan.Ordinals[i] < len(t.known) {
			return t.known[t.scan.Ordinals[i]]
		}
	}
	return plan.Bounds{}
}
