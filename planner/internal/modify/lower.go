package modify

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// lowered is a statement as a query, with what each of that one's columns is for.
type lowered struct {
	root    plan.Node
	node    *plan.Modify
	columns []plan.TableColumn
	names   *plan.Namer

	query plan.Node
	steps []step
	// These are places in the query's row, or -1. chosen numbers the step, and the old row takes oldWidth places.
	chosen, position, old, oldWidth int
	// carried are the columns of FROM that RETURNING reads. They end the query's row.
	carried []plan.Column
}

// step is an action, with its values as places in a row.
type step struct {
	verb plan.Verb
	set  []assignment
}

type assignment struct {
	ordinal int
	// value is -1 for the default. isDefault, unless -1, is a Boolean that asks for the default row by row.
	value, isDefault int
	constrained      bool
}

func lower(root plan.Node, functions *function.Registry, wantsDeleted bool) *lowered {
	node := plan.ModifyOf(root)
	l := &lowered{root: root, node: node, columns: node.Target.Table.Schema().Columns, names: plan.NamerAfter(root), chosen: -1, position: -1}
	if node.Verb == plan.Insert || node.Verb == plan.Copy {
		l.lowerInsert()
	} else {
		l.lowerMatching(functions, wantsDeleted)
	}
	l.query = l.within(l.query)
	return l
}

// within gives a query the statement's WITH queries.
func (l *lowered) within(query plan.Node) plan.Node {
	var wrap func(n plan.Node) plan.Node
	wrap = func(n plan.Node) plan.Node {
		if with, ok := n.(*plan.With); ok {
			return &plan.With{ID: with.ID, Def: with.Def, Body: wrap(with.Body)}
		}
		return query
	}
	return wrap(l.root)
}

// stepOf lowers an action. place puts a value in the row, and says where.
func (l *lowered) stepOf(action plan.Action, place func(plan.Expr) int) step {
	s := step{verb: action.Verb}
	for ordinal, c := range l.columns {
		i := slices.IndexFunc(action.Set, func(a plan.Assignment) bool { return a.Ordinal == ordinal })
		a := assignment{ordinal: ordinal, value: -1, isDefault: -1, constrained: c.Type.Mod != c.Type.Unconstrained().Mod}
		switch {
		case i < 0 && (action.Verb != plan.Insert || c.Default == ""):
			continue
		case i >= 0 && !isDefault(action.Set[i].Value) && (!c.Identity || action.Overriding != "USER"):
			a.value = place(action.Set[i].Value)
			if read, ok := action.Set[i].Value.(*plan.ColumnRef); ok && read.T.OID == c.Type.OID && read.T.Mod == c.Type.Mod {
				a.constrained = false
			}
		}
		s.set = append(s.set, a)
	}
	return s
}

func isDefault(e plan.Expr) bool {
	_, is := e.(*plan.Default)
	return is
}

// lowerInsert reads the input as it is where it can, so that plain VALUES and COPY need no engine.
func (l *lowered) lowerInsert() {
	input, action := l.node.Input, l.node.Actions[0]
	outputs := plan.PassThrough(input.Columns())
	s := l.stepOf(action, func(e plan.Expr) int {
		if i := slices.IndexFunc(outputs, func(o plan.Output) bool { return plan.SameExpr(o.Expr, e) }); i >= 0 && !plan.IsVolatile(e) {
			return i
		}
		outputs = append(outputs, l.names.Output("value", e))
		return len(outputs) - 1
	})
	if values, ok := input.(*plan.Values); ok {
		values = l.flagDefaults(values, s.set, len(outputs))
		input, outputs = values, append(outputs, plan.PassThrough(values.Cols[len(input.Columns()):])...)
	}
	if l.query, l.steps = input, []step{s}; len(outputs) > len(input.Columns()) {
		l.query = &plan.Project{Input: input, Outputs: outputs}
	}
}

