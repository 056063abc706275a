package warehouse

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/datafile"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// object is a schema, table, view, materialized view or sequence. It is stored as JSON, and never changes once it is in a state.
type object struct {
	OID  uint32
	Kind ddl.Kind
	// Schema is the oid of a relation's schema, and 0 for a schema itself.
	Schema  uint32 `json:",omitempty"`
	Name    string
	Owner   string `json:",omitempty"`
	Comment string `json:",omitempty"`

	Columns []column `json:",omitempty"`
	// LastColumn is the highest number that a column has had.
	LastColumn  int          `json:",omitempty"`
	Checks      []check      `json:",omitempty"`
	Indexes     []index      `json:",omitempty"`
	ForeignKeys []foreignKey `json:",omitempty"`

	Query *ddl.StoredQuery `json:",omitempty"`
	// Unpopulated is a materialized view WITH NO DATA.
	Unpopulated bool      `json:",omitempty"`
	Sequence    *sequence `json:",omitempty"`

	// Using names the provider that keeps the rows of a table, and Options are that one's.
	Using   string            `json:",omitempty"`
	Options map[string]string `json:",omitempty"`

	// A temporary object is never stored.
	temporary bool
	onCommit  string
}

type column struct {
	// Number names the column in files and constraints. It is never used again.
	Number  int
	Name    string
	Type    types.Type
	NotNull bool `json:",omitempty"`
	// Default is the value of a Generated column too.
	Default   *ddl.Expression `json:",omitempty"`
	Generated bool            `json:",omitempty"`
	// Identity is ALWAYS, BY DEFAULT or empty.
	Identity ddl.Numbering `json:",omitempty"`
	Comment  string        `json:",omitempty"`
}

// label is what every constraint and index has.
type label struct {
	OID     uint32
	Name    string
	Comment string `json:",omitempty"`
}

type check struct {
	label
	Condition *ddl.Expression
	NotValid  bool `json:",omitempty"`
}

// index is an index, and the PRIMARY KEY or UNIQUE constraint of that name if there is one.
type index struct {
	label
	Constraint       ddl.ConstraintKind `json:",omitempty"`
	Unique           bool               `json:",omitempty"`
	NullsNotDistinct bool               `json:",omitempty"`
	Method           string
	Keys             []ddl.IndexKey
	Include          []string        `json:",omitempty"`
	Where            *ddl.Expression `json:",omitempty"`
}

type foreignKey struct {
	label
	// Columns are numbers. They refer to the keys of the Parent's Index, in that one's order.
	Columns       []int
	Parent, Index uint32
	// Written orders Columns as the statement did.
	Written            []int
	MatchFull          bool `json:",omitempty"`
	NotValid           bool `json:",omitempty"`
	OnDelete, OnUpdate ddl.Reaction
}

// edit returns a copy whose lists may be changed, though not the lists inside their items.
func (o *object) edit() *object {
	c := *o
	c.Columns, c.Checks, c.Indexes, c.ForeignKeys = slices.Clone(o.Columns), slices.Clone(o.Checks), slices.Clone(o.Indexes), slices.Clone(o.ForeignKeys)
	return &c
}

func (o *object) holdsRows() bool { return o.Kind == ddl.Table || o.Kind == ddl.MaterializedView }

func noun(kind ddl.Kind) string { return strings.ToLower(string(kind)) }

// ordinal returns the place of a column, or -1.
func (o *object) ordinal(name string) int {
	return slices.IndexFunc(o.Columns, func(c column) bool { return c.Name == name })
}

func (o *object) numbered(number int) int {
	return slices.IndexFunc(o.Columns, func(c column) bool { return c.Number == number })
}

func (o *object) allOrdinals() []int {
	ordinals := make([]int, len(o.Columns))
	for i := range ordinals {
		ordinals[i] = i
	}
	return ordinals
}

func (o *object) ordinalsOf(numbers []int) []int {
	ordinals := make([]int, len(numbers))
	for i, number := range numbers {
		ordinals[i] = o.numbered(number)
	}
	return ordinals
}

func (o *object) namesOf(ordinals []int) []string {
	names := make([]string, len(ordinals))
	for i, ordinal := range ordinals {
		names[i] = o.Columns[ordinal].Name
	}
	return names
}

func (o *object) fileColumns(ordinals []int) []datafile.Column {
	columns := make([]datafile.Column, len(ordinals))
	for i, ordinal := range ordinals {
		columns[i] = datafile.Column{ID: o.Columns[ordinal].Number, Type: o.Columns[ordinal].Type}
	}
	return columns
}

// findIndex returns the first index that matches, or nil.
func (o *object) findIndex(match func(index) bool) *index {
	if i := slices.IndexFunc(o.Indexes, match); i >= 0 {
		return &o.Indexes[i]
	}
	return nil
}

func (o *object) indexNamed(name string) *index {
	return o.findIndex(func(x index) bool { return x.Name == name })
}

func (o *object) indexOf(oid uint32) *index {
	return o.findIndex(func(x index) bool { return x.OID == oid })
}

func (o *object) primaryKey() *index {
	return o.findIndex(func(x index) bool { return x.Constraint == ddl.PrimaryKey })
}

func (o *object) keyed() bool { return o.findIndex(func(x index) bool { return x.Unique }) != nil }

// constraints returns the labels of those of every kind.
func (o *object) constraints() (labels []*label) {
	for i := range o.Checks {
		labels = append(labels, &o.Checks[i].label)
	}
	for i := range o.ForeignKeys {
		labels = append(labels, &o.ForeignKeys[i].label)
	}
	for i := range o.Indexes {
		if o.Indexes[i].Constraint != "" {
			labels = append(labels, &o.Indexes[i].label)
		}
	}
	return labels
}

// constraint returns the label of a constraint of any kind, or nil.
func (o *object) constraint(name string) *label {
	for _, c := range o.constraints() {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// uses returns the oids of the other objects that o needs.
func (o *object) uses() (oids []uint32) {
	for _, c := range o.Columns {
		if c.Default != nil {
			oids = append(oids, c.Default.Sequences...)
		}
	}
	for _, c := range o.Checks {
		oids = append(oids, c.Condition.Sequences...)
	}
	for _, key := range o.ForeignKeys {
		oids = append(oids, key.Parent)
	}
	if o.Query != nil {
		oids = append(oids, o.Query.Sequences...)
		for _, reference := range o.Query.Relations {
			oids = append(oids, reference.OID)
		}
	}
	if o.Sequence != nil {
		oids = append(oids, o.Sequence.Table)
	}
	slices.Sort(oids)
	return slices.DeleteFunc(slices.Compact(oids), func(oid uint32) bool { return oid == 0 })
}

// columns returns the keys' names, or nil if one is an expression.
func (x *index) columns() (names []string) {
	for _, key := range x.Keys {
		if key.Expression != nil {
			return nil
		}
		names = append(names, key.Column)
	}
	return names
}

// reads returns every column on which the index's keys depend.
func (x *index) reads() (names []string) {
	for _, key := range x.Keys {
		if key.Expression != nil {
			names = append(names, key.Expression.Reads...)
		} else {
			names = append(names, key.Column)
		}
	}
	if x.Where != nil {
		names = append(names, x.Where.Reads...)
	}
	return names
}

// column returns the column that a statement names.
func (o *object) column(name string) (*column, error) {
	if i := o.ordinal(name); i >= 0 {
		return &o.Columns[i], nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedColumn, "column %q of relation %q does not exist", name, o.Name)
}
