package access

import (
	"context"
	"reflect"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
)

// check is the rule that holds a plan to the rights of the session's role.
func (s session) check(ctx context.Context, n plan.Node) error {
	if s.read().Get(lastRoleKey) == nil {
		return nil // there has never been another role than the first superuser
	}
	g, err := s.guard()
	if err != nil {
		return err
	}
	return g.node(ctx, n) // a superuser too, since a view has only its owner's rights
}

func (g guard) node(ctx context.Context, n plan.Node) (err error) {
	// below checks the children. The subqueries of the node's own expressions are always the role's.
	below, children := g, n.Children()
	switch n := n.(type) {
	case *plan.Scan:
		err = g.use(ctx, n.Table, "SELECT")
	case *plan.Modify:
		children, err = []plan.Node{n.Input}, g.use(ctx, n.Target.Table, privilegesFor(n)...)
	case *plan.Project:
		if n.View != nil {
			below, err = g.enter(ctx, n.View)
		}
	case *ddl.Command:
		view, isView := n.Statement.(*ddl.CreateView)
		below.namesOnly, err = isView && (!view.Materialized || view.NoData), g.define(ctx, n.Statement)
	default:
		if !g.Superuser && !isPublic(n) {
			err = denied("must be superuser to run this statement")
		}
	}
	for i := 0; i < len(children) && err == nil; i++ {
		err = below.node(ctx, children[i])
	}
	for _, e := range plan.Exprs(n) {
		plan.MapSubqueries(e, func(query plan.Node) plan.Node {
			if err == nil {
				err = g.node(ctx, query)
			}
			return query
		})
	}
	return err
}

// isPublic is true of the gateway's own nodes, and of those extensions' that say so.
func isPublic(n plan.Node) bool {
	if declared, ok := n.(plan.Public); ok {
		return declared.IsPublic()
	}
	return reflect.Indirect(reflect.ValueOf(n)).Type().PkgPath() == reflect.TypeFor[plan.Scan]().PkgPath()
}

// enter checks the use of a view, and returns the guard of its query.
func (g guard) enter(ctx context.Context, view plan.Table) (guard, error) {
	if err := g.use(ctx, view, "SELECT"); err != nil {
		return g, err
	}
	if g.inView = true; catalog.IsTemporary(view.Name()) {
		return g, nil
	}
	t, err := g.find(ctx, view.Name(), 0)
	if err != nil {
		return g, err
	} else if t.Kind == "" { // it has gone since it was bound, so its owner is not known
		return g, nil
	}
	g.actor, err = g.directory.actor(ownerOf(t.Object))
	return g, err
}

// privilegesFor returns what a change needs on its target: each of its verbs, and SELECT if it reads a column there.
func privilegesFor(n *plan.Modify) (privileges []string) {
	actions, own, reads := n.Actions, n.Target.Cols, false
	if c := n.Conflict; c != nil {
		actions, own = append(slices.Clone(actions), c.Action), slices.Concat(own, c.Excluded)
		reads = c.Constraint != "" || len(c.Ordinals) > 0
	}
	for _, action := range actions {
		if action.Verb != plan.DoNothing {
			privileges = append(privileges, string(action.Verb))
		}
	}
	for _, e := range n.Exprs() {
		plan.WalkExpr(e, func(e plan.Expr) {
			ref, ok := e.(*plan.ColumnRef)
			reads = reads || ok && slices.ContainsFunc(own, func(c plan.Column) bool { return c.ID == ref.ID })
		})
	}
	if reads || privileges == nil {
		privileges = append(privileges, "SELECT")
	}
	return privileges
}
