package access

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// follow keeps the acls of a catalog in step with DDL there.
func (s session) follow(ctx context.Context, statement ddl.Statement) error {
	names, owners := statement.Objects(), newOwners(statement)
	for _, role := range owners {
		if _, err := roleOID(s.read(), role); err != nil {
			return err
		}
	}
	if owners != nil && names[0].Catalog == catalog.BuiltinName {
		return s.followOwner(ctx, names[0])
	} else if _, alters := statement.(*ddl.AlterTable); alters {
		return nil
	}
	if len(names) == 0 || len(names) == 1 && catalog.IsTemporary(names[0]) {
		return nil
	}
	name := names[0]
	d, err := s.Catalogs().Describe(name.Catalog)
	if err != nil || s.read().Get(catalogPrefix+d.ID) == nil {
		return nil // it has no acls, or has just been dropped
	}
	switch st := statement.(type) {
	case *ddl.Drop:
		if st.Kind != ddl.Index {
			return s.forgetDropped(ctx, d)
		}
	case *ddl.CreateTable:
		return s.forgetName(d, name)
	case *ddl.CreateSchema:
		if !st.IfNotExists {
			return s.forgetName(d, name)
		}
	case *ddl.SetSchema:
		return s.move(ctx, d, name, plan.TableName{Namespace: st.To, Table: name.Table})
	case *ddl.Rename:
		if st.Kind == ddl.Schema {
			return s.move(ctx, d, name, plan.TableName{Namespace: st.To})
		} else if st.Part == (ddl.Part{}) {
			return s.move(ctx, d, name, plan.TableName{Namespace: name.Namespace, Table: st.To})
		}
	}
	return nil
}

// forgetName keeps a new object from getting the grants of one that was dropped at the source.
func (s session) forgetName(d catalog.Definition, name plan.TableName) error {
	key := object{Catalog: d.ID, Namespace: name.Namespace, Table: name.Table}.key()
	if s.read().Get(key) == nil {
		return nil
	}
	return s.edit(func(draft *store.Draft) error {
		draft.Delete(key)
		return nil
	})
}

// move follows a change of name.
func (s session) move(ctx context.Context, d catalog.Definition, from, to plan.TableName) error {
	if d.Origin == catalog.Builtin { // only oids count there
		return nil
	}
	c, err := s.Scope().Catalog(d.Name)
	if err != nil {
		return err
	}
	moved, err := describeExact(ctx, c, to.Namespace, to.Table)
	if moved.Kind == "" || moved.Kind == index || err != nil {
		return err
	}
	old := objectOf(d, moved)
	old.Namespace, old.Table = from.Namespace, from.Table
	return s.edit(func(draft *store.Draft) error {
		// The keys of a schema's tables start with its own, if they go by name.
		acls, err := loadACLs(draft.Entries, old.key())
		for _, a := range acls {
			if old.ID == 0 && old.Kind == schema || a.is(old) {
				draft.Delete(a.key())
				a.Namespace, a.Table = to.Namespace, cmp.Or(to.Table, a.Table)
				err = cmp.Or(err, save(draft, a.key(), a))
			}
		}
		return err
	})
}

// forgetDropped removes the acls of all that a catalog no longer has, since a DROP takes along more than it names.
func (s session) forgetDropped(ctx context.Context, d catalog.Definition) error {
	// An acl is committed after its object. So it must be read first, or a new object would seem to have gone.
	entries := s.read()
	s.Scope().Renew()
	acls, err := loadACLs(entries, aclsOf(d.ID))
	if err != nil {
		return err
	}
	present, err := s.present(ctx, d, acls)
	if acls = slices.DeleteFunc(acls, func(a *acl) bool { return present[a.key()].Kind != "" }); len(acls) == 0 || err != nil {
		return err
	}
	return s.edit(func(draft *store.Draft) error {
		for _, a := range acls {
			if key := a.key(); a.ID != 0 || bytes.Equal(draft.Get(key), entries.Get(key)) {
				draft.Delete(key)
			}
		}
		return nil
	})
}

// forgetDroppedCatalogs leaves the acls of a static catalog, which may come back to the configuration.
func (s session) forgetDroppedCatalogs() error {
	entries := s.read()
	mounted := s.Catalogs().List()
	for key := range entries.Under(catalogPrefix) {
		id := strings.TrimPrefix(key, catalogPrefix)
		origin, err := load[catalog.Origin](entries, key)
		if err == nil && *origin == catalog.FromSQL && !slices.ContainsFunc(mounted, func(d catalog.Definition) bool { return d.ID == id }) {
			err = s.edit(func(d *store.Draft) error {
				for key := range d.Under(aclsOf(id)) {
					d.Delete(key)
				}
				d.Delete(key)
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
