package system

import (
	"slices"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/oids"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	pgCatalogOID = 11
	publicOID    = 2200
	// firstUserOID is the lowest oid of anything that is not built in.
	firstUserOID = 16384
	// A relation's row type and a view's rule have its oid plus derived, and so has a key that shares an ID with its index.
	derived = oids.End
)

// snapshot is what one statement has read of the catalogs. It reads as little as it can, and nothing twice.
// One goroutine uses it at a time.
type snapshot struct {
	*statement
	access  func() Access
	roles   []Role
	sources map[sourceKey]*source
	// classes has every relation and index so far, and a nil for an oid that is known to be neither.
	classes map[uint32]*class
	// constraints has the table of each constraint so far.
	constraints map[uint32]*relation
	// aliased is the sources whose schemas the built-in catalog shows, once it has been asked for.
	aliased []*source
	path    []*space
	printed map[printKey]printed
}

func newSnapshot(st *statement) *snapshot {
	return &snapshot{
		statement: st, access: sync.OnceValue(func() Access { return must(st.config.Access(st.session)) }),
		sources: map[sourceKey]*source{}, classes: map[uint32]*class{}, constraints: map[uint32]*relation{}, printed: map[printKey]printed{},
	}
}

func (s *snapshot) current() string { return s.session.CurrentCatalog() }

// spaces lists the namespaces of a catalog. Those of the built-in one include all others, unless own says not to.
func (s *snapshot) spaces(viewer string, own bool) []*space {
	all := slices.Concat(s.systemSource().spaces(), s.source(viewer, viewer).spaces())
	if viewer != catalog.BuiltinName {
		if temporary := s.source(catalog.BuiltinName, viewer).space(ddl.TemporarySchema); temporary != nil {
			all = append(all, temporary)
		}
	} else if !own {
		for _, aliased := range s.aliasedSources() {
			all = append(all, aliased.spaces()...)
		}
	}
	return all
}

func (s *snapshot) aliasedSources() []*source {
	if s.aliased != nil {
		return s.aliased
	}
	scope := s.session.Scope()
	var mounted []*catalog.Catalog
	for _, d := range scope.Manager().List() {
		if c, err := scope.Catalog(d.Name); err == nil && d.Origin != catalog.Builtin {
			mounted = append(mounted, c)
		}
	}
	s.aliased = []*source{}
	for i, listing := range s.mirror.Listings(s.ctx, scope.Manager(), mounted) {
		src := s.source(mounted[i].Name(), catalog.BuiltinName)
		if s.aliased = append(s.aliased, src); src.remote {
			src.listing, src.down = &listing, src.down || listing.Down
		}
	}
	return s.aliased
}

// source returns a catalog as seen from another, or the error 3D000.
func (s *snapshot) source(name, viewer string) *source {
	key := sourceKey{name: name, remote: name != viewer && name != catalog.BuiltinName}
	if s.sources[key] == nil {
		c := must(s.session.Scope().Catalog(name))
		src := &source{snapshot: s, sourceKey: key, catalog: c}
		if s.session.Scope().Written(c) && key.remote {
			src = s.source(name, name)
		}
		s.sources[key] = src
	}
	return s.sources[key]
}

// systemSource has the system relations, which are the same in every catalog.
func (s *snapshot) systemSource() *source {
	if src := s.sources[sourceKey{}]; src != nil {
		return src
	}
	src := &source{snapshot: s, byName: map[string]*space{}}
	s.sources[sourceKey{}] = src
	src.addSpace(catalog.NamespaceDescription{ID: pgCatalogOID, Name: catalog.PGCatalog, Comment: "system catalog schema"})
	src.addSpace(catalog.NamespaceDescription{ID: informationSchemaOID(), Name: catalog.InformationSchema})
	return src
}

func informationSchemaOID() uint32 { return stock.Relations()[len(stock.Relations())-1].Namespace }

