package system

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
)

// The oids of the tables of pg_catalog that pg_description and pg_depend point into.
const (
	pgTypeOID       = 1247
	pgClassOID      = 1259
	pgAttrdefOID    = 2604
	pgConstraintOID = 2606
	pgNamespaceOID  = 2615
	pgRewriteOID    = 2618
)

func (c *class) comment() string {
	if c.isIndex {
		return c.listedIndex().Comment
	}
	return c.Comment
}

func (n *space) comment() string {
	if n.oid == publicOID && n.Comment == "" {
		return "standard public schema"
	}
	return n.Comment
}

func eachDescription(q *query, yield func(item)) {
	add := func(table int, oid uint32, column int, comment string) {
		if comment != "" {
			yield(item{record: fields{"classoid": table, "objoid": oid, "objsubid": column, "description": comment}})
		}
	}
	wanted := q.oids("objoid")
	if wanted != nil && !slices.ContainsFunc(wanted, func(oid uint32) bool { return oid >= firstUserOID || oid == publicOID || oid == pgCatalogOID }) {
		return
	}
	if q.accepts("classoid", int64(pgNamespaceOID)) {
		for _, n := range q.spaces(q.viewer, false) {
			add(pgNamespaceOID, n.oid, 0, n.comment())
		}
	}
	if q.accepts("classoid", int64(pgClassOID)) {
		onlyWhole := slices.Equal(listed[int64](q, "objsubid"), []int64{0})
		for _, r := range q.relationsAmong(wanted, choose(onlyWhole, 0, catalog.WithColumns)|catalog.WithIndexNames) {
			for _, c := range append(r.indexClasses(), r.own()) {
				add(pgClassOID, c.classOID, 0, c.comment())
			}
			for _, c := range r.Columns {
				add(pgClassOID, r.oid, c.Number, c.Comment)
			}
		}
	}
	if !q.accepts("classoid", int64(pgConstraintOID)) {
		return
	}
	// A query that has the oid of a constraint has mostly just read that constraint.
	var tables []uint32
	for _, oid := range wanted {
		if r := q.constraints[oid]; r != nil {
			tables = append(tables, r.oid)
		} else if oid >= firstUserOID && q.classes[oid] == nil && q.spaceOf(oid) == nil {
			if _, r := q.constraint(oid); r != nil {
				tables = append(tables, r.oid)
			}
		}
	}
	if wanted != nil && tables == nil {
		return
	}
	for _, r := range q.relationsAmong(tables, catalog.WithKeys) {
		for i, c := range r.Constraints {
			add(pgConstraintOID, r.constraintOID(&r.Constraints[i]), 0, c.Comment)
		}
	}
}

// dependents returns the relations that the wanted objects belong to, or nil for all.
func (q *query) dependents() []uint32 {
	wanted := q.oids("objid")
	for i, oid := range wanted {
		if r := q.constraints[oid]; r != nil {
			wanted[i] = r.oid
		} else if wanted[i] = oid % derived; wanted[i] >= firstUserOID && q.class(wanted[i]) == nil {
			return nil
		}
	}
	return wanted
}

// eachDependency leaves out the aliased schemas unless it is asked for an object of theirs: dbt reads all of pg_depend in each run.
func eachDependency(q *query, yield func(item)) {
	wants := func(table int64) bool { return q.accepts("classid", table) }
	q.own = true
	detail := choose(wants(pgClassOID) || wants(pgConstraintOID) || wants(pgAttrdefOID), catalog.WithKeys, 0)
	relations := slices.DeleteFunc(q.relationsAmong(q.dependents(), 0), func(r *relation) bool {
		return r.space.isSystem() || detail == 0 && !wants(pgTypeOID) && r.Kind == ddl.Table
	})
	require(relations, detail|catalog.WithDependencies)
	for _, r := range relations {
		r.dependencies(func(table int, oid uint32, onTable int, on uint32, columns []int, kind rune) {
			for _, column := range choose(len(columns) > 0, columns, []int{0}) {
				yield(item{record: fields{"classid": table, "objid": oid, "refclassid": onTable, "refobjid": on, "refobjsubid": column, "deptype": kind}})
			}
		})
	}
}

// dependencies tells what a relation and each of its parts depend on.
func (r *relation) dependencies(add func(table int, oid uint32, onTable int, on uint32, columns []int, kind rune)) {
	add(pgClassOID, r.oid, pgNamespaceOID, r.space.oid, nil, 'n')
	if rowType := r.own().rowType(); rowType != 0 {
		add(pgTypeOID, rowType, pgClassOID, r.oid, nil, 'i')
	}
	if r.Kind == ddl.View || r.Kind == ddl.MaterializedView {
		add(pgRewriteOID, r.oid+derived, pgClassOID, r.oid, nil, 'i')
	}
	for _, read := range r.Reads {
		add(pgRewriteOID, r.oid+derived, pgClassOID, r.oidOf(read.RelationName), read.Columns, 'n')
	}
	if q := r.Sequence; q != nil && q.OwnerColumn != 0 {
		add(pgClassOID, r.oid, pgClassOID, r.oidOf(q.Owner), []int{q.OwnerColumn}, choose(q.Identity, 'i', 'a'))
	}
	for i, c := range r.Columns {
		if c.Default.SQL != "" {
			add(pgAttrdefOID, defaultOID(r, &r.Columns[i]), pgClassOID, r.oid, []int{c.Number}, choose(c.Generated, 'i', 'a'))
		}
	}
	if r.loaded&catalog.WithKeys == 0 {
		return
	}
	keyOf := map[*class]uint32{}
	for i, c := range r.Constraints {
		oid, x := r.constraintOID(&r.Constraints[i]), r.keyIndex(&c)
		add(pgConstraintOID, oid, pgClassOID, r.oid, c.Columns, 'a')
		if c.Kind != ddl.ForeignKey {
			keyOf[x] = oid
		} else if add(pgConstraintOID, oid, pgClassOID, r.oidOf(c.References), c.Referenced, 'n'); x != nil {
			add(pgConstraintOID, oid, pgClassOID, x.classOID, nil, 'n')
		}
	}
	for _, x := range r.indexClasses() {
		if key := keyOf[x]; key != 0 {
			add(pgClassOID, x.classOID, pgConstraintOID, key, nil, 'i')
		} else {
			add(pgClassOID, x.classOID, pgClassOID, r.oid, keyNumbers(x.index()), 'a')
		}
	}
}
