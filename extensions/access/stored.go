package access

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// docs/storage.md describes these keys and their values.
const (
	rolePrefix    = "role/"
	lastRoleKey   = "last-role"
	memberPrefix  = "member/"
	aclPrefix     = "acl/"
	catalogPrefix = "catalog/"
)

// The kinds of object, as system.Object spells them.
const (
	database = "DATABASE"
	schema   = "SCHEMA"
	table    = "TABLE"
	sequence = "SEQUENCE"
	// index is the kind of what has no privileges.
	index = "INDEX"
)

// public stands for every role where an oid would.
const public = 0

// role is a stored role. The first superuser is not stored.
type role struct {
	OID                                                              uint32
	Superuser, Inherit, CreateRole, CreateDB, Replication, BypassRLS bool
	ConnectionLimit                                                  int
	Login                                                            bool `json:",omitempty"`
	// Verifier is what checks the password, as PostgreSQL spells it.
	Verifier   string    `json:",omitempty"`
	ValidUntil time.Time `json:",omitzero"`
}

// object is what an acl is about.
type object struct {
	// Catalog is a catalog's ID.
	Catalog, Kind string
	// ID is the object's own, or 0 in a catalog that knows only names. With one, Namespace may be out of date.
	ID               uint32 `json:",omitempty"`
	Namespace, Table string `json:",omitempty"`
}

func objectOf(d catalog.Definition, o system.Object) object {
	return object{Catalog: d.ID, Kind: o.Kind, ID: o.ID, Namespace: o.Name.Namespace, Table: o.Name.Table}
}

func aclsOf(catalogID string) string { return aclPrefix + url.PathEscape(catalogID) + "/" }

func (o object) key() string {
	switch prefix := aclsOf(o.Catalog); {
	case o.Kind == database:
		return prefix
	case o.ID == 0:
		return prefix + "named/" + url.PathEscape(o.Namespace) + "/" + url.PathEscape(o.Table)
	case o.Kind == schema:
		return fmt.Sprintf("%sschema/%08x", prefix, o.ID)
	default:
		return fmt.Sprintf("%srelation/%08x", prefix, o.ID)
	}
}

// is compares objects of one key. A source's ID alone will not do: after the catalog
// has been pointed at another database, it would give the grants to some other table.
func (o object) is(other object) bool {
	return o.Catalog == catalog.BuiltinName || o.Table == other.Table && (o.Kind != schema || o.Namespace == other.Namespace)
}

// acl is all the privileges on an object, its owner's too.
type acl struct {
	object
	// Owner is the role from which all grants stem. If it is 0, that role has made them all itself.
	Owner uint32 `json:",omitempty"`
	Items []item
}

func (a *acl) owner() uint32 {
	if a.Owner == 0 && len(a.Items) > 0 {
		return a.Items[0].Grantor
	}
	return a.Owner
}

// prune removes the grants that no chain of grant options leads to from the owner, and reports whether there were any.
func (a *acl) prune() (pruned bool) {
	for _, it := range slices.Clone(a.Items) {
		for _, privilege := range it.Privileges {
			if !slices.Contains(a.grantors(privilege), it.Grantor) {
				a.revoke(it.Grantee, it.Grantor, []string{privilege}, false)
				pruned = true
			}
		}
	}
	return pruned
}

// grantors returns the roles that may pass a privilege on.
func (a *acl) grantors(privilege string) []uint32 {
	roles := []uint32{a.owner()}
	for i := 0; i < len(roles); i++ {
		for _, it := range a.Items {
			if it.Grantor == roles[i] && slices.Contains(it.Grantable, privilege) && !slices.Contains(roles, it.Grantee) {
				roles = append(roles, it.Grantee)
			}
		}
	}
	return roles
}

// item is what one role has given another. Grantable is a part of Privileges.
type item struct {
	Grantee, Grantor uint32
	Privileges       []string
	Grantable        []string `json:",omitempty"`
}

func (a *acl) item(grantee, grantor uint32) *item {
	i := slices.IndexFunc(a.Items, func(it item) bool { return it.Grantee == grantee && it.Grantor == grantor })
	if i < 0 {
		i, a.Items = len(a.Items), append(a.Items, item{Grantee: grantee, Grantor: grantor})
	}
	return &a.Items[i]
}

func (a *acl) grant(grantee, grantor uint32, privileges []string, grantable bool) {
	it := a.item(grantee, grantor)
	if it.Privileges = append(without(it.Privileges, privileges), privileges...); grantable {
		it.Grantable = append(without(it.Grantable, privileges), privileges...)
	}
}

func (a *acl) revoke(grantee, grantor uint32, privileges []string, onlyOption bool) {
	it := a.item(grantee, grantor)
	if it.Grantable = without(it.Grantable, privileges); !onlyOption {
		it.Privileges = without(it.Privileges, privileges)
	}
	a.Items = slices.DeleteFunc(a.Items, func(it item) bool { return len(it.Privileges) == 0 })
}

func without(list, removed []string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(privilege string) bool { return slices.Contains(removed, privilege) })
}

func (it item) names(role uint32) bool { return it.Grantee == role || it.Grantor == role }

// load returns nil if there is no such key.
func load[T any](e store.Entries, key string) (*T, error) {
	stored := e.Get(key)
	if stored == nil {
		return nil, nil
	}
	value := new(T)
	if err := json.Unmarshal(stored, value); err != nil {
		return nil, sqlerr.New(sqlerr.DataCorrupted, "the stored entry %q of the extension access is damaged: %w", key, err)
	}
	return value, nil
}

func save(d *store.Draft, key string, value any) error {
	stored, err := json.Marshal(value)
	if err == nil {
		d.Put(key, stored)
	}
	return err
}

func loadACLs(e store.Entries, prefix string) (acls []*acl, _ error) {
	for key := range e.Under(prefix) {
		a, err := load[acl](e, key)
		if err != nil {
			return nil, err
		}
		acls = append(acls, a)
	}
	return acls, nil
}
