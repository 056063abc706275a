package warehouse

import (
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

const maxColumns = 1600

func (op *operation) createTable(s *ddl.CreateTable) error {
	table, err := op.newRelation(ddl.Table, s.Name)
	if err != nil {
		return err
	}
	if table.onCommit = s.OnCommit; s.Using != "" && s.Using != ddl.Heap {
		table.Using, table.Options = s.Using, s.Options
	}
	op.put(table.edit())
	for _, c := range s.Columns {
		if err := op.declareColumn(table, c); err != nil {
			return err
		}
	}
	// A foreign key may refer to a key of its own table, and the primary key takes its name first.
	constraints := slices.Clone(s.Constraints)
	order := []ddl.ConstraintKind{ddl.Check, ddl.PrimaryKey, ddl.Unique, ddl.ForeignKey}
	slices.SortStableFunc(constraints, func(a, b ddl.Constraint) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })
	for _, c := range constraints {
		if c.NotValid = false; c.Kind == ddl.Unique && c.Name == "" && table.findIndex(func(x index) bool { return x.enforces(c) }) != nil {
			continue
		}
		if err := op.addConstraint(table, c); err != nil {
			return err
		}
	}
	for _, x := range s.Indexes {
		if err := op.addIndex(table, x, ""); err != nil {
			return err
		}
	}
	return op.save(table)
}

func (x index) enforces(c ddl.Constraint) bool {
	return slices.Equal(x.columns(), c.Columns) && slices.Equal(x.Include, c.Include) && x.NullsNotDistinct == c.NullsNotDistinct
}

// declareColumn adds a column to a relation's definition, with its sequence if it has one.
func (op *operation) declareColumn(o *object, declared ddl.Column) error {
	if len(o.Columns) == maxColumns {
		return sqlerr.New(sqlerr.TooManyColumns, "tables can have at most %d columns", maxColumns)
	}
	o.LastColumn++
	c := column{
		Number: o.LastColumn, Name: declared.Name, Type: declared.Type, NotNull: declared.NotNull, Default: declared.Default, Comment: declared.Comment,
	}
	if declared.Generated != nil {
		c.Default, c.Generated = declared.Generated, true
	}
	o.Columns = append(o.Columns, c)
	if declared.Numbering == "" {
		return nil
	}
	return op.number(o, &o.Columns[len(o.Columns)-1], declared.Numbering, declared.Sequence)
}

// number gives a column a sequence of its own.
func (op *operation) number(table *object, c *column, numbering ddl.Numbering, options ddl.SequenceOptions) error {
	if _, _, integer := integerRange(c.Type.OID); !integer {
		return notAnIdentityType()
	}
	name := op.nameOf(table)
	name.Table = ddl.ChooseName(table.Name, []string{c.Name}, "seq", func(name string) bool { return op.named(table.Schema, name) != nil })
	if options.Name != "" {
		name.Table = options.Name
	}
	options.Type = c.Type.OID
	o, err := op.newSequence(name, options)
	if err != nil {
		return err
	}
	o.Sequence.Table, o.Sequence.Column = table.OID, c.Number
	op.put(o)
	c.NotNull, c.Default = true, &ddl.Expression{SQL: fmt.Sprintf("nextval('%d')", o.OID), Sequences: []uint32{o.OID}}
	if numbering != ddl.Serial {
		c.Identity = numbering
	}
	return nil
}

func notAnIdentityType() error {
	return sqlerr.New(sqlerr.InvalidParameterValue, "identity column type must be smallint, integer, or bigint")
}

func (op *operation) createView(s *ddl.CreateView) (rows int64, err error) {
	var o *object
	if existing := op.find(s.Name); s.Replace && existing.object != nil {
		o, err = op.replaceable(s)
	} else {
		o, err = op.newRelation(s.Kind(), s.Name)
	}
	if err != nil {
		return 0, err
	}
	for _, c := range s.Columns[len(o.Columns):] {
		if err := op.declareColumn(o, c); err != nil {
			return 0, err
		}
	}
	o.Query, o.Unpopulated = s.Stored, s.NoData
	if err := op.save(o); err != nil || !s.Materialized || s.NoData {
		return 0, err
	}
	return op.fill(o, s.Query)
}

// replaceable returns a copy of the view that a statement replaces, whose columns have to stay.
func (op *operation) replaceable(s *ddl.CreateView) (*object, error) {
	t, err := op.take(s.Name, false)
	if err != nil {
		return nil, err
	}
	if err := t.must(ddl.View); err != nil {
		return nil, err
	}
	if len(s.Columns) < len(t.Columns) {
		return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "cannot drop columns from view")
	}
	for i, c := range t.Columns {
		if now := s.Columns[i]; now.Name != c.Name {
			return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "cannot change name of view column %q to %q", c.Name, now.Name).
				WithHint("Use ALTER VIEW ... RENAME COLUMN ... to change name of view column instead.")
		} else if !now.Type.Equal(c.Type) {
			return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "cannot change data type of view column %q from %s to %s", c.Name, c.Type, now.Type)
		}
	}
	return t.edit(), nil
}

// fill adds a query's rows to a materialized view.
func (op *operation) fill(o *object, query plan.Node) (rows int64, err error) {
	w, err := op.newWriter(o, catalog.Intent{Inserts: true})
	if err != nil {
		return 0, err
	}
	defer w.Close()
	err = op.work.Query(op.ctx, query, func(row []types.Datum) error {
		rows++
		return w.Insert(row)
	})
	if err != nil {
		return 0, err
	}
	return rows, w.finish()
}

func (op *operation) refresh(s *ddl.Refresh) error {
	t, err := op.take(s.Name, false)
	switch {
	case err != nil:
		return err
	case s.Concurrently && t.Unpopulated:
		return sqlerr.New(sqlerr.FeatureNotSupported, "CONCURRENTLY cannot be used when the materialized view is not populated")
	case s.Concurrently && t.findIndex(func(x index) bool { return x.Unique && x.Where == nil && x.columns() != nil }) == nil:
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `cannot refresh materialized view "%s.%s" concurrently`, s.Name.Namespace, t.Name).
			WithHint("Create a unique index with no WHERE clause on one or more columns of the materialized view.")
	}
	o := t.edit()
	o.Unpopulated = s.NoData
	op.clear(o)
	if op.put(o); !s.NoData {
		_, err = op.fill(o, s.Query)
	}
	return err
}
