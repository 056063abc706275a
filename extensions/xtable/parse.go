package xtable

import (
	"context"

	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// newParser takes REFRESH INDEX, and the DROP INDEX that has ON, which PostgreSQL's has not.
func newParser(next parser.Parser) parser.Parser {
	return func(s parser.Statement) (plan.Node, error) {
		c := parser.NewCursor(s)
		if c.Accept("refresh", "index") {
			name := c.Name()
			c.Expect("on")
			return refresh(name, c.QualifiedName()), c.End()
		}
		if c.Accept("drop", "index") {
			ifExists, name := c.Accept("if", "exists"), c.Name()
			if c.Accept("on") {
				return drop(name, c.QualifiedName(), ifExists), c.End()
			}
		}
		return next(s)
	}
}

// claimCreate takes PostgreSQL's CREATE INDEX if it says USING xtable.
func claimCreate(ctx context.Context, s extensions.Session, n plan.Node) (plan.Node, error) {
	command, ok := n.(*ddl.Command)
	if !ok {
		return n, nil
	}
	x, ok := command.Statement.(*ddl.CreateIndex)
	if !ok {
		return n, nil
	}
	name := []string{x.Name.Catalog, x.Name.Namespace, x.Name.Table}
	if x.Method != method {
		table, _ := s.Table(ctx, name) // the table's catalog reports what is wrong
		if _, ours := table.(lake.Table); ours {
			return nil, sqlerr.Unsupported("an index USING %s on an Iceberg or Delta table", x.Method).WithHint("Use CREATE INDEX ... USING xtable.")
		}
		return n, nil
	}
	for _, feature := range []struct {
		used bool
		name string
	}{
		{x.Unique, "unique indexes"},
		{len(x.Keys) > 1, "multicolumn indexes"},
		{len(x.Include) > 0, "included columns"},
		{x.Where != nil, "partial indexes"},
		{x.Keys[0].Expression != nil, "expressions"},
		{x.Keys[0].Direction != function.Direction{}, "ASC/DESC or NULLS FIRST/LAST options"},
	} {
		if feature.used {
			return nil, sqlerr.New(sqlerr.FeatureNotSupported, "access method %q does not support %s", method, feature.name)
		}
	}
	return create(x, name), nil
}
