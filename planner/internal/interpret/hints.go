package interpret

import (
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// plainKind is the same for types whose values are equal just if their Go values are, and 0 for any other type.
func plainKind(t types.Type) types.OID {
	switch {
	case optimizer.IsInteger(t) || t.OID == types.ObjectID || slices.Contains(types.Aliases(), t.OID):
		return types.Int8
	case t.OID == types.Text || t.OID == types.Varchar || t.OID == types.Name:
		return types.Text
	case t.OID == types.Bool || t.OID == types.Char:
		return t.OID
	}
	return 0
}

// columnOf returns the column that an expression is, under casts that keep its Go value.
func columnOf(e plan.Expr) (plan.ColumnID, bool) {
	switch e := e.(type) {
	case *plan.ColumnRef:
		return e.ID, true
	case *plan.Call:
		if e.Func.Kind != function.Cast || plainKind(e.T) == 0 || plainKind(e.T) != plainKind(e.Args[0].Type()) {
			break
		}
		from := e.Args[0].Type()
		betweenOIDs := plainKind(from) == types.Int8 && !optimizer.IsInteger(from) && !optimizer.IsInteger(e.T)
		if betweenOIDs || e.Func.Role == function.Widen || plainKind(from) == types.Text && e.T.OID != types.Name && e.T.Mod == types.NoMod {
			return columnOf(e.Args[0])
		}
	}
	return 0, false
}

// hashable returns the sides of an equality of plain values.
func hashable(cond plan.Expr) (left, right plan.Expr, ok bool) {
	left, right, ok = plan.Equality(cond)
	return left, right, ok && plainKind(left.Type()) != 0 && plainKind(left.Type()) == plainKind(right.Type()) && !plan.IsVolatile(cond)
}

// equalityOf returns the sides of such an equality if key reads only some columns, and probe none of them.
func equalityOf(cond plan.Expr, columns plan.ColumnSet) (probe, key plan.Expr, ok bool) {
	if probe, key, ok = hashable(cond); !ok {
		return nil, nil, false
	}
	if plan.Reads(probe).Overlaps(columns) {
		probe, key = key, probe
	}
	reads := plan.Reads(key)
	return probe, key, len(reads) > 0 && reads.Within(columns) && !plan.Reads(probe).Overlaps(columns)
}

// listing returns the one of some columns that a condition limits to a list of values, and those values,
// arrays of them, or the subquery of an IN.
func listing(cond plan.Expr, columns plan.ColumnSet) (id plan.ColumnID, values []plan.Expr) {
	if probe, key, ok := equalityOf(cond, columns); ok {
		id, _ = columnOf(key)
		return id, []plan.Expr{probe}
	}
	switch e := cond.(type) {
	case *plan.Quantified:
		plain := plainKind(e.Left.Type()) != 0 && plainKind(e.Left.Type()) == plainKind(e.Array.Type().Elem())
		if id, _ = columnOf(e.Left); plain && !e.All && e.Op.Role == function.Equal && columns[id] && !plan.Reads(e.Array).Overlaps(columns) && !plan.IsVolatile(e) {
			return id, []plan.Expr{e.Array}
		}
	case *plan.Call:
		if text, ok := onlyMatch(e); ok {
			if id, _ = columnOf(e.Args[0]); columns[id] {
				return id, []plan.Expr{&plan.Const{Value: text, T: types.Of(types.Text)}}
			}
		}
	case *plan.Subquery:
		if _, simple := e.Comparison(); simple && !plan.Outer(e.Plan).Overlaps(columns) && !plan.IsVolatile(e) {
			outer, inner, ok := hashable(e.Test)
			if id, _ = columnOf(outer); ok && columns[id] {
				return id, []plan.Expr{&among{inner, e.Plan}}
			}
		}
	case *plan.Logic:
		for i, arm := range e.Args {
			own, more := listing(arm, columns)
			if !e.Or || own == 0 || i > 0 && own != id {
				return 0, nil
			}
			id, values = own, append(values, more...)
		}
		return id, values
	}
	return 0, nil
}

// among is the array of an expression's values for the rows of a plan. Only the machine computes it.
type among struct {
	plan.Expr
	rows plan.Node
}

func (m *machine) among(e *among) eval.Func {
	run, value := m.node(e.rows), m.expr(e.Expr)
	return func([]types.Datum) (types.Datum, error) {
		var values []types.Datum
		run(nil, func() bool {
			checkSize(len(values), 1)
			values = append(values, value())
			return true
		})
		return types.NewArray(values), nil
	}
}

// onlyMatch returns the text that a LIKE or a regular expression matches, if that is only one.
func onlyMatch(call *plan.Call) (string, bool) {
	if call.Func.Role != function.Match || plainKind(call.Args[0].Type()) != types.Text {
		return "", false
	}
	constant, _ := call.Args[1].(*plan.Const)
	if constant == nil || constant.Value == nil {
		return "", false
	}
	switch pattern := constant.Value.(string); call.Func.Spellings[function.Postgres] {
	case "($1 ~~ $2)":
		unescaped := strings.NewReplacer(`\_`, "", `\%`, "").Replace(pattern)
		return strings.ReplaceAll(pattern, `\`, ""), !strings.ContainsAny(unescaped, `_%\`)
	case "($1 ~ $2)":
		// Go reads this much as PostgreSQL does: ^(text)$, where a backslash comes only before punctuation.
		tree, err := syntax.Parse(pattern, syntax.OneLine)
		if err != nil || tree.Op != syntax.OpConcat || len(tree.Sub) != 3 || tree.Sub[0].Op != syntax.OpBeginText || tree.Sub[2].Op != syntax.OpEndText {
			break
		}
		text := tree.Sub[1]
		if text.Op == syntax.OpCapture {
			text = text.Sub[0]
		}
		literal := string(text.Rune)
		same := strings.ReplaceAll(pattern, `\`, "")
		return literal, text.Op == syntax.OpLiteral && text.Flags&syntax.FoldCase == 0 && (same == "^("+literal+")$" || same == "^"+literal+"$")
	}
	return "", false
}

// hinters returns functions that add what a condition says of one of some columns.
func (m *machine) hinters(cond plan.Expr, columns plan.ColumnSet) []func(hints) {
	if id, exprs := listing(cond, columns); id != 0 {
		values := m.exprs(exprs)
		return []func(hints){func(h hints) {
			var all []types.Datum
			for _, value := range values() {
				if array, ok := value.(*types.Array); ok {
					all = append(all, array.Elems...)
				} else {
					all = append(all, value)
				}
			}
			h.restrict(id, all)
		}}
	}
	read := slices.Collect(maps.Keys(plan.Reads(cond)))
	if len(read) != 1 || !columns[read[0]] || plan.IsVolatile(cond) || plan.HasSubquery(cond) {
		return nil
	}
	scope := m.Scope
	scope.Special = nil
	test := scope.Compile(cond, read)
	return []func(hints){func(h hints) {
		want := h[read[0]]
		earlier := want.Test
		want.Test = func(value types.Datum) bool {
			passed, err := test([]types.Datum{value}) // the error is for the query to raise, if the row gets that far
			return (passed == true || err != nil) && (earlier == nil || earlier(value))
		}
		h[read[0]] = want
	}}
}

// restrict wants only some values of a column.
func (h hints) restrict(id plan.ColumnID, values []types.Datum) {
	want, allowed := h[id], map[types.Datum]bool{}
	for _, value := range values {
		allowed[value] = value != nil
	}
	if want.Values != nil {
		values = want.Values
	}
	want.Values = []types.Datum{}
	for _, value := range values {
		if allowed[value] {
			want.Values, allowed[value] = append(want.Values, value), false
		}
	}
	h[id] = want
}

// listed returns the columns of which only some values are wanted.
func (h hints) listed() plan.ColumnSet {
	set := plan.ColumnSet{}
	for id, want := range h {
		if want.Values != nil {
			set[id] = true
		}
	}
	return set
}
