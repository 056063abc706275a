package federate

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// changedRows is the query for the keys and the new values of the rows that a statement changes. It is always an Input.
type changedRows struct{ plan.Node }

func (c *changedRows) Children() []plan.Node { return []plan.Node{c.Node} }
func (c *changedRows) WithChildren(children []plan.Node) plan.Node {
	return &changedRows{children[0]}
}

// byKey rewrites an UPDATE or DELETE that its source cannot compute. A query finds the rows and their new values, and
// the source only has to match those by the primary key. It returns nil if the statement has no such form.
func byKey(root plan.Node, functions *function.Registry) plan.Node {
	n := plan.ModifyOf(root)
	schema := n.Target.Table.Schema()
	if n.Verb != plan.Update && n.Verb != plan.Delete || !schema.ChangedByKey || len(schema.PrimaryKey) == 0 {
		return nil
	}
	names, copies := plan.NamerAfter(root), map[plan.ColumnID]plan.Expr{}
	read := *n.Target
	read.Cols = nil
	for _, c := range n.Target.Cols {
		read.Cols = append(read.Cols, names.Column(c.Name, c.Type))
		copies[c.ID] = read.Cols[len(read.Cols)-1].Ref()
	}
	rows := &plan.Project{Input: &read}
	if !optimizer.IsOneRow(n.Input) {
		rows.Input = &plan.Join{Kind: plan.InnerJoin, Left: &read, Right: n.Input, Cond: plan.Bool(true)}
	}
	rows.Input = plan.Where(rows.Input, plan.Substitute(n.Cond, copies))
	computed := func(e plan.Expr) plan.Expr {
		output := names.Output("value", plan.Substitute(e, copies))
		rows.Outputs = append(rows.Outputs, output)
		return output.Ref()
	}
	var matches []plan.Expr
	for _, ordinal := range schema.PrimaryKey {
		key := n.Target.Cols[slices.Index(n.Target.Ordinals, ordinal)].Ref()
		var compared plan.Expr = key
		if key.T.OID == types.Varchar {
			compared = &plan.Call{Func: functions.Cast(types.Varchar, types.Text), Args: []plan.Expr{key}, T: types.Of(types.Text)}
		}
		equal := optimizer.Comparison(functions, "=", compared.Type().OID, compared.Type().OID)
		if equal == nil {
			return nil
		}
		matches = append(matches, &plan.Call{Func: equal, Args: []plan.Expr{compared, computed(compared)}, T: types.Of(types.Bool)})
	}
	keyed, action := *n, n.Actions[0]
	action.Set = slices.Clone(action.Set)
	for i, a := range action.Set {
		if !isDefault(a.Value) {
			action.Set[i].Value = computed(a.Value)
		}
	}
	keyed.Input, keyed.Cond, keyed.Actions = &changedRows{under(root, rows)}, plan.And(matches...), []plan.Action{action}
	return &keyed
}

// under gives a query the WITH queries of a statement.
func under(statement, query plan.Node) plan.Node {
	if with, ok := statement.(*plan.With); ok {
		return &plan.With{ID: with.ID, Def: with.Def, Body: under(with.Body, query)}
	}
	return query
}
