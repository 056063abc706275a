package system

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/oids"
)

// relation has only the details that have been loaded.
type relation struct {
	catalog.Relation
	oid    uint32
	space  *space
	loaded catalog.Detail
	// place is the relation's index in its source's known.
	place int
	// indexNamed has its indexes. In some catalogs two tables may each have an index of the same one.
	indexNamed map[string]*class
}

// class is a row of pg_class: a relation, or one of its indexes.
type class struct {
	*relation
	classOID  uint32
	className string
	isIndex   bool
}

// index returns the class's description with all details of its keys, or nil if it is no index.
func (c *class) index() *catalog.Index {
	if !c.isIndex {
		return nil
	}
	c.with(catalog.WithKeys)
	return c.listedIndex()
}

// listedIndex is index for what a listing tells.
func (c *class) listedIndex() *catalog.Index {
	if i := slices.IndexFunc(c.Indexes, func(x catalog.Index) bool { return x.Name == c.className }); i >= 0 {
		return &c.Indexes[i]
	}
	return &catalog.Index{Name: c.className} // it has just been dropped
}

// own returns the relation's row of pg_class.
func (r *relation) own() *class { return r.space.named[r.Name] }

// column returns the column with a number, or an empty one.
func (r *relation) column(number int) catalog.Column {
	columns := r.with(catalog.WithColumns).Columns
	if i := slices.IndexFunc(columns, func(c catalog.Column) bool { return c.Number == number }); i >= 0 {
		return columns[i]
	}
	return catalog.Column{}
}

// related returns another relation of the same catalog, or nil.
func (r *relation) related(name catalog.RelationName) *relation {
	if n := r.space.source.space(name.Namespace); n != nil {
		if c := n.member(name.Name); c != nil {
			return c.relation
		}
	}
	return nil
}

// oidOf returns the oid of another relation of the same catalog, without reading it.
func (r *relation) oidOf(name catalog.RelationName) uint32 {
	if name.Name == "" {
		return 0
	}
	return r.space.source.number(oids.Key{ID: name.ID, Namespace: name.Namespace, Table: name.Name})
}

func (r *relation) constraintOID(c *catalog.Constraint) uint32 {
	oid := r.space.source.number(oids.Key{ID: c.ID, Namespace: r.Namespace, Table: r.Name, Constraint: c.Name})
	if c.ID != 0 && slices.ContainsFunc(r.Indexes, func(x catalog.Index) bool { return x.ID == c.ID }) {
		return oid + derived // clients join pg_description by the oid alone
	}
	return oid
}

func (r *relation) merge(d *catalog.Relation, fresh catalog.Detail) {
	if fresh&catalog.WithColumns != 0 {
		r.Columns = d.Columns
	}
	if fresh&(catalog.WithIndexNames|catalog.WithKeys|catalog.WithSize) != 0 {
		r.Indexes = d.Indexes
	}
	if fresh&catalog.WithKeys != 0 {
		r.Constraints, r.ReferencedBy = d.Constraints, d.ReferencedBy
	}
	if fresh&catalog.WithDependencies != 0 {
		r.Reads, r.Sequence = d.Reads, d.Sequence
	}
	if fresh&catalog.WithQuery != 0 {
		r.Query = d.Query
	}
	if fresh&catalog.WithSize != 0 {
		r.Bytes = d.Bytes
	}
}

// load reads details of relations, with one call to each source.
func load(relations []*relation, detail catalog.Detail) {
	lacking := map[*source][]*relation{}
	for _, r := range relations {
		if detail&^r.loaded != 0 {
			lacking[r.space.source] = append(lacking[r.space.source], r)
		}
	}
	for src, batch := range lacking {
		selection := catalog.Selection{Detail: detail}
		for _, r := range batch {
			if !slices.Contains(selection.Namespaces, r.Namespace) {
				selection.Namespaces = append(selection.Namespaces, r.Namespace)
			}
			if len(batch) <= maxSelected {
				selection.Names = append(selection.Names, r.Name)
			}
			if detail&catalog.WithSize != 0 { // the indexes come anew, and must not lose what they had
				selection.Detail |= catalog.WithIndexNames | r.loaded&catalog.WithKeys
			}
		}
		src.read(selection, false)
		for _, r := range batch {
			r.loaded |= detail // even if it has just been dropped
		}
	}
}

// with loads details of a relation. A statement that keeps asking will want them of the next relations too,
// so each miss takes more of those along.
func (r *relation) with(detail catalog.Detail) *relation {
	if detail&^r.loaded == 0 {
		return r
	}
	src := r.space.source
	if src.misses == nil {
		src.misses = map[catalog.Detail]int{}
	}
	count := 1 << min(4*max(src.misses[detail]-1, 0), 30)
	src.misses[detail]++
	end := min(r.place+count, len(src.known))
	load(src.known[max(end-count, 0):end], detail)
	return r
}

// require is load for what a query has selected. A correlated subquery selects one relation after another.
func require(relations []*relation, detail catalog.Detail) {
	if len(relations) == 1 {
		relations[0].with(detail)
	}
	load(relations, detail)
}
