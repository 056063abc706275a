package warehouse

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
)

// view is the warehouse as one statement sees it.
type view struct {
	seal.Mark
	tx      *transaction
	draft   draft
	version int
	unpin   func()
}

func (v *view) Close() { v.unpin() }

// schemaOID returns 0 if the session sees no such schema.
func (s *session) schemaOID(in state, name string) uint32 {
	if name == ddl.TemporarySchema {
		return s.temporarySchema.Load()
	}
	if schema := in.named(0, name); schema != nil {
		return schema.OID
	}
	return 0
}

func (s state) nameOf(o *object) plan.TableName {
	name := plan.TableName{Catalog: catalog.BuiltinName, Namespace: ddl.TemporarySchema, Table: o.Name}
	if !o.temporary {
		name.Namespace = s.object(o.Schema).Name
	}
	return name
}

func (v *view) names(schema uint32) (names []string) {
	for key, o := range under[*object](v.draft.tree, nameKey(schema, "")) {
		if key == nameKey(schema, o.Name) {
			names = append(names, o.Name)
		}
	}
	return names
}

func (v *view) Namespaces(context.Context) ([]string, error) { return v.names(0), nil }

func (v *view) Tables(_ context.Context, namespace string) ([]string, error) {
	if schema := v.tx.session.schemaOID(v.draft.state, namespace); schema != 0 {
		return v.names(schema), nil
	}
	return nil, nil
}

// find returns the relation of that name, the table of an index of that name, or nil.
func (s *session) find(in state, namespace, name string) *object {
	if schema := s.schemaOID(in, namespace); schema != 0 {
		return in.named(schema, name)
	}
	return nil
}

func (v *view) Table(_ context.Context, namespace, name string) (plan.Table, error) {
	if o := v.tx.session.find(v.draft.state, namespace, name); o != nil && o.Name == name {
		return v.relation(o), nil
	}
	return nil, nil
}

func (v *view) HasIndex(_ context.Context, namespace, name string) (bool, error) {
	o := v.tx.session.find(v.draft.state, namespace, name)
	return o != nil && o.Name != name, nil
}

func (v *view) ByOID(oid uint32) catalog.Stored {
	o := v.draft.object(oid)
	if o == nil || o.Kind == ddl.Schema || o.temporary && o.Schema != v.tx.session.temporarySchema.Load() {
		return nil
	}
	return v.relation(o)
}

func (v *view) LastSequence() catalog.Sequence {
	s := v.tx.session
	s.mu.Lock()
	defer s.mu.Unlock()
	last, _ := v.ByOID(s.last).(catalog.Sequence)
	return last
}
