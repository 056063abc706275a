package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// addColumn leaves the files alone unless the column has a value, since a segment that lacks a column reads as NULL.
func (op *operation) addColumn(table *object, declared ddl.Column) error {
	before := table.edit()
	if err := op.declareColumn(table, declared); err != nil {
		return err
	}
	if err := op.save(table); err != nil {
		return err
	}
	ordinal := len(before.Columns)
	if c := table.Columns[ordinal]; c.Default != nil && len(op.segments(table.OID)) > 0 {
		value, err := op.valueOf(before, c)
		if err == nil {
			err = op.rewrite(before, table, ordinal, value)
		}
		if err != nil {
			return err
		}
	}
	return op.validateNotNull(table, ordinal)
}

// valueOf compiles the default of a column that is being added.
func (op *operation) valueOf(table *object, c column) (func([]types.Datum) (types.Datum, error), error) {
	if owned := op.ownedSequence(table, c.Number); owned != nil {
		// The statement's view cannot see a sequence that is this new.
		sequence := &sequenceRelation{relation{view: &view{tx: op.tx}, object: owned}}
		return func([]types.Datum) (types.Datum, error) { return sequence.Next() }, nil
	}
	value, _, err := op.work.Compile(c.Default.SQL, table.schema(), c.Type)
	return value, err
}

// rewrite writes every row anew, with one column computed from the old row. It checks no constraint.
func (op *operation) rewrite(before, after *object, ordinal int, value func(old []types.Datum) (types.Datum, error)) error {
	segments := op.segments(before.OID)
	op.clear(before)
	w, err := op.newWriter(after, catalog.Intent{})
	if err != nil {
		return err
	}
	defer w.Close()
	row := make([]types.Datum, len(after.Columns))
	err = op.scan(before, segments, before.allOrdinals(), func(_ int, _ int64, old []types.Datum) (err error) {
		copy(row, old)
		if row[ordinal], err = value(old); err != nil {
			return err
		}
		return w.Insert(row)
	})
	if err != nil {
		return err
	}
	return w.finish()
}

func (op *operation) setType(table *object, change *ddl.SetType) error {
	before := table.edit()
	c, err := table.column(change.Column)
	if err != nil {
		return err
	}
	if err := op.checkRetypable(table, c, change); err != nil {
		return err
	}
	source := parser.QuoteName(c.Name)
	if change.Using != nil {
		source = change.Using.SQL
	}
	value, _, err := op.work.Compile(source, before.schema(), change.Type)
	if sqlerr.Is(err, sqlerr.DatatypeMismatch) {
		return sqlerr.New(sqlerr.DatatypeMismatch, "column %q cannot be cast automatically to type %s", c.Name, change.Type.OID).
			WithHint(`You might need to specify "USING %s::%s".`, parser.QuoteName(c.Name), change.Type)
	} else if err != nil {
		return err
	}
	if c.Type = change.Type; c.Identity != "" {
		if err := op.changeSequence(op.object(c.Default.Sequences[0]), ddl.SequenceOptions{Type: c.Type.OID}); err != nil {
			return err
		}
	}
	if err := op.save(table); err != nil {
		return err
	}
	if err := op.rewrite(before, table, table.ordinal(c.Name), value); err != nil {
		return err
	}
	return op.validateColumn(table, c)
}

func (op *operation) checkRetypable(table *object, c *column, change *ddl.SetType) error {
	if views := op.viewsOfColumn(table, c.Number); views != nil {
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot alter type of a column used by a view or rule").
			WithDetail("rule _RETURN on %s depends on column %q", op.title(views[0]), c.Name)
	}
	if i := slices.IndexFunc(table.Columns, func(other column) bool { return other.generatedFrom(c.Name) }); i >= 0 {
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot alter type of a column used by a generated column").
			WithDetail("Column %q is used by generated column %q.", c.Name, table.Columns[i].Name)
	}
	if _, _, integer := integerRange(change.Type.OID); c.Identity != "" && !integer {
		return notAnIdentityType()
	}
	if c.Generated && change.Using != nil {
		return sqlerr.New(sqlerr.InvalidColumnDefinition, "cannot specify USING when altering type of generated column")
	}
	if c.Default != nil {
		if _, _, err := op.work.Compile(c.Default.SQL, table.schema(), change.Type); sqlerr.Is(err, sqlerr.DatatypeMismatch) {
			return sqlerr.New(sqlerr.DatatypeMismatch, "default for column %q cannot be cast automatically to type %s", c.Name, change.Type.OID)
		}
	}
	for _, l := range op.referrers(table) {
		if err := op.lock(l.child, lock.Change); err != nil {
			return err
		}
	}
	return nil
}

// validateColumn checks every constraint that involves a column.
func (op *operation) validateColumn(table *object, c *column) error {
	checks := []func() error{func() error { return op.validateNotNull(table, table.ordinal(c.Name)) }}
	for _, check := range table.Checks {
		if slices.Contains(check.Condition.Reads, c.Name) {
			checks = append(checks, func() error { return op.validateCheck(table, check) })
		}
	}
	for _, x := range table.Indexes {
		if slices.Contains(x.reads(), c.Name) {
			checks = append(checks, func() error { return op.checkIndex(table, &x) }, func() error { return op.validateUnique(table, &x) })
		}
	}
	for _, key := range table.ForeignKeys {
		if slices.Contains(key.Columns, c.Number) {
			checks = append(checks, func() error { return op.validateForeignKey(link{key, table}) })
		}
	}
	for _, l := range op.referrers(table) {
		if slices.Contains(table.indexOf(l.Index).columns(), c.Name) {
			checks = append(checks, func() error { return op.validateForeignKey(l) })
		}
	}
	for _, check := range checks {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}
