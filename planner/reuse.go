package planner

import (
	"context"
	"reflect"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/execute"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// notedTables notes what a statement's names meant.
type notedTables struct {
	catalog.Resolver
	names  [][]string
	tables []plan.Table
}

func (n *notedTables) Table(ctx context.Context, name []string) (plan.Table, error) {
	table, err := n.Resolver.Table(ctx, name)
	n.names, n.tables = append(n.names, slices.Clone(name)), append(n.tables, table)
	return table, err
}

// lasting reports whether each name meant a table of a SQL source. Only those are the same object from one
// statement to the next, until their source's metadata is read again.
func (n *notedTables) lasting() bool {
	return len(n.tables) > 0 && !slices.ContainsFunc(n.tables, func(table plan.Table) bool {
		_, remote := table.(catalog.SQLTable)
		return !remote || reflect.TypeOf(table).Kind() != reflect.Pointer
	})
}

// Reusable reports whether Reuse could ever accept the statement.
func (s *Statement) Reusable() bool { return s.noted != nil }

// Reuse reports whether a statement from an earlier Analyze of the same session may run in s, which spares its analysis
// and, if one source runs it whole, its planning. It may if its names mean the very same tables and the injected rules
// still leave it alone. So DDL, the search path and grants count as they would in a new analysis.
// constants, unless nil, are what the client wrote in the place of the parameters, and what the rules see there.
func (p *Planner) Reuse(ctx context.Context, s Session, stmt *Statement, constants []types.Datum) bool {
	if !stmt.Reusable() {
		return false
	}
	for i, name := range stmt.noted.names {
		if table, _ := s.Table(ctx, name); table != stmt.noted.tables[i] { // a new analysis reports any error
			return false
		}
	}
	written := stmt.root
	if stmt.reused, stmt.constants = true, constants != nil; stmt.constants {
		written = stmt.withArguments(written, constants)
	}
	root, _, err := once(ctx, s, p.config.Rules.Resolution, written)
	if err == nil && root == written {
		root, err = analysis{Planner: p}.finish(ctx, s, root)
	}
	return err == nil && root == written
}

// generic is a statement as one source runs it for any arguments. The zero value says that there is no such form.
type generic struct {
	optimized plan.Node
	remote    *federate.Remote
	dialect   *dialect.Dialect
	query     dialect.Query
}

// planGeneric plans a statement without its arguments. A failure is left for the ordinary planning to report.
func (x execution) planGeneric() (g *generic) {
	var failure error
	defer sqlerr.Recover(&failure, "planning")
	g = &generic{}
	o, root := &optimizer.Optimizer{Scope: x.scope, Functions: x.config.Functions}, x.statement.root
	for _, rule := range o.Rules() {
		if root, failure = rule.Apply(root); failure != nil {
			return g
		}
	}
	remote := federate.Whole(root, x.scope)
	if remote == nil || o.FoldedStable || len(remote.Cols) == 0 {
		return g
	}
	query, err := remote.Query()
	// A prepared statement may get one plan for all values, which a client that writes constants has not asked for.
	if query.Repeats = !x.statement.constants || remote.ReadsByKey(); err != nil {
		return g
	}
	return &generic{optimized: root, remote: remote, dialect: remote.Source.Dialect(), query: query}
}

// startGeneric gives c the rows of a reused statement, and reports whether it has a generic form that did so.
func (x execution) startGeneric(c *cursor, binary []bool) (bool, error) {
	stmt := x.statement
	if !stmt.reused || !x.pushdown() || x.namesCluster() {
		return false, nil
	}
	if stmt.generic == nil || stmt.generic.remote != nil && stmt.generic.dialect != stmt.generic.remote.Source.Dialect() {
		stmt.generic = x.planGeneric()
	}
	g := stmt.generic
	if g.remote == nil {
		return false, nil
	}
	optimized := stmt.withArguments(g.optimized, x.args)
	if root, _, err := once(x.scope.Context, x.session, x.config.Rules.Optimizer, optimized); err != nil || root != optimized {
		return false, nil //nolint:nilerr // the ordinary planning runs the rule again
	}
	rows, err := execute.Direct(x.scope, x.session, g.remote, g.query.WithArguments(x.args), binary)
	c.rows = rows
	return rows != nil || err != nil, err
}