func systemSchemaName(oid uint32) string {
	if oid == pgCatalogOID {
		return catalog.PGCatalog
	}
	return catalog.InformationSchema
}

// origin returns the source that gave out an oid and what it calls the object, or nil.
func (s *snapshot) origin(oid uint32, viewer string) (*source, oids.Key) {
	switch key, known := s.numbering.Key(oid); {
	case oid < firstUserOID && oid != publicOID:
		return s.systemSource(), oids.Key{ID: oid}
	case oid < oids.First:
		return s.source(catalog.BuiltinName, viewer), oids.Key{ID: oid}
	case known:
		if _, err := s.session.Scope().Catalog(key.Catalog); !sqlerr.Is(err, sqlerr.InvalidCatalogName) {
			return s.source(key.Catalog, viewer), key
		}
	}
	return nil, oids.Key{}
}

// classesOf returns those of some oids that are relations or indexes, of whichever catalog.
func (s *snapshot) classesOf(wanted []uint32, viewer string) (found []*class) {
	missing := map[*source][]oids.Key{}
	for _, oid := range wanted {
		if _, asked := s.classes[oid]; !asked {
			if src, key := s.origin(oid, viewer); src != nil {
				missing[src] = append(missing[src], key)
			}
		}
	}
	for src, keys := range missing {
		src.readKeys(keys)
	}
	for _, oid := range wanted {
		c := s.classes[oid]
		if s.classes[oid] = c; c != nil {
			found = append(found, c)
		}
	}
	return found
}

// class returns the relation or the index with an oid, or nil.
func (s *snapshot) class(oid uint32) *class {
	if c, asked := s.classes[oid]; asked {
		return c
	}
	s.classesOf([]uint32{oid}, s.current())
	return s.classes[oid]
}

// spaceOf returns the namespace with an oid, or nil.
func (s *snapshot) spaceOf(oid uint32) *space {
	if src, _ := s.origin(oid, s.current()); src != nil {
		if i := slices.IndexFunc(src.spaces(), func(n *space) bool { return n.oid == oid }); i >= 0 {
			return src.spaces()[i]
		}
	}
	return nil
}

// searched returns the namespaces in which a name with this qualifier is sought, in order.
func (s *snapshot) searched(qualifier []string) (spaces []*space) {
	if len(qualifier) == 0 && s.path != nil {
		return s.path
	}
	for _, namespace := range must(s.session.Scope().Searched(s.ctx, qualifier)) {
		src := s.systemSource()
		if !catalog.IsSystemSchema(namespace.Name) {
			src = s.source(namespace.Catalog.Name(), namespace.Catalog.Name())
		}
		if n := src.space(namespace.Name); n != nil {
			spaces = append(spaces, n)
		}
	}
	if len(qualifier) == 0 {
		s.path = spaces
	}
	return spaces
}

// isVisible reports whether a name alone finds the class.
func (s *snapshot) isVisible(c *class) bool {
	path := s.searched(nil)
	at := slices.IndexFunc(path, func(n *space) bool { return n.oid == c.space.oid })
	return at >= 0 && !slices.ContainsFunc(path[:at], func(n *space) bool { return n.member(c.className) != nil })
}

// constraint returns the constraint with an oid and its table, or nils.
func (s *snapshot) constraint(oid uint32) (*catalog.Constraint, *relation) {
	if oid > derived {
		if x := s.class(oid - derived); x != nil {
			x.index()
		}
	} else if src, key := s.origin(oid, s.current()); s.constraints[oid] == nil && src != nil && src.catalog != nil {
		var names []string
		if key.Table != "" {
			names = []string{key.Table}
		}
		load(src.find(src.spaces(), names, catalog.WithIndexNames), catalog.WithKeys)
	}
	if r := s.constraints[oid]; r != nil {
		for i := range r.Constraints {
			if r.constraintOID(&r.Constraints[i]) == oid {
				return &r.Constraints[i], r
			}
		}
	}
	return nil, nil
}
