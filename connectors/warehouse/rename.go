package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (op *operation) rename(s *ddl.Rename) error {
	t, err := op.take(s.Name, s.IfExists)
	if t.object == nil || err != nil {
		return err
	}
	if err := t.mustSuit(s.Kind); err != nil && s.Kind != ddl.Index && s.Column == "" {
		return err
	}
	o := t.edit()
	switch {
	case s.Column != "" && (t.kind() == ddl.Sequence || t.kind() == ddl.Index):
		err = t.unfit("cannot rename columns of relation %q", s.Name.Table)
	case s.Column != "":
		err = renameColumn(o, s.Column, s.To)
	case s.Constraint != "":
		err = op.renameConstraint(o, s.Constraint, s.To)
	case t.index != nil:
		err = op.renameIndex(o, o.indexOf(t.index.OID), s.To)
	default:
		o.Name, err = s.To, op.claim(o.Schema, s.To)
	}
	if err != nil {
		return err
	}
	return op.save(o)
}

func (op *operation) renameIndex(table *object, x *index, to string) error {
	if err := op.claim(table.Schema, to); err != nil {
		return err
	}
	if x.Constraint != "" && table.constraint(to) != nil {
		return duplicateConstraint(table, to)
	}
	x.Name = to
	return nil
}

func (op *operation) renameConstraint(table *object, name, to string) error {
	c := table.constraint(name)
	switch x := table.indexNamed(name); {
	case c == nil:
		return sqlerr.New(sqlerr.UndefinedObject, "constraint %q for table %q does not exist", name, table.Name)
	case x != nil && x.Constraint != "":
		return op.renameIndex(table, x, to)
	case table.constraint(to) != nil:
		return duplicateConstraint(table, to)
	}
	c.Name = to
	return nil
}

// renameColumn also rewrites the table's own expressions. Views know the column by its number.
func renameColumn(o *object, from, to string) (err error) {
	switch {
	case o.ordinal(from) < 0:
		return sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", from)
	case o.ordinal(to) >= 0:
		return sqlerr.New(sqlerr.DuplicateColumn, "column %q of relation %q already exists", to, o.Name)
	}
	inList := func(names []string) []string {
		names = slices.Clone(names)
		for i := slices.Index(names, from); i >= 0; i = slices.Index(names, from) {
			names[i] = to
		}
		return names
	}
	inExpression := func(e *ddl.Expression) *ddl.Expression {
		if e == nil || err != nil || !slices.Contains(e.Reads, from) {
			return e
		}
		renamed := &ddl.Expression{Reads: inList(e.Reads), Sequences: e.Sequences}
		renamed.SQL, err = parser.RenameColumn(e.SQL, from, to)
		return renamed
	}
	o.Columns[o.ordinal(from)].Name = to
	for i := range o.Columns {
		o.Columns[i].Default = inExpression(o.Columns[i].Default)
	}
	for i := range o.Checks {
		o.Checks[i].Condition = inExpression(o.Checks[i].Condition)
	}
	for i := range o.Indexes {
		x := &o.Indexes[i]
		x.Keys, x.Include, x.Where = slices.Clone(x.Keys), inList(x.Include), inExpression(x.Where)
		for k, key := range x.Keys {
			if x.Keys[k].Expression = inExpression(key.Expression); key.Column == from {
				x.Keys[k].Column = to
			}
		}
	}
	return err
}

func (op *operation) setSchema(s *ddl.SetSchema) error {
	t, err := op.take(s.Name, s.IfExists)
	if t.object == nil || err != nil {
		return err
	}
	switch err := t.mustSuit(s.Kind); {
	case err != nil:
		return err
	case t.index != nil:
		return sqlerr.New(sqlerr.WrongObjectType, "cannot change schema of index %q", t.index.Name).WithHint("Change the schema of the table instead.")
	case t.temporary || s.To == ddl.TemporarySchema:
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot move objects into or out of temporary schemas")
	case t.Sequence != nil && t.Sequence.Table != 0:
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot move an owned sequence into another schema").
			WithDetail("Sequence %q is linked to table %q.", t.Name, op.object(t.Sequence.Table).Name)
	}
	schema, err := op.useSchema(s.To)
	if err != nil || schema == t.Schema {
		return err
	}
	moved := append([]*object{t.object}, slices.DeleteFunc(op.users(t.OID), func(user *object) bool { return user.Sequence == nil })...)
	if err := op.lockAll(moved, lock.Exclusive); err != nil {
		return err
	}
	for _, o := range moved {
		names := []string{o.Name}
		for _, x := range o.Indexes {
			names = append(names, x.Name)
		}
		for _, name := range names {
			if err := op.claim(schema, name); err != nil {
				return err
			}
		}
		o = o.edit()
		o.Schema = schema
		op.put(o)
	}
	return nil
}

func (op *operation) comment(s *ddl.Comment) error {
	t, err := op.take(s.Name, false)
	if err != nil {
		return err
	}
	if err := t.must(s.Kind); err != nil && s.Part == (ddl.Part{}) {
		return err
	}
	o := t.edit()
	switch {
	case s.Column != "":
		c, err := o.column(s.Column)
		if err != nil {
			return err
		}
		c.Comment = s.Text
	case s.Constraint != "":
		c := o.constraint(s.Constraint)
		if c == nil {
			return sqlerr.New(sqlerr.UndefinedObject, "constraint %q for table %q does not exist", s.Constraint, o.Name)
		}
		c.Comment = s.Text
	case t.index != nil:
		o.indexOf(t.index.OID).Comment = s.Text
	default:
		o.Comment = s.Text
	}
	op.put(o)
	return nil
}
