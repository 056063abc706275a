package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/internal/spell"
	"github.com/pgweir/pgweir/sql/plan"
)

func (w *writer) aggregateCall(e *plan.AggregateCall) value {
	name, argument, _ := strings.Cut(w.spelling(e.Func), " ")
	args := w.exprs(e.Args)
	if w.distributed && e.Over != nil {
		w.needPlainWindow(e)
	}
	if e.Func.Role != function.Sum { // a sum need only be fetched
		w.needType(e.T)
	}
	digits := w.measure(e.Func, e.Args, args, e.T)
	collation := w.arguments(e.Func, e.Args, args)
	if e.Distinct { // DISTINCT sorts its input, and ORDER BY must repeat the arguments to the letter
		for i, arg := range e.Args {
			w.needWhole(w.groups, "group", arg)
			if args[i] = w.ordered(arg.Type(), args[i]); args[i].collation != "" {
				collation = args[i].collation
			}
		}
	}
	if argument != "" {
		args[0].sql = apply(argument, args[0].sql)
	}
	filter := e.Filter
	if filter != nil && !w.has(aggregateTail) && e.Func.Role >= function.Count && e.Func.Role <= function.Max { // these skip NULLs
		args, filter = []value{{sql: "CASE WHEN " + w.expr(filter).sql + " THEN " + cmp.Or(joinValues(args), "1") + " END"}}, nil
	}
	if w.distributed && e.Over == nil && len(args) == 1 {
		args[0] = opaque(args[0])
	}
	list := joinValues(args)
	if e.Distinct {
		list = "DISTINCT " + list
	} else if list == "" && e.Func.Kind == function.Aggregate {
		list = "*"
	}
	if len(e.Order) > 0 || filter != nil {
		w.need(aggregateTail)
	}
	if name == spell.Quotient {
		return w.average(e, list, digits)
	}
	sql := name + "(" + list + ")"
	if e.Func.Kind == function.OrderedSet || e.Func.Kind == function.Hypothetical {
		order := make([]string, len(e.Order))
		for i, key := range e.Order {
			order[i] = w.sortKey(key)
		}
		sql, collation = sql+" WITHIN GROUP (ORDER BY "+strings.Join(order, ", ")+")", collationC
	} else if order := w.aggregateOrder(e, args); order != "" {
		sql = name + "(" + list + " ORDER BY " + order + ")"
	}
	if filter != nil {
		sql += " FILTER (WHERE " + w.expr(filter).sql + ")"
	}
	return value{sql: sql + w.over(e), collation: typeCollation(e.T, collation), digits: digits}
}

// average divides the sum of a written list of arguments by its count.
func (w *writer) average(e *plan.AggregateCall, list string, each digits) value {
	over := w.over(e)
	return w.quotient(value{sql: "sum(" + list + ")" + over, digits: each},
		value{sql: "count(" + list + ")" + over, digits: digits{known: true, whole: bigintDigits}})
}

func (w *writer) over(e *plan.AggregateCall) string {
	if e.Over == nil {
		return ""
	}
	return " OVER (" + w.window(e.Over) + ")"
}

// aggregateOrder writes the ORDER BY of an aggregate. Under DISTINCT it copies the written arguments,
// since a subquery or a parameter would get other names if it were written again.
func (w *writer) aggregateOrder(e *plan.AggregateCall, args []value) string {
	if !e.Distinct {
		return w.sortKeys(e.Order)
	}
	var written []string
	for _, key := range e.Order {
		if _, constant := key.Expr.(*plan.Const); constant {
			continue
		}
		i := slices.IndexFunc(e.Args, func(arg plan.Expr) bool { return plan.SameExpr(arg, key.Expr) })
		if i < 0 {
			w.refuse("an aggregate with DISTINCT is ordered by a value that is not among its arguments")
		}
		written = append(written, args[i].sql+direction(key))
	}
	return strings.Join(written, ", ")
}

func (w *writer) window(spec *plan.WindowSpec) string {
	var parts []string
	if len(spec.Partition) > 0 {
		parts = append(parts, "PARTITION BY "+joinValues(w.exprs(spec.Partition)))
	}
	for i, key := range spec.Order {
		if i == 0 {
			parts = append(parts, "ORDER BY")
		} else {
			parts[len(parts)-1] += ","
		}
		parts = append(parts, w.sortKey(key))
	}
	frame := string(spec.Mode) + " BETWEEN " + w.frameBound(spec.Start) + " AND " + w.frameBound(spec.End)
	if !w.distributed || frame != "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW" { // Trino's lag and lead take none
		parts = append(parts, frame)
	}
	if spec.Exclude != "" {
		parts = append(parts, "EXCLUDE", string(spec.Exclude))
	}
	return strings.Join(parts, " ")
}

func (w *writer) frameBound(b plan.FrameBound) string {
	switch {
	case b.Side == plan.CurrentRow:
		return string(b.Side)
	case b.Offset == nil:
		return "UNBOUNDED " + string(b.Side)
	}
	return w.expr(b.Offset).sql + " " + string(b.Side)
}

func (w *writer) aggregate(n *plan.Aggregate) *block {
	w.need(aggregates)
	b := w.open(w.node(n.Input))
	own := plan.SetOf(b.columns)
	if n.Sets != nil || slices.ContainsFunc(n.Keys, func(key plan.Output) bool {
		ref, ok := key.Expr.(*plan.ColumnRef)
		return !ok || !own[ref.ID]
	}) {
		// GROUP BY then holds only names, and two keys of one value stay apart in grouping sets.
		b = w.wrap(w.project(b, append(plan.PassThrough(b.columns), n.Keys...)))
	} else {
		w.define(n.Keys)
	}
	var all []plan.ColumnID
	for _, key := range n.Keys {
		w.needType(key.Type)
		w.needWhole(w.groups, "group", key.Expr)
		all = append(all, key.ID)
	}
	if b.groupBy = w.columnList(all); n.Sets != nil {
		w.need(groupingSets)
		var sets []string
		for _, set := range n.Sets {
			sets = append(sets, "("+w.columnList(set)+")")
		}
		b.groupBy = "GROUPING SETS (" + strings.Join(sets, ", ") + ")"
	}
	if w.define(n.Outputs); b.groupBy == "" && len(n.Outputs) == 0 {
		return w.valuesList(plan.OneRow())
	}
	b.columns, b.computed, b.sealed = n.Columns(), true, b.groupBy == ""
	return b
}

func (w *writer) columnList(ids []plan.ColumnID) string {
	values := make([]value, len(ids))
	for i, id := range ids {
		values[i] = w.values[id]
	}
	return joinValues(values)
}
