package system

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/internal/naming"
	"github.com/pgweir/pgweir/catalog/system/internal/oids"
	"github.com/pgweir/pgweir/sql/ddl"
)

// space is a namespace.
type space struct {
	catalog.NamespaceDescription
	oid    uint32
	source *source
	// named has the relations and indexes so far, and a nil for a name that is known to be neither.
	named map[string]*class
	// all has every relation if listed, with the details of listedWith at least.
	all        []*relation
	listed     bool
	listedWith catalog.Detail
	// owned has the sequences by their owners, once one has been asked for.
	owned map[ownerColumn]*relation
}

func (n *space) isSystem() bool { return n.source.catalog == nil }

func (n *space) isTemporary() bool {
	return n.source.name == catalog.BuiltinName && n.Name == ddl.TemporarySchema
}

// isIn reports whether the namespace belongs to a catalog under its own name.
func (n *space) isIn(viewer string) bool {
	return n.source.name == viewer || n.isSystem() || n.isTemporary()
}

// nameIn returns the namespace's name as seen from a catalog.
func (n *space) nameIn(viewer string) string {
	switch {
	case n.isTemporary():
		return naming.TemporarySchema
	case n.isIn(viewer):
		return n.Name
	}
	return n.source.name + "." + n.Name
}

// add merges a description with what is known of the relation.
func (n *space) add(d *catalog.Relation, detail catalog.Detail) *relation {
	src := n.source
	var r *relation
	if known := n.named[d.Name]; known != nil && !known.isIndex {
		r = known.relation
		r.merge(d, detail&^r.loaded)
	} else {
		r = &relation{Relation: *d, oid: src.number(oids.Key{ID: d.ID, Namespace: d.Namespace, Table: d.Name}), space: n, place: len(src.known)}
		src.known, r.indexNamed = append(src.known, r), map[string]*class{}
		n.addClass(&class{relation: r, classOID: r.oid, className: r.Name})
	}
	r.loaded |= detail
	for _, x := range r.Indexes {
		if r.indexNamed[x.Name] == nil {
			oid := src.number(oids.Key{ID: x.ID, Namespace: r.Namespace, Table: r.Name, Index: x.Name})
			r.indexNamed[x.Name] = &class{relation: r, classOID: oid, className: x.Name, isIndex: true}
			n.addClass(r.indexNamed[x.Name])
		}
	}
	for i := range r.Constraints {
		src.constraints[r.constraintOID(&r.Constraints[i])] = r
	}
	return r
}

func (n *space) addClass(c *class) {
	if !c.isIndex || n.named[c.className] == nil {
		n.named[c.className] = c
	}
	if n.source.classes[c.classOID] == nil {
		n.source.classes[c.classOID] = c
	}
}

func (n *space) isListed(detail catalog.Detail) bool { return n.listed && detail&^n.listedWith == 0 }

// member returns the relation or the index with a name, or nil.
func (n *space) member(name string) *class {
	if n.named[name] == nil && !n.isListed(catalog.WithIndexNames) {
		n.source.find([]*space{n}, []string{name}, 0)
	}
	return n.named[name]
}