// flagDefaults turns each DEFAULT into NULL, and adds columns that mark those. The first will be at place next.
func (l *lowered) flagDefaults(values *plan.Values, set []assignment, next int) *plan.Values {
	flagged := &plan.Values{Cols: slices.Clone(values.Cols)}
	for _, row := range values.Rows {
		flagged.Rows = append(flagged.Rows, slices.Clone(row))
	}
	for column, c := range values.Cols {
		if !slices.ContainsFunc(values.Rows, func(row []plan.Expr) bool { return isDefault(row[column]) }) {
			continue
		}
		for r, row := range values.Rows {
			if flagged.Rows[r] = append(flagged.Rows[r], plan.Bool(isDefault(row[column]))); isDefault(row[column]) {
				flagged.Rows[r][column] = plan.Null(c.Type)
			}
		}
		if i := slices.IndexFunc(set, func(a assignment) bool { return a.value == column }); i >= 0 {
			set[i].isDefault = next
		}
		flagged.Cols, next = append(flagged.Cols, l.names.Column("default", types.Of(types.Bool))), next+1
	}
	return flagged
}

// lowerMatching joins the target to the input, for UPDATE, DELETE and MERGE.
func (l *lowered) lowerMatching(functions *function.Registry, wantsDeleted bool) {
	n, target := l.node, *l.node.Target
	position := l.names.Column("position", types.Of(types.Int8))
	target.Cols, target.Ordinals = append(slices.Clone(target.Cols), position), append(slices.Clone(target.Ordinals), plan.PositionOrdinal)
	intent := intentOf(n)
	input := plan.Where(&plan.Join{Kind: plan.InnerJoin, Left: &target, Right: n.Input, Cond: plan.Bool(true)}, n.Cond)
	if values, ok := n.Input.(*plan.Values); ok && len(values.Rows) == 1 && len(values.Cols) == 0 {
		input = plan.Where(&target, n.Cond)
	}
	if intent.Inserts {
		input = &plan.Join{Kind: plan.LeftJoin, Left: n.Input, Right: &target, Cond: n.Cond}
	}

	var outputs []plan.Output
	place := func(e plan.Expr) int {
		outputs = append(outputs, l.names.Output("value", e))
		return len(outputs) - 1
	}
	l.position, l.old = place(position.Ref()), len(outputs)
	if intent.Updates || wantsDeleted || n.Returning != nil {
		for _, c := range n.Target.Cols {
			l.oldWidth = place(c.Ref())
		}
	}
	if n.Verb != plan.Merge {
		l.steps = []step{l.stepOf(n.Actions[0], place)}
	} else {
		chosen := l.names.Output("action", choice(n.Actions, position))
		input, l.chosen = &plan.Project{Input: input, Outputs: append(plan.PassThrough(input.Columns()), chosen)}, place(chosen.Ref())
		equal := optimizer.Comparison(functions, "=", types.Int8, types.Int8)
		for i, action := range n.Actions {
			taken := &plan.Call{Func: equal, Args: []plan.Expr{chosen.Ref(), plan.Int(int64(i))}, T: types.Of(types.Bool)}
			l.steps = append(l.steps, l.stepOf(action, func(e plan.Expr) int { return place(onlyIf(taken, e)) }))
		}
	}
	read := plan.Reads(n.Exprs()[len(n.Exprs())-len(n.Returning):]...)
	for _, c := range n.Input.Columns() {
		if read[c.ID] {
			l.carried = append(l.carried, c)
			place(c.Ref())
		}
	}
	l.query = &plan.Project{Input: input, Outputs: outputs}
}

// choice numbers the first action of a MERGE that applies to a row, or is NULL.
func choice(actions []plan.Action, position plan.Column) plan.Expr {
	number := types.Of(types.Int8)
	among := func(matched bool) plan.Expr {
		var args []plan.Expr
		for i, action := range actions {
			if action.Matched == matched {
				args = append(args, action.Cond, plan.Int(int64(i)))
			}
		}
		if args == nil {
			return plan.Null(number)
		}
		return &plan.Case{Args: append(args, plan.Null(number)), T: number}
	}
	return &plan.Case{Args: []plan.Expr{&plan.IsNull{Arg: position.Ref()}, among(false), among(true)}, T: number}
}

// onlyIf keeps a value from being computed, and so from failing, for the rows that do not need it.
func onlyIf(cond, value plan.Expr) plan.Expr {
	return &plan.Case{Args: []plan.Expr{cond, value, plan.Null(value.Type())}, T: value.Type()}
}
