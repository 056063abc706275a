package warehouse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (v *view) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) (rows int64, err error) {
	op, err := v.begin(ctx, work)
	if err != nil {
		return 0, err
	}
	switch s := statement.(type) {
	case *ddl.CreateSchema:
		err = op.createSchema(s)
	case *ddl.SetSchemaOwner:
		err = op.setSchemaOwner(s)
	case *ddl.CreateTable:
		err = op.createTable(s)
	case *ddl.CreateView:
		rows, err = op.createView(s)
	case *ddl.Refresh:
		err = op.refresh(s)
	case *ddl.CreateSequence:
		err = op.createSequence(s)
	case *ddl.AlterSequence:
		err = op.alterSequence(s)
	case *ddl.CreateIndex:
		err = op.createIndex(s)
	case *ddl.AlterTable:
		err = op.alterTable(s)
	case *ddl.Rename:
		err = op.rename(s)
	case *ddl.SetSchema:
		err = op.setSchema(s)
	case *ddl.Comment:
		err = op.comment(s)
	case *ddl.Drop:
		err = op.drop(s)
	case *ddl.Truncate:
		err = op.truncate(s)
	case *ddl.Vacuum:
		err = op.vacuumTables(s)
	case *ddl.Lock:
		err = op.lockTables(s)
	default:
		err = sqlerr.Unsupported("%s in the catalog %s", statement.Tag(), catalog.BuiltinName)
	}
	if err == nil {
		op.finish()
	}
	return rows, err
}

// target is what a name means: an object, or an index of it.
type target struct {
	*object
	index *index
}

func (t target) kind() ddl.Kind {
	if t.index != nil {
		return ddl.Index
	}
	return t.Kind
}

// find returns a target without an object if the name means nothing.
func (op *operation) find(name plan.TableName) target {
	if name.Table == "" {
		return target{object: op.named(0, name.Namespace)}
	}
	o := op.tx.session.find(op.state, name.Namespace, name.Table)
	if o == nil {
		return target{}
	}
	return target{o, o.indexNamed(name.Table)}
}

// take finds and locks what a statement is about to redefine. With ifExists it may return no object.
func (op *operation) take(name plan.TableName, ifExists bool) (target, error) {
	t := op.find(name)
	switch {
	case t.object != nil:
		return t, op.lock(t.object, lock.Exclusive)
	case name.Table == "":
		return t, missingSchema(name.Namespace)
	case ifExists:
		op.notice(sqlerr.SuccessfulCompletion, "relation %q does not exist, skipping", name.Table)
		return t, nil
	}
	return t, sqlerr.New(sqlerr.UndefinedTable, "relation %q does not exist", name.Table)
}

func missingSchema(name string) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidSchemaName, "schema %q does not exist", name)
}

// must checks the kind that a statement has named.
func (t target) must(kind ddl.Kind) *sqlerr.Error {
	if t.kind() == kind {
		return nil
	}
	name := t.Name
	if t.index != nil {
		name = t.index.Name
	}
	return sqlerr.New(sqlerr.WrongObjectType, "%q is not %s", name, withArticle(kind))
}

// mustSuit is must for ALTER, where TABLE stands for any relation.
func (t target) mustSuit(kind ddl.Kind) error {
	if err := t.must(kind); err != nil && kind != ddl.Table {
		return err
	}
	return nil
}

func withArticle(kind ddl.Kind) string {
	if kind == ddl.Index {
		return "an index"
	}
	return "a " + noun(kind)
}

// unfit says that a relation's kind rules something out.
func (t target) unfit(format string, args ...any) error {
	plural := strings.Replace(noun(t.kind())+"s", "xs", "xes", 1)
	return sqlerr.New(sqlerr.WrongObjectType, format, args...).WithDetail("This operation is not supported for %s.", plural)
}

// useSchema returns the oid of a schema that is about to gain a member, and keeps others from dropping it.
func (op *operation) useSchema(name string) (uint32, error) {
	if name == ddl.TemporarySchema {
		op.tx.session.temporarySchema.CompareAndSwap(0, op.newOID())
		return op.tx.session.temporarySchema.Load(), nil
	}
	schema := op.named(0, name)
	if schema == nil {
		return 0, missingSchema(name)
	}
	return schema.OID, op.lock(schema, lock.Use)
}

// claim reserves a name that is free.
func (op *operation) claim(schema uint32, name string) error {
	switch {
	case op.named(schema, name) != nil && schema == 0:
		return sqlerr.New(sqlerr.DuplicateSchema, "schema %q already exists", name)
	case op.named(schema, name) != nil:
		return sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", name)
	case schema == 0 && (strings.HasPrefix(name, "pg_") || name == "information_schema"):
		return sqlerr.New(sqlerr.ReservedName, "unacceptable schema name %q", name).WithDetail(`The prefix "pg_" is reserved for system schemas.`)
	}
	return op.lockKey(nameKey(schema, name), lock.Exclusive)
}

// newRelation returns a relation that has its name, but is not in the draft yet.
func (op *operation) newRelation(kind ddl.Kind, name plan.TableName) (*object, error) {
	schema, err := op.useSchema(name.Namespace)
	if err == nil {
		err = op.claim(schema, name.Table)
	}
	if err != nil {
		return nil, err
	}
	return &object{OID: op.newOID(), Kind: kind, Schema: schema, Name: name.Table, Owner: op.work.User(), temporary: catalog.IsTemporary(name)}, nil
}

// save puts an object in the draft, and keeps others from redefining what it has come to need.
func (op *operation) save(o *object) error {
	before := op.object(o.OID)
	op.put(o.edit())
	for _, oid := range o.uses() {
		used := op.object(oid)
		switch {
		case before != nil && before.Query == o.Query && slices.Contains(before.uses(), oid): // a new query may read more columns
		case used == nil:
			return sqlerr.New(sqlerr.UndefinedTable, "could not open relation with OID %d", oid)
		case used.temporary && !o.temporary:
			return sqlerr.New(sqlerr.InvalidTableDefinition, "%s cannot depend on the temporary %s", op.title(o), op.title(used))
		default:
			if err := op.lock(used, lock.Use); err != nil {
				return err
			}
		}
	}
	return nil
}

func (op *operation) createSchema(s *ddl.CreateSchema) error {
	name := s.Name.Namespace
	if s.IfNotExists && op.named(0, name) != nil {
		op.notice(sqlerr.DuplicateSchema, "schema %q already exists, skipping", name)
		return nil
	}
	if err := op.claim(0, name); err != nil {
		return err
	}
	return op.save(&object{OID: op.newOID(), Kind: ddl.Schema, Name: name, Owner: cmp.Or(s.Owner, op.work.User())})
}

func (op *operation) setSchemaOwner(s *ddl.SetSchemaOwner) error {
	t, err := op.take(s.Name, false)
	if err == nil {
		schema := t.edit()
		schema.Owner = s.Role
		op.put(schema)
	}
	return err
}
