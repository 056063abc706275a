package warehouse

import (
	"cmp"
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

const maxIndexColumns = 32

func (op *operation) createIndex(s *ddl.CreateIndex) error {
	t, err := op.take(s.Name, false)
	switch {
	case err != nil:
		return err
	case !t.holdsRows() || t.index != nil:
		return t.unfit("cannot create index on relation %q", s.Name.Table)
	case s.IfNotExists && op.named(t.Schema, s.Index) != nil:
		op.notice(sqlerr.DuplicateTable, "relation %q already exists, skipping", s.Index)
		return nil
	}
	return op.addIndex(t.edit(), s, "")
}

// addIndex adds an index to a table, which it saves.
func (op *operation) addIndex(table *object, s *ddl.CreateIndex, constraint ddl.ConstraintKind) error {
	x := index{
		label: label{OID: op.newOID(), Name: s.Index}, Constraint: constraint, Unique: s.Unique, NullsNotDistinct: s.NullsNotDistinct,
		Method: cmp.Or(s.Method, "btree"), Keys: s.Keys, Include: s.Include, Where: s.Where,
	}
	if err := op.checkIndex(table, &x); err != nil {
		return err
	}
	if x.Name == "" {
		labels, suffix := indexLabels(x.Keys, x.Include), map[ddl.ConstraintKind]string{"": "idx", ddl.Unique: "key", ddl.PrimaryKey: "pkey"}[constraint]
		if constraint == ddl.PrimaryKey {
			labels = nil
		}
		x.Name = ddl.ChooseName(table.Name, labels, suffix, func(name string) bool {
			return op.named(table.Schema, name) != nil || constraint != "" && op.hasConstraint(table.Schema, name)
		})
	}
	if err := op.claim(table.Schema, x.Name); err != nil {
		return err
	}
	if constraint != "" && table.constraint(x.Name) != nil {
		return duplicateConstraint(table, x.Name)
	}
	table.Indexes = append(table.Indexes, x)
	if err := op.save(table); err != nil {
		return err
	}
	return op.validateUnique(table, &x)
}

// checkIndex makes sure that an index suits a table's columns.
func (op *operation) checkIndex(table *object, x *index) error {
	switch {
	case !slices.Contains([]string{"btree", "hash", "gin", "gist", "spgist", "brin"}, x.Method):
		return sqlerr.New(sqlerr.UndefinedObject, "access method %q does not exist", x.Method)
	case x.Unique && x.Method != "btree":
		return sqlerr.New(sqlerr.FeatureNotSupported, "access method %q does not support unique indexes", x.Method)
	case len(x.Keys)+len(x.Include) > maxIndexColumns:
		return sqlerr.New(sqlerr.TooManyColumns, "cannot use more than %d columns in an index", maxIndexColumns)
	}
	for _, name := range append(x.reads(), x.Include...) {
		if table.ordinal(name) < 0 && x.Constraint != "" {
			return sqlerr.New(sqlerr.UndefinedColumn, "column %q named in key does not exist", name)
		} else if table.ordinal(name) < 0 {
			return sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", name)
		}
	}
	key, err := op.uniqueKey(table, x)
	if err != nil {
		return err
	}
	for _, t := range key.types {
		if !t.Ordered() {
			return sqlerr.New(sqlerr.UndefinedObject, "data type %s has no default operator class for access method %q", t.OID, x.Method).
				WithHint("You must specify an operator class for the index or define a default operator class for the data type.")
		}
	}
	return nil
}

// validateUnique makes sure that a table's rows suit an index.
func (op *operation) validateUnique(table *object, x *index) error {
	if !x.Unique {
		return nil
	}
	key, err := op.uniqueKey(table, x)
	if err != nil {
		return err
	}
	seen := map[digest]struct{}{}
	return op.eachRow(table, table.sortedOrdinals(x.reads()), func(row []types.Datum) error {
		values, err := key.of(row)
		if values == nil {
			return err
		}
		before := len(seen)
		if seen[key.digest(values)] = struct{}{}; len(seen) == before {
			return op.violation(table, x.Name, sqlerr.New(sqlerr.UniqueViolation, "could not create unique index %q", x.Name).
				WithDetail("%s is duplicated.", key.describe(keyNames(x.Keys), values)))
		}
		return nil
	})
}

// sortedOrdinals returns the place of each of these columns once, in the table's order.
func (o *object) sortedOrdinals(names []string) []int {
	return slices.Compact(slices.Sorted(slices.Values(o.ordinals(names))))
}
