package planner

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/analyzer"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Analyze resolves a parsed statement, and runs nothing. params are the declared parameter types,
// with 0 for one to infer; nil forbids parameters, as the simple protocol does.
func (p *Planner) Analyze(ctx context.Context, s Session, parsed plan.Node, params []types.OID) (*Statement, error) {
	tables := &cachedTables{Resolver: s}
	stmt, err := p.analyze(ctx, s, tables, parsed, params)
	if !sqlerr.Is(err, sqlerr.UndefinedColumn) || len(tables.used) == 0 {
		return stmt, err
	}
	// The column may be newer than the cache.
	for _, table := range tables.used {
		table.Refresh()
	}
	return p.analyze(ctx, s, s, parsed, params)
}

// cachedTables notes which of a statement's tables came from a cache.
type cachedTables struct {
	catalog.Resolver
	used []catalog.Refresher
}

func (c *cachedTables) Table(ctx context.Context, name []string) (plan.Table, error) {
	table, err := c.Resolver.Table(ctx, name)
	if cached, ok := table.(catalog.Refresher); ok {
		c.used = append(c.used, cached)
	}
	return table, err
}

func (p *Planner) analyze(ctx context.Context, s Session, tables catalog.Resolver, parsed plan.Node, params []types.OID) (_ *Statement, err error) {
	defer sqlerr.Recover(&err, "analysis")
	noted := &notedTables{Resolver: tables}
	stmt, binder := &Statement{parsed: parsed, declared: params}, p.newBinder(ctx, s, noted)
	binder.Params = slices.Clone(params)
	// Rules see the statement that EXPLAIN explains as they would see it alone.
	explain, explained := parsed.(*plan.Explain)
	if explained {
		parsed = explain.Input
		if explain.Rules {
			stmt.trace = &ruleTrace{}
		}
	}
	a := newAnalysis(p, binder, stmt.trace)
	root, err := a.resolve(ctx, s, parsed)
	if err == nil {
		root, err = a.finish(ctx, s, root)
	}
	if err != nil {
		return nil, err
	}
	if explained {
		root = explain.WithChildren([]plan.Node{root})
	}
	stmt.Columns, stmt.Origins, stmt.root = root.Columns(), p.origins(ctx, s, binder.Origins(root)), root
	stmt.IsQuery = !explained && p.isQuery(root)
	if stmt.IsQuery && noted.lasting() && a.plain(root) {
		stmt.noted, noted.Resolver = noted, nil
	}
	stmt.ReturnsRows = len(stmt.Columns) > 0 || stmt.IsQuery
	stmt.Params, err = binder.ParamTypes()
	return stmt, err
}

func (p *Planner) newBinder(ctx context.Context, s Session, tables catalog.Resolver) *analyzer.Binder {
	return &analyzer.Binder{
		Context: ctx, Functions: p.config.Functions, Tables: tables, Catalogs: s.Scope(), Env: s,
		Offer: func(n plan.Node) (plan.Node, error) { return untilSettled(ctx, s, p.config.Rules.Resolution, n) },
	}
}

// ErrResultChanged fails a statement whose columns are no longer those that its client was told.
// Drivers prepare it again when they see the name of this routine.
var ErrResultChanged = &sqlerr.Error{Code: sqlerr.FeatureNotSupported, Message: "cached plan must not change result type", Routine: "RevalidateCachedQuery"}

// again analyzes a statement on the catalogs as they are now.
func (p *Planner) again(ctx context.Context, s Session, stmt *Statement) (*Statement, error) {
	s.Scope().Renew()
	declared := stmt.declared
	if declared != nil { // the arguments have been read by these
		declared = make([]types.OID, len(stmt.Params))
		for i, t := range stmt.Params {
			declared[i] = t.OID
		}
	}
	fresh, err := p.Analyze(ctx, s, stmt.parsed, declared)
	if err == nil && !slices.EqualFunc(fresh.Columns, stmt.Columns, func(a, b plan.Column) bool { return a.Name == b.Name && a.Type.Equal(b.Type) }) {
		return nil, ErrResultChanged
	}
	return fresh, err
}

func (p *Planner) isQuery(root plan.Node) bool {
	switch root.(type) {
	case *plan.CopyOut, *ddl.Command:
		return false
	}
	return plan.ModifyOf(root) == nil && p.command(root) == nil
}
