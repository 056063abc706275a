package access

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
)

// define checks DDL. A kind that it does not know is for superusers.
func (g guard) define(ctx context.Context, statement ddl.Statement) error {
	if g.Superuser || statement == nil {
		return nil
	}
	names := statement.Objects()
	switch st := statement.(type) {
	case *ddl.Truncate:
		return g.truncate(ctx, st)
	case *ddl.Lock:
		anyOf := append([]string{"UPDATE", "DELETE", "TRUNCATE"}, lockedBy[st.Mode]...)
		return each(names, func(name plan.TableName) error { return g.require(ctx, name, anyOf...) })
	}
	// What a role made at a source would not be its own, and a view there would read with the catalog's credentials.
	if i := slices.IndexFunc(names, func(name plan.TableName) bool { return name.Catalog != catalog.BuiltinName }); i >= 0 {
		return denied(`must be superuser to run %s in catalog "%s"`, statement.Tag(), names[i].Catalog)
	}
	switch st := statement.(type) {
	case *ddl.CreateSchema:
		return cmp.Or(g.require(ctx, plan.TableName{Catalog: st.Name.Catalog}, "CREATE"), g.giveTo(cmp.Or(st.Owner, g.name)))
	case *ddl.SetSchemaOwner:
		return cmp.Or(g.own(ctx, st.Name), g.giveTo(st.Role), g.require(ctx, plan.TableName{Catalog: st.Name.Catalog}, "CREATE"))
	case *ddl.CreateTable:
		return g.createTable(ctx, st)
	case *ddl.CreateView:
		if st.Replace {
			return cmp.Or(g.create(ctx, st.Name), g.own(ctx, st.Name))
		}
		return g.create(ctx, st.Name)
	case *ddl.CreateSequence:
		return cmp.Or(g.create(ctx, st.Name), g.attach(ctx, st.Options))
	case *ddl.AlterSequence:
		return cmp.Or(g.own(ctx, st.Name), g.attach(ctx, st.Options))
	case *ddl.AlterTable:
		return cmp.Or(g.own(ctx, st.Name), each(st.Changes, func(c ddl.Change) error { return g.alter(ctx, st.Name, c) }))
	case *ddl.SetSchema:
		return cmp.Or(g.own(ctx, st.Name), g.create(ctx, plan.TableName{Catalog: st.Name.Catalog, Namespace: st.To}))
	case *ddl.Rename:
		if st.Kind == ddl.Schema {
			return cmp.Or(g.own(ctx, st.Name), g.require(ctx, plan.TableName{Catalog: st.Name.Catalog}, "CREATE"))
		} else if st.Part == (ddl.Part{}) {
			return cmp.Or(g.own(ctx, st.Name), g.create(ctx, st.Name))
		}
		return g.own(ctx, st.Name)
	case *ddl.Drop:
		return each(names, func(name plan.TableName) error {
			if name.Table != "" && g.require(ctx, schemaOf(name), catalog.Ownership) == nil {
				return nil
			}
			return g.own(ctx, name)
		})
	case *ddl.Vacuum, *ddl.Refresh, *ddl.CreateIndex, *ddl.Comment:
		if len(names) > 0 {
			return each(names, func(name plan.TableName) error { return g.own(ctx, name) })
		}
	}
	return denied("must be superuser to run this %s", statement.Tag())
}

// lockedBy has the privileges that allow a weak lock, beside those that allow any.
var lockedBy = map[string][]string{"ACCESS SHARE": {"SELECT", "INSERT"}, "ROW SHARE": {"INSERT"}, "ROW EXCLUSIVE": {"INSERT"}}

func each[T any](items []T, check func(T) error) (err error) {
	for i := 0; i < len(items) && err == nil; i++ {
		err = check(items[i])
	}
	return err
}

func schemaOf(name plan.TableName) plan.TableName {
	return plan.TableName{Catalog: name.Catalog, Namespace: name.Namespace}
}

// own requires ownership of an object that exists. The statement itself says what is wrong with one that does not.
func (g guard) own(ctx context.Context, name plan.TableName) error {
	if t, err := g.find(ctx, name, 0); err != nil || t.Kind == "" && !catalog.IsSystemSchema(name.Namespace) {
		return err
	}
	return g.require(ctx, name, catalog.Ownership)
}

// create requires the right to put a relation in its schema.
func (g guard) create(ctx context.Context, name plan.TableName) error {
	if catalog.IsTemporary(name) {
		return g.require(ctx, plan.TableName{Catalog: g.s.CurrentCatalog()}, "TEMPORARY")
	}
	return g.require(ctx, schemaOf(name), "CREATE")
}

func (g guard) createTable(ctx context.Context, st *ddl.CreateTable) error {
	for key := range st.Options {
		if strings.HasSuffix(key, "location") || strings.HasSuffix(key, "path") {
			return denied("must be superuser to give a table a %s", key)
		}
	}
	return cmp.Or(g.create(ctx, st.Name), each(st.Constraints, func(c ddl.Constraint) error { return g.refer(ctx, st.Name, c) }))
}

func (g guard) refer(ctx context.Context, from plan.TableName, c ddl.Constraint) error {
	if c.Kind != ddl.ForeignKey || c.References == from {
		return nil
	}
	return g.require(ctx, c.References, "REFERENCES")
}

func (g guard) attach(ctx context.Context, options ddl.SequenceOptions) error {
	if options.OwnedBy == nil || *options.OwnedBy == (ddl.ColumnName{}) {
		return nil
	}
	return g.own(ctx, options.OwnedBy.Table)
}

func (g guard) alter(ctx context.Context, name plan.TableName, change ddl.Change) error {
	switch c := change.(type) {
	case *ddl.AddConstraint:
		return g.refer(ctx, name, c.Constraint)
	case *ddl.SetOwner:
		heir, err := g.directory.actor(c.Role)
		if err = cmp.Or(err, g.giveTo(c.Role)); err != nil {
			return err
		}
		return guard{actor: heir, s: g.s}.create(ctx, name)
	}
	return nil
}

// giveTo requires the right to make a role an owner. Else a role could give a view away, and read with the new owner's rights.
func (g guard) giveTo(role string) error {
	_, err := roleOID(g.entries, role)
	if err == nil && !g.MayBecome(g.name, role) {
		return denied(`must be able to SET ROLE "%s"`, role)
	}
	return err
}

// truncate checks the tables that CASCADE reaches too.
func (g guard) truncate(ctx context.Context, st *ddl.Truncate) error {
	names := slices.Clone(st.Names)
	for i := 0; i < len(names); i++ {
		err := g.require(ctx, names[i], "TRUNCATE")
		if err == nil && st.RestartIdentity {
			err = g.require(ctx, names[i], catalog.Ownership)
		}
		var t target
		if err == nil && st.Cascade {
			t, err = g.find(ctx, names[i], catalog.WithColumns|catalog.WithKeys)
		}
		if err != nil {
			return err
		} else if t.relation == nil {
			continue
		}
		for _, r := range t.relation.ReferencedBy {
			if name := (plan.TableName{Catalog: names[i].Catalog, Namespace: r.Namespace, Table: r.Name}); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return nil
}
