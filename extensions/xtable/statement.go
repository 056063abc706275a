package xtable

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// statement is CREATE, REFRESH or DROP INDEX.
type statement struct {
	plan.Leaf
	tag   string
	table []string
	// ifExists skips the statement if there is no such table.
	ifExists bool
	run      func(call) error
}

// call is what a statement runs with.
type call struct {
	ctx     context.Context
	session extensions.Session
	table   lake.Table
}

func (s *statement) WithChildren([]plan.Node) plan.Node { return s }

// IsPublic is true because execute asks for ownership.
func (s *statement) IsPublic() bool { return true }

func (s *statement) execute(ctx context.Context, session extensions.Session, _ plan.Runner) (extensions.Outcome, error) {
	outcome := extensions.Outcome{Tag: s.tag}
	found, err := session.Table(ctx, s.table)
	if sqlerr.Is(err, sqlerr.UndefinedTable) || sqlerr.Is(err, sqlerr.InvalidSchemaName) {
		return outcome, sqlerr.Skip(session, s.ifExists, sqlerr.From(err))
	} else if err != nil {
		return outcome, err
	}
	table, ok := found.(lake.Table)
	if !ok {
		return outcome, sqlerr.New(sqlerr.WrongObjectType, "%q is not an Iceberg table or a Delta table", found.Name().Table).
			WithDetail("Only those have indexes USING xtable.")
	}
	if err := session.Require(ctx, table.Name(), catalog.Ownership); err != nil {
		return outcome, err
	}
	if err := session.Claim(table.Name(), s.tag); err != nil {
		return outcome, err
	}
	return outcome, s.run(call{ctx, session, table})
}

// find returns an index by its name. Its column may have been dropped.
func (c call) find(name string) (lake.Index, bool) {
	indexes := indexesOf(c.table)
	if i := slices.IndexFunc(indexes, func(x lake.Index) bool { return x.Name == name }); i >= 0 {
		return indexes[i], true
	}
	return lake.Index{}, false
}

func (c call) noIndex(name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.UndefinedObject, "index %q of table %q does not exist", name, c.table.Name().Table)
}

func create(s *ddl.CreateIndex, table []string) *statement {
	return &statement{tag: "CREATE INDEX", table: table, run: func(c call) error {
		ordinal, err := c.column(s.Keys[0].Column)
		if err != nil {
			return err
		} else if !c.table.Committed() { // a rollback would leave the index behind in a folder that is no table
			return sqlerr.New(sqlerr.ActiveSQLTransaction, "cannot create an index USING xtable in the transaction that creates its table")
		}
		x := lake.Index{Method: method, Name: s.Index, Ordinal: ordinal}
		if x.Name == "" {
			x.Name = c.freeName(ordinal)
		} else if other, taken := c.find(x.Name); taken && other.Ordinal >= 0 {
			return sqlerr.Skip(c.session, s.IfNotExists, sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", x.Name))
		}
		if err := c.table.SetProperties(c.ctx, c.session, x.Properties(c.table), nil); err != nil {
			return err
		}
		if err := removeFiles(c.ctx, c.table, x); err != nil { // those of a CREATE that was rolled back
			return err
		}
		if err = build(c.ctx, c.table, x); err != nil {
			_ = removeFiles(context.WithoutCancel(c.ctx), c.table, x) // or else the next CREATE does
		}
		return err
	}}
}

// column finds a column that can be indexed.
func (c call) column(name string) (int, error) {
	var names []string
	for _, column := range c.table.Schema().Columns {
		names = append(names, column.Name)
	}
	exact, found := catalog.MatchName(name, names)
	if !found {
		return 0, sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", name)
	}
	ordinal := slices.Index(names, exact)
	return ordinal, requireKeyType(c.table.Schema().Columns[ordinal].Type)
}

func (c call) freeName(ordinal int) string {
	return ddl.ChooseName(c.table.Name().Table, []string{c.table.Schema().Columns[ordinal].Name}, "idx", func(name string) bool {
		_, taken := c.find(name)
		return taken
	})
}

func refresh(name string, table []string) *statement {
	return &statement{tag: "REFRESH INDEX", table: table, run: func(c call) error {
		x, found := c.find(name)
		if !found || !c.table.Committed() {
			return c.noIndex(name)
		} else if x.Ordinal < 0 {
			return sqlerr.New(sqlerr.UndefinedColumn, "the column of index %q no longer exists", name).WithHint("Drop the index.")
		} else if err := requireKeyType(c.table.Schema().Columns[x.Ordinal].Type); err != nil {
			return err
		}
		return build(c.ctx, c.table, x)
	}}
}

func drop(name string, table []string, ifExists bool) *statement {
	return &statement{tag: "DROP INDEX", table: table, ifExists: ifExists, run: func(c call) error {
		x, found := c.find(name)
		if !found {
			return sqlerr.Skip(c.session, ifExists, c.noIndex(name))
		}
		column, field := x.Keys()
		if err := c.table.SetProperties(c.ctx, c.session, nil, []string{column, field}); err != nil {
			return err
		}
		return removeFiles(c.ctx, c.table, x)
	}}
}
