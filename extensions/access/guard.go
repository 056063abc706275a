package access

import (
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// guard holds a statement to the rights of one role.
type guard struct {
	actor
	s session
	// inView says that the names were resolved when a view was made, and so need no USAGE on their schemas.
	inView bool
	// namesOnly is for a query that is stored and not run.
	namesOnly bool
}

func (s session) guard() (guard, error) {
	a, err := directory{s.read()}.actor(s.User())
	return guard{actor: a, s: s}, err
}

func denied(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.InsufficientPrivilege, format, args...)
}

// target is an object with its catalog, and the kind that errors call it. One that does not exist has only a name.
type target struct {
	system.Object
	in   catalog.Definition
	noun ddl.Kind
	// relation is nil unless the catalog has described it.
	relation *catalog.Relation
}

func (t target) String() string {
	name := t.Name.Table
	switch t.Kind {
	case database:
		name = t.Name.Catalog
	case schema:
		name = t.Name.Namespace
	}
	return strings.ToLower(string(t.noun)) + " " + name
}

// find has the catalog describe an object. For an index it returns the table.
func (g guard) find(ctx context.Context, name plan.TableName, detail catalog.Detail) (t target, err error) {
	if t.in, err = g.s.Catalogs().Describe(name.Catalog); name.Namespace == "" || err != nil {
		t.Object, t.noun = databaseObject(name.Catalog), database
		return t, err
	}
	c, err := g.s.Scope().Catalog(name.Catalog)
	if err != nil {
		return t, err
	}
	if name.Table == "" {
		t.Object, err = describeExact(ctx, c, name.Namespace, "")
		t.Name, t.noun = name, ddl.Schema
		return t, err
	}
	if t.relation, err = describeRelation(ctx, c, name.Namespace, name.Table, detail); t.relation != nil {
		t.Object, t.noun = relationObject(c, t.relation), t.relation.Kind
	} else {
		t.Name, t.noun = name, ddl.Table
	}
	return t, err
}

// permit fails unless the role has one of the privileges.
func (g guard) permit(t target, anyOf ...string) error {
	if slices.Contains(anyOf, catalog.Ownership) {
		if !g.owns(t.Object) {
			return denied("must be owner of %s", t)
		}
	} else if t.Kind == "" || !slices.ContainsFunc(anyOf, func(p string) bool { return g.holds(t.in, t.Object, p, false) }) {
		return denied("permission denied for %s", t)
	}
	return nil
}

// reach checks the way to an object: CONNECT on its catalog, and for a relation USAGE on its schema.
func (g guard) reach(ctx context.Context, name plan.TableName) error {
	t, err := g.find(ctx, plan.TableName{Catalog: name.Catalog}, 0)
	if err == nil {
		err = g.permit(t, "CONNECT")
	}
	if err != nil || name.Table == "" || g.inView || catalog.IsSystemSchema(name.Namespace) {
		return err
	}
	name.Table = ""
	if known, ok := g.mountedSchema(t.in, name); ok && g.permit(known, "USAGE") == nil {
		return nil
	}
	if t, err = g.find(ctx, name, 0); err != nil {
		return err
	}
	return g.permit(t, "USAGE")
}

// mountedSchema spares a round trip to the source: it takes a schema's ID from its acl, unless several have the name.
func (g guard) mountedSchema(in catalog.Definition, name plan.TableName) (target, bool) {
	if in.Origin == catalog.Builtin {
		return target{}, false
	}
	t := target{Object: system.Object{Kind: schema, Name: name}, in: in, noun: ddl.Schema}
	acls, err := loadACLs(g.entries, aclsOf(in.ID)+"schema/")
	if acls = slices.DeleteFunc(acls, func(a *acl) bool { return a.Namespace != name.Namespace }); len(acls) == 1 {
		t.ID = acls[0].ID
	}
	return t, err == nil && len(acls) <= 1
}

// require is Session.Require. A session's temporary objects are its own.
func (g guard) require(ctx context.Context, name plan.TableName, anyOf ...string) error {
	if g.Superuser || catalog.IsTemporary(name) {
		return nil
	}
	t, err := g.find(ctx, name, 0)
	if err != nil {
		return err
	}
	if t.Kind == sequence && slices.Contains(anyOf, "USAGE") && g.fillsIdentity(ctx, name) {
		return nil
	}
	if err := g.reach(ctx, name); err != nil {
		return err
	}
	return g.permit(t, anyOf...)
}

// fillsIdentity reports whether a sequence numbers an identity column that the role may write, which takes no grant of its own.
func (g guard) fillsIdentity(ctx context.Context, name plan.TableName) bool {
	t, _ := g.find(ctx, name, catalog.WithDependencies)
	if t.relation == nil || t.relation.Sequence == nil || !t.relation.Sequence.Identity {
		return false
	}
	name.Namespace, name.Table = t.relation.Sequence.Owner.Namespace, t.relation.Sequence.Owner.Name
	return g.require(ctx, name, "INSERT", "UPDATE") == nil
}

// use requires every one of some privileges on a resolved table.
func (g guard) use(ctx context.Context, used plan.Table, allOf ...string) error {
	name := used.Name()
	if g.Superuser || catalog.IsTemporary(name) {
		return nil
	}
	if err := g.reach(ctx, name); err != nil || g.namesOnly {
		return err
	}
	if catalog.IsSystemSchema(name.Namespace) {
		switch name.Table {
		case "pg_authid", "pg_statistic":
			return denied("permission denied for table %s", name.Table)
		case "pg_shadow":
			return denied("permission denied for view pg_shadow")
		}
		return nil
	}
	// A mounted table has no owner, so what is known of it is enough to allow it. A refusal asks the source, in case that is old.
	in, err := g.s.Catalogs().Describe(name.Catalog)
	known := system.Object{Kind: table, ID: used.Schema().ID, Name: name}
	if err != nil || in.Origin != catalog.Builtin && !slices.ContainsFunc(allOf, func(p string) bool { return !g.holds(in, known, p, false) }) {
		return err
	}
	t, err := g.find(ctx, name, 0)
	for i := 0; i < len(allOf) && err == nil; i++ {
		err = g.permit(t, allOf[i])
	}
	return err
}
