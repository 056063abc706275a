// Package ddl holds the analyzed statements that define schemas, tables, views, sequences and indexes.
// Their names are resolved and their expressions typed, and any catalog may carry them out.
//
// A later release may add statements and changes, so refuse those that you do not know. The fields of [Expression], [StoredQuery]
// and [IndexKey], and of what they hold, are stored under their names.
package ddl

import (
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Statement is the content of a Command: a pointer to one of this package's statements.
type Statement interface {
	statement()
	// Tag returns the command tag.
	Tag() string
	// Objects names what the statement makes or changes, all in one catalog. A schema has no Table.
	Objects() []plan.TableName
}

// Command is a Statement as a node of a plan.
type Command struct {
	// Statement is nil if IF EXISTS or IF NOT EXISTS leaves nothing to do.
	Statement Statement
	Tag       string
	// Query is that of a view, or fills a new table. It may be nil.
	Query plan.Node
	// Notices say what was skipped.
	Notices []*sqlerr.Error
}

func (c *Command) Columns() []plan.Column { return nil }

func (c *Command) Children() []plan.Node {
	if c.Query == nil {
		return nil
	}
	return []plan.Node{c.Query}
}

func (c *Command) WithChildren(children []plan.Node) plan.Node {
	changed := *c
	if len(children) > 0 {
		changed.Query = children[0]
	}
	return &changed
}

// TemporarySchema is where a session finds its temporary objects, in the built-in catalog.
const TemporarySchema = "pg_temp"

// Heap is the access method of ordinary tables.
const Heap = "heap"

// Kind is a kind of object, as SQL spells it.
type Kind string

// The kinds of object.
const (
	Schema           Kind = "SCHEMA"
	Table            Kind = "TABLE"
	View             Kind = "VIEW"
	MaterializedView Kind = "MATERIALIZED VIEW"
	Sequence         Kind = "SEQUENCE"
	Index            Kind = "INDEX"
)

// Expression is a default, a CHECK, a generated column or a part of an index. It has no subquery.
type Expression struct {
	// SQL is the form to store. It names columns bare, and sequences by oid, as in nextval('16400').
	SQL string
	// Reads names the columns that it reads, and Sequences has the oids of those that it calls and of its regclass constants.
	Reads     []string `json:",omitempty"`
	Sequences []uint32 `json:",omitempty"`
	// Bound reads Over, the table's columns. Neither is stored.
	Bound plan.Expr     `json:"-"`
	Over  []plan.Column `json:"-"`
}

// StoredQuery is the query of a view. It means the same after its tables are renamed or gain columns.
type StoredQuery struct {
	SQL string
	// Relations has each table that SQL names, by the byte offset of that name.
	Relations map[int32]Reference
	// Literals replace the constants at these byte offsets, whose meaning would depend on the session or the time.
	Literals  map[int32]string `json:",omitempty"`
	Sequences []uint32         `json:",omitempty"`
	// FixedRows says that a table's whole row keeps the columns that it first had, since the query takes records apart.
	FixedRows bool `json:",omitempty"`
}

// Reference is a relation as a stored query first saw it.
type Reference struct {
	// OID is that of a relation of the built-in catalog. Any other is found by Name.
	OID     uint32 `json:",omitempty"`
	Name    plan.TableName
	AsOf    *plan.AsOf `json:",omitempty"`
	Columns []ReferencedColumn
	// UsesKey says that a GROUP BY relies on the primary key.
	UsesKey bool `json:",omitempty"`
}

// ReferencedColumn is a column of a Reference.
type ReferencedColumn struct {
	Name string
	// Number finds the column if the relation has an OID.
	Number int `json:",omitempty"`
	// Used says that the query reads it.
	Used bool `json:",omitempty"`
}

// Column declares a column.
type Column struct {
	Name    string
	Type    types.Type
	NotNull bool
	// Default and Generated may be nil.
	Default, Generated *Expression
	// Numbering is set for a column with a sequence of its own, and Sequence then has that one's options.
	Numbering Numbering
	Sequence  SequenceOptions
	Comment   string
}

// Numbering is how a column takes values from its own sequence, as SQL spells it.
type Numbering string

// The ways to number a column.
const (
	Serial    Numbering = "SERIAL"
	Always    Numbering = "ALWAYS"
	ByDefault Numbering = "BY DEFAULT"
)

// ConstraintKind is a kind of constraint, as SQL spells it.
type ConstraintKind string

// The kinds of constraint.
const (
	Check      ConstraintKind = "CHECK"
	PrimaryKey ConstraintKind = "PRIMARY KEY"
	Unique     ConstraintKind = "UNIQUE"
	ForeignKey ConstraintKind = "FOREIGN KEY"
)

// Constraint declares a constraint. An empty Name is for the catalog to choose.
type Constraint struct {
	Kind    ConstraintKind
	Name    string
	Columns []string
	Include []string
	Check   *Expression
	// NotValid leaves the rows that exist unchecked.
	NotValid         bool
	NullsNotDistinct bool
	// References and what follows belong to a foreign key. No Referenced columns means the primary key.
	References         plan.TableName
	Referenced         []string
	MatchFull          bool
	OnDelete, OnUpdate Reaction
}

// Reaction is what a foreign key does when the row that it refers to goes, as SQL spells it.
type Reaction string

// The reactions.
const (
	NoAction   Reaction = "NO ACTION"
	Restrict   Reaction = "RESTRICT"
	Cascade    Reaction = "CASCADE"
	SetNull    Reaction = "SET NULL"
	SetDefault Reaction = "SET DEFAULT"
)

// SequenceOptions are those that a statement gives. A nil one stays as it is, or takes its default.
type SequenceOptions struct {
	Type                              types.OID
	Start, Increment, Min, Max, Cache *int64
	NoMin, NoMax                      bool
	Cycle                             *bool
	// Restart starts again at RestartAt or, if that is nil, at Start.
	Restart   bool
	RestartAt *int64
	// OwnedBy is a column, or the zero value for OWNED BY NONE.
	OwnedBy *ColumnName
	// Name is SEQUENCE NAME, for a new identity column. The sequence lies in the table's schema.
	Name string
}

// ColumnName is a column's full name.
type ColumnName struct {
	Table  plan.TableName
	Column string
}
