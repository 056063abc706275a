package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// addConstraint adds a constraint to a table, which it saves, and checks the rows.
func (op *operation) addConstraint(table *object, c ddl.Constraint) error {
	switch {
	case c.Kind == ddl.PrimaryKey || c.Kind == ddl.Unique:
		return op.addKey(table, c)
	case table.constraint(c.Name) != nil:
		return duplicateConstraint(table, c.Name)
	case c.Kind == ddl.Check:
		return op.addCheck(table, c)
	}
	return op.addForeignKey(table, c)
}

func duplicateConstraint(table *object, name string) error {
	return sqlerr.New(sqlerr.DuplicateObject, "constraint %q for relation %q already exists", name, table.Name)
}

func missingConstraint(table *object, name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.UndefinedObject, "constraint %q of relation %q does not exist", name, table.Name)
}

func (op *operation) newLabel(table *object, name string, columns []string, suffix string) label {
	if name == "" {
		name = ddl.ChooseName(table.Name, columns, suffix, func(name string) bool { return op.hasConstraint(table.Schema, name) })
	}
	return label{OID: op.newOID(), Name: name}
}

func (op *operation) addKey(table *object, c ddl.Constraint) error {
	if c.Kind == ddl.PrimaryKey && table.primaryKey() != nil {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "multiple primary keys for table %q are not allowed", table.Name)
	}
	x := &ddl.CreateIndex{Index: c.Name, Unique: true, NullsNotDistinct: c.NullsNotDistinct, Include: c.Include}
	for i, name := range c.Columns {
		if slices.Contains(c.Columns[:i], name) {
			return sqlerr.New(sqlerr.DuplicateColumn, "column %q appears twice in %s constraint", name, noun(ddl.Kind(c.Kind)))
		}
		x.Keys = append(x.Keys, ddl.IndexKey{Column: name})
	}
	if err := op.addIndex(table, x, c.Kind); err != nil || c.Kind != ddl.PrimaryKey {
		return err
	}
	for _, name := range c.Columns {
		if err := op.setNotNull(table, table.ordinal(name)); err != nil {
			return err
		}
	}
	return op.save(table)
}

func (op *operation) setNotNull(table *object, ordinal int) error {
	if table.Columns[ordinal].NotNull {
		return nil
	}
	table.Columns[ordinal].NotNull = true
	return op.validateNotNull(table, ordinal)
}

func (op *operation) validateNotNull(table *object, ordinal int) error {
	c := table.Columns[ordinal]
	doubtful := slices.DeleteFunc(op.segments(table.OID), func(s *segment) bool { return !c.NotNull || s.boundsOf(c.Number).NoNulls })
	return op.scan(table, doubtful, []int{ordinal}, func(_ int, _ int64, row []types.Datum) error {
		if row[ordinal] != nil {
			return nil
		}
		err := sqlerr.New(sqlerr.NotNullViolation, "column %q of relation %q contains null values", c.Name, table.Name)
		err.Column = c.Name
		return op.violation(table, "", err)
	})
}

func (op *operation) addCheck(table *object, c ddl.Constraint) error {
	var columns []string
	if len(c.Check.Reads) == 1 {
		columns = c.Check.Reads
	}
	added := check{label: op.newLabel(table, c.Name, columns, "check"), Condition: c.Check, NotValid: c.NotValid}
	table.Checks = append(table.Checks, added)
	if err := op.save(table); err != nil {
		return err
	}
	return op.validateCheck(table, added)
}

func (op *operation) validateCheck(table *object, c check) error {
	holds, _, err := op.work.Compile(c.Condition.SQL, table.schema(), types.Of(types.Bool))
	if err != nil || c.NotValid {
		return err
	}
	return op.eachRow(table, table.sortedOrdinals(c.Condition.Reads), func(row []types.Datum) error {
		if verdict, err := holds(row); verdict != false || err != nil {
			return err
		}
		return op.violation(table, c.Name, sqlerr.New(sqlerr.CheckViolation, "check constraint %q of relation %q is violated by some row", c.Name, table.Name))
	})
}

