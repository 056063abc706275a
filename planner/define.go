package planner

import (
	"fmt"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// define runs DDL in the catalog that it names.
func (x execution) define(n *ddl.Command) (outcome Outcome, err error) {
	outcome.Tag = n.Tag
	if n.Statement != nil {
		if outcome.Tag, err = x.runDefinition(n); err != nil {
			return outcome, err
		}
		for _, listen := range x.config.Rules.Defined {
			x.session.Scope().Renew()
			if err := listen(x.scope.Context, x.session, n.Statement); err != nil {
				return outcome, err
			}
		}
	}
	for _, notice := range n.Notices {
		x.session.Notice(notice)
	}
	return outcome, nil
}

func (x execution) runDefinition(n *ddl.Command) (tag string, err error) {
	ctx, statement, catalogName := x.scope.Context, n.Statement, catalog.BuiltinName
	if n.Tag == "VACUUM" && x.session.InTransactionBlock() {
		return "", sqlerr.New(sqlerr.ActiveSQLTransaction, "VACUUM cannot run inside a transaction block")
	}
	if _, locks := statement.(*ddl.Lock); locks && !x.session.InTransactionBlock() {
		return "", sqlerr.New(sqlerr.NoActiveSQLTransaction, "LOCK TABLE can only be used in transaction blocks")
	}
	for _, name := range statement.Objects() {
		if err := x.session.Claim(name, n.Tag); err != nil {
			return "", err
		}
		if catalogName = name.Catalog; catalogName != statement.Objects()[0].Catalog {
			return "", sqlerr.Unsupported("one %s for objects of two catalogs", n.Tag)
		}
	}
	definer, err := x.session.Scope().Definer(ctx, catalogName, n.Tag)
	if err != nil {
		return "", err
	}
	fills := false
	switch s := statement.(type) {
	case *ddl.CreateView:
		view := *s
		// A source's view would depend on every column that its SQL passes along.
		view.Query, statement, fills = optimizer.Prune(n.Query), &view, s.Materialized && !s.NoData
	case *ddl.Refresh:
		refresh := *s
		refresh.Query, statement = n.Query, &refresh
	}
	rows, err := definer.Define(ctx, x.work(), statement)
	if create, ok := statement.(*ddl.CreateTable); ok && err == nil && n.Query != nil && !create.NoData {
		rows, err = x.fill(create.Name, n.Query)
		fills = true
	}
	if fills {
		return fmt.Sprint("SELECT ", rows), err
	}
	return n.Tag, err
}

// fill inserts a query's rows into the table that the statement has just made.
func (x execution) fill(name plan.TableName, query plan.Node) (int64, error) {
	x.session.Scope().Renew()
	table, err := x.session.Table(x.scope.Context, []string{name.Catalog, name.Namespace, name.Table})
	if err != nil {
		return 0, err
	}
	names := plan.NamerAfter(query)
	target, action := &plan.Scan{Table: table}, plan.Action{Verb: plan.Insert, Cond: plan.Bool(true)}
	for i, c := range query.Columns() {
		column := table.Schema().Columns[i]
		target.Cols, target.Ordinals = append(target.Cols, names.Column(column.Name, column.Type)), append(target.Ordinals, i)
		action.Set = append(action.Set, plan.Assignment{Ordinal: i, Value: c.Ref()})
	}
	_, rows, err := x.change(&plan.Modify{Verb: plan.Insert, Target: target, Input: query, Cond: plan.Bool(true), Actions: []plan.Action{action}}, nil)
	return rows, err
}
