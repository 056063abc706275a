package system

import (
	"context"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/mirror"
	"github.com/pgweir/pgweir/catalog/system/internal/oids"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// maxLookups is how often a source is asked for single relations before it is listed instead.
	maxLookups = 16
	// maxSelected is the most relations that are named to a source. For more, it describes their namespaces.
	maxSelected = 500
	everyDetail = ^catalog.Detail(0)
)

type sourceKey struct {
	name string
	// remote says that the catalog is seen from another, whose queries it must not fail or hold up.
	remote bool
}

// source is a catalog as a snapshot reads it.
type source struct {
	*snapshot
	sourceKey
	// catalog is nil for the system relations.
	catalog *catalog.Catalog
	// listing is the mirror's, if remote.
	listing *mirror.Listing

	all    []*space
	byName map[string]*space
	known  []*relation
	// lookups counts the readings of single relations, and misses those of each set of details.
	lookups int
	misses  map[catalog.Detail]int
	down    bool
}

func (src *source) number(key oids.Key) uint32 {
	if src.catalog == nil {
		return key.ID
	}
	key.Catalog = src.name
	return must(src.oid(key))
}

func (src *source) spaces() []*space {
	if src.byName != nil {
		return src.all
	}
	var described []catalog.NamespaceDescription
	if !src.remote {
		described = must(src.catalog.DescribeNamespaces(src.ctx))
	} else if src.aliasedSources(); src.listing != nil {
		described = src.listing.Namespaces
	}
	src.byName = map[string]*space{}
	for _, d := range described {
		if !catalog.IsSystemSchema(d.Name) {
			src.addSpace(d)
		}
	}
	return src.all
}

func (src *source) addSpace(d catalog.NamespaceDescription) {
	n := &space{NamespaceDescription: d, oid: src.number(oids.Key{ID: d.ID, Namespace: d.Name}), source: src, named: map[string]*class{}}
	src.all, src.byName[d.Name] = append(src.all, n), n
}

// space returns the namespace with the source's own name, or nil.
func (src *source) space(name string) *space {
	src.spaces()
	return src.byName[name]
}

var systemRelations = sync.OnceValue(func() (described []*catalog.Relation) {
	for _, r := range stock.Relations() {
		d := &catalog.Relation{RelationName: catalog.RelationName{ID: r.OID, Namespace: systemSchemaName(r.Namespace), Name: r.Name}, Kind: ddl.Table, Rows: -1}
		if r.View {
			d.Kind = ddl.View
		}
		for i, c := range r.Columns {
			d.Columns = append(d.Columns, catalog.Column{Number: i + 1, Name: c.Name, Type: c.Type, NotNull: c.NotNull})
		}
		described = append(described, d)
	}
	return described
})

// read asks the source, and returns the selected relations. mirrored lets a remote one answer from its listing.
func (src *source) read(selection catalog.Selection, mirrored bool) (found []*relation) {
	if selection.Detail&catalog.WithKeys != 0 {
		selection.Detail |= catalog.WithColumns | catalog.WithIndexNames
	}
	var described []*catalog.Relation
	picked := func(all []*catalog.Relation) []*catalog.Relation {
		return slices.DeleteFunc(slices.Clone(all), func(r *catalog.Relation) bool { return !selection.Picks(r) })
	}
	switch src.spaces(); {
	case src.catalog == nil:
		described, selection.Detail = picked(systemRelations()), everyDetail
	case !src.remote:
		described = must(src.catalog.DescribeRelations(src.ctx, selection))
	case mirrored && src.listing != nil:
		described, selection.Detail = picked(src.listing.Relations), catalog.WithIndexNames
	case !src.down && len(src.all) > 0:
		var err error
		described, err = src.mirror.Describe(src.ctx, src.catalog, selection)
		if src.down = must(err != nil, context.Cause(src.ctx)); src.down {
			src.session.Notice(sqlerr.New(sqlerr.Warning, `catalog "%s" could not be described, and is left out`, src.name).WithDetail("%v", err))
		}
	}
	for _, d := range described {
		if n := src.byName[d.Namespace]; n != nil {
			found = append(found, n.add(d, selection.Detail))
		}
	}
	return found
}

// find returns the relations of some of the source's namespaces: all, or those that have, or have an index of, one of some names.
// detail is WithIndexNames or nothing.
func (src *source) find(spaces []*space, names []string, detail catalog.Detail) (found []*relation) {
	if names != nil && len(names) <= maxSelected && src.lookups < maxLookups {
		src.readNames(spaces, names, true)
	} else if names != nil {
		src.list(spaces, catalog.WithIndexNames)
	} else {
		src.list(spaces, detail)
	}
	seen := map[*relation]bool{}
	for _, n := range spaces {
		if names == nil {
			found = append(found, n.all...)
		}
		for _, name := range names {
			if c := n.named[name]; c != nil && !seen[c.relation] {
				found, seen[c.relation] = append(found, c.relation), true
			}
		}
	}
	return found
}

func (src *source) list(spaces []*space, detail catalog.Detail) {
	selection := catalog.Selection{Detail: detail}
	for _, n := range spaces {
		if !n.isListed(detail) {
			selection.Namespaces = append(selection.Namespaces, n.Name)
		}
	}
	if selection.Namespaces == nil {
		return
	}
	bySpace := map[*space][]*relation{}
	for _, r := range src.read(selection, true) {
		bySpace[r.space] = append(bySpace[r.space], r)
	}
	for _, name := range selection.Namespaces {
		n := src.byName[name]
		n.all, n.listed, n.listedWith = bySpace[n], true, detail
	}
}

// readNames reads what has not been asked for yet.
func (src *source) readNames(spaces []*space, names []string, mirrored bool) {
	selection := catalog.Selection{Names: names, Detail: catalog.WithIndexNames}
	for _, n := range spaces {
		isNew := func(name string) bool {
			_, asked := n.named[name]
			return !asked
		}
		if !n.isListed(catalog.WithIndexNames) && slices.ContainsFunc(names, isNew) {
			selection.Namespaces = append(selection.Namespaces, n.Name)
		}
	}
	if selection.Namespaces == nil {
		return
	}
	src.lookups++
	src.read(selection, mirrored)
	for _, n := range spaces {
		for _, name := range names {
			if n.named[name] == nil {
				n.named[name] = nil
			}
		}
	}
}

// readKeys reads the relations that some oids were given to, or to whose indexes.
func (src *source) readKeys(keys []oids.Key) {
	if src.lookups++; src.lookups > maxLookups || len(keys) > maxSelected {
		src.list(src.spaces(), catalog.WithIndexNames)
		return
	}
	byID, byName := catalog.Selection{Detail: catalog.WithIndexNames}, catalog.Selection{Detail: catalog.WithIndexNames}
	indexed := false
	for _, key := range keys {
		if key.ID != 0 {
			byID.IDs = append(byID.IDs, key.ID)
		} else if key.Table != "" {
			byName.Namespaces, byName.Names, indexed = append(byName.Namespaces, key.Namespace), append(byName.Names, key.Table), indexed || key.Index != ""
		}
	}
	if byID.IDs != nil {
		src.read(byID, false)
	}
	if indexed { // a catalog that is described table by table tells of indexes only then
		byName.Detail = catalog.WithKeys
	}
	if byName.Names != nil {
		byName.Namespaces = slices.Compact(slices.Sorted(slices.Values(byName.Namespaces)))
		src.read(byName, false)
	}
}