func (op *operation) addForeignKey(table *object, c ddl.Constraint) error {
	if err := op.save(table); err != nil { // it may be its own parent
		return err
	}
	parent := op.find(c.References)
	switch {
	case c.References.Catalog != catalog.BuiltinName:
		return sqlerr.Unsupported("a foreign key to another catalog")
	case parent.object == nil:
		return sqlerr.New(sqlerr.UndefinedTable, "relation %q does not exist", c.References.Table)
	case parent.kind() != ddl.Table:
		return sqlerr.New(sqlerr.WrongObjectType, "referenced relation %q is not a table", c.References.Table)
	case table.temporary && !parent.temporary:
		return sqlerr.New(sqlerr.InvalidTableDefinition, "constraints on temporary tables may reference only temporary tables")
	case !table.temporary && parent.temporary:
		return sqlerr.New(sqlerr.InvalidTableDefinition, "constraints on permanent tables may reference only permanent tables")
	case parent.onCommit == "DELETE ROWS" && table.onCommit != parent.onCommit:
		return sqlerr.New(sqlerr.FeatureNotSupported, "unsupported ON COMMIT and foreign key combination")
	}
	if err := op.lock(parent.object, lock.Refer); err != nil {
		return err
	}
	if err := checkKeyColumns(table, c.Columns); err != nil {
		return err
	}
	x, referenced, err := referencedKey(parent.object, c.Referenced)
	if err != nil {
		return err
	}
	if len(referenced) != len(c.Columns) {
		return sqlerr.New(sqlerr.InvalidForeignKey, "number of referencing and referenced columns for foreign key disagree")
	}
	key := foreignKey{
		label: op.newLabel(table, c.Name, c.Columns, "fkey"), Columns: make([]int, len(c.Columns)), Parent: parent.OID, Index: x.OID,
		MatchFull: c.MatchFull, NotValid: c.NotValid, OnDelete: c.OnDelete, OnUpdate: c.OnUpdate,
	}
	for i, name := range c.Columns {
		own, place := table.Columns[table.ordinal(name)], slices.Index(x.columns(), referenced[i])
		if own.Generated && (!refuses(c.OnUpdate) || !refuses(c.OnDelete) && c.OnDelete != ddl.Cascade) {
			return sqlerr.New(sqlerr.SyntaxError, "invalid action for foreign key constraint containing generated column")
		}
		key.Columns[place], key.Written = own.Number, append(key.Written, place)
	}
	table.ForeignKeys = append(table.ForeignKeys, key)
	if err := op.save(table); err != nil {
		return err
	}
	return op.validateForeignKey(link{key, table})
}

func checkKeyColumns(table *object, names []string) error {
	for _, name := range names {
		if table.ordinal(name) < 0 {
			return sqlerr.New(sqlerr.UndefinedColumn, "column %q referenced in foreign key constraint does not exist", name)
		}
	}
	return nil
}

// referencedKey finds the unique index on these columns, in any order, or without any the primary key and its columns.
func referencedKey(parent *object, names []string) (*index, []string, error) {
	if key := parent.primaryKey(); names == nil && key != nil {
		return key, key.columns(), nil
	} else if names == nil {
		return nil, nil, sqlerr.New(sqlerr.UndefinedObject, "there is no primary key for referenced table %q", parent.Name)
	}
	if err := checkKeyColumns(parent, names); err != nil {
		return nil, nil, err
	}
	sorted := slices.Sorted(slices.Values(names))
	if len(slices.Compact(slices.Clone(sorted))) < len(names) {
		return nil, nil, sqlerr.New(sqlerr.InvalidForeignKey, "foreign key referenced-columns list must not contain duplicates")
	}
	x := parent.findIndex(func(x index) bool {
		return x.Unique && x.Where == nil && slices.Equal(slices.Sorted(slices.Values(x.columns())), sorted)
	})
	if x == nil {
		return nil, nil, sqlerr.New(sqlerr.InvalidForeignKey, "there is no unique constraint matching given keys for referenced table %q", parent.Name)
	}
	return x, names, nil
}

// validateForeignKey checks a key's types and, unless it is NOT VALID, the child's rows.
func (op *operation) validateForeignKey(l link) error {
	check, err := op.parentCheck(l)
	if err != nil {
		return err
	}
	for i, ordinal := range check.ordinals {
		own, theirs := l.child.Columns[ordinal], check.parent.types[i]
		if keyType(own.Type).OID == keyType(theirs).OID {
			continue
		}
		if own.Type.OID.Category() == theirs.OID.Category() {
			return sqlerr.Unsupported("a foreign key from %s to %s", own.Type.OID, theirs.OID)
		}
		return sqlerr.New(sqlerr.DatatypeMismatch, "foreign key constraint %q cannot be implemented", l.Name).
			WithDetail("Key columns %q and %q are of incompatible types: %s and %s.", own.Name, check.parent.Keys[i].Column, own.Type.OID, theirs.OID)
	}
	if l.NotValid {
		return nil
	}
	if err := op.lock(op.object(l.Parent), lock.Refer); err != nil {
		return err
	}
	if err := op.eachRow(l.child, l.child.sortedOrdinals(l.child.namesOf(check.ordinals)), func(row []types.Datum) error { return check.see(nil, row) }); err != nil {
		return err
	}
	return check.settle()
}

func (op *operation) validateConstraint(table *object, name string) error {
	for i := range table.Checks {
		if c := &table.Checks[i]; c.Name == name {
			c.NotValid = false
			return op.validateCheck(table, *c)
		}
	}
	for i := range table.ForeignKeys {
		if key := &table.ForeignKeys[i]; key.Name == name {
			key.NotValid = false
			return op.validateForeignKey(link{*key, table})
		}
	}
	if table.constraint(name) != nil {
		return sqlerr.New(sqlerr.WrongObjectType, "constraint %q of relation %q is not a foreign key or check constraint", name, table.Name)
	}
	return missingConstraint(table, name)
}
