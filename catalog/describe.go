package catalog

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Describer is a Plugin, or a View, that tells pg_catalog and information_schema about many relations in one call.
// Any other is described table by table, from each one's Schema.
type Describer interface {
	DescribeNamespaces(ctx context.Context) ([]NamespaceDescription, error)
	// DescribeRelations returns at least what is selected, in values that the caller may keep.
	DescribeRelations(ctx context.Context, selection Selection) ([]*Relation, error)
}

// DescribedTable is a table, of a TableProvider or of a catalog that is no Describer, with more to tell than its Schema does.
type DescribedTable interface {
	plan.Table
	// Describe completes a Relation that was made from the Schema.
	Describe(ctx context.Context, r *Relation) error
}

// NamespaceDescription describes a namespace.
type NamespaceDescription struct {
	// ID is as a Relation's.
	ID            uint32
	Name, Comment string
	// Owner is a role of the gateway. Empty means the first superuser.
	Owner string
}

// Selection picks relations. A nil list allows any. A table is also picked by the name or the ID of one of its indexes.
type Selection struct {
	Namespaces, Names []string
	IDs               []uint32
	Detail            Detail
}

// Picks reports whether a relation, which has to have its indexes, is selected.
func (s Selection) Picks(r *Relation) bool {
	picks := func(id uint32, name string) bool {
		return (s.IDs == nil || slices.Contains(s.IDs, id)) && (s.Names == nil || slices.Contains(s.Names, name))
	}
	return (s.Namespaces == nil || slices.Contains(s.Namespaces, r.Namespace)) &&
		(picks(r.ID, r.Name) || slices.ContainsFunc(r.Indexes, func(i Index) bool { return picks(i.ID, i.Name) }))
}

// Detail is a set of the parts of a Relation that take work to read.
type Detail uint8

// The parts. Each names the fields that it fills.
const (
	WithColumns      Detail = 1 << iota // Columns
	WithIndexNames                      // Indexes, with only their ID, Name, Method and Comment
	WithKeys                            // Indexes, Constraints and ReferencedBy; it comes with WithColumns
	WithDependencies                    // Reads and Sequence
	WithQuery                           // Query
	WithSize                            // Bytes, also of Indexes
)

// RelationName names another relation of the same catalog.
type RelationName struct {
	// ID is a number that the relation keeps through renames, or 0 if the source has none. It equals that of the
	// table's Schema. In the built-in catalog it is the oid.
	ID              uint32
	Namespace, Name string
}

// Relation describes a table, a view, a materialized view or a sequence.
type Relation struct {
	RelationName
	Kind    ddl.Kind
	Comment string
	// Owner is as a namespace's.
	Owner string
	// Rows estimates the size, and is negative if that is unknown.
	Rows float64
	// Unpopulated is true of a materialized view WITH NO DATA.
	Unpopulated bool

	Columns      []Column
	Indexes      []Index
	Constraints  []Constraint
	ReferencedBy []RelationName
	// Reads has what a view's query reads in the same catalog.
	Reads    []Dependency
	Sequence *SequenceDescription
	// Query is left empty for a StoredView.
	Query Expression
	Bytes int64
}

// Expression is SQL as PostgreSQL prints it. Pretty has fewer parentheses, and may be left out.
type Expression struct {
	SQL, Pretty string
	// Written says that SQL is a ddl.Expression's instead, which the gateway has yet to print.
	Written bool
}

// written returns the Expression for stored SQL, which may be empty.
func written(sql string) Expression { return Expression{SQL: sql, Written: sql != ""} }

// Column describes a column.
type Column struct {
	// Number counts from 1, and may skip columns that were dropped.
	Number  int
	Name    string
	Type    types.Type
	NotNull bool
	// Default is the value of a Generated column too.
	Default   Expression
	Generated bool
	// Identity is ddl.Always, ddl.ByDefault or empty.
	Identity ddl.Numbering
	Comment  string
}

// Index describes an index, which lies in its table's namespace.
type Index struct {
	ID                                uint32
	Name, Method, Comment             string
	Unique, Primary, NullsNotDistinct bool
	Keys                              []IndexKey
	// Include has column numbers.
	Include []int
	Where   Expression
	Bytes   int64
}

// IndexKey is the column with a Number or, if that is 0, an expression.
type IndexKey struct {
	Number     int
	Expression Expression
	// Name and Type are those of the index's own column. A key with a Number need not have them.
	Name string
	Type types.Type
	// Class names the operator class, unless that is the default.
	Class string
	function.Direction
}

// Constraint describes a constraint. Columns are given by their numbers.
type Constraint struct {
	// ID is as a Relation's, and may equal that of the key's index.
	ID            uint32
	Kind          ddl.ConstraintKind
	Name, Comment string
	Columns       []int
	Check         Expression
	// Index names the index of a key or, for a foreign key, that of the key to which it refers.
	Index                          string
	NotValid, Deferrable, Deferred bool

	References         RelationName
	Referenced         []int
	MatchFull          bool
	OnDelete, OnUpdate ddl.Reaction
}

// Dependency is a relation that a view reads, with the numbers of the columns that it uses.
type Dependency struct {
	RelationName
	Columns []int
}

// SequenceDescription has a sequence's options.
type SequenceDescription struct {
	Type                              types.OID
	Start, Increment, Min, Max, Cache int64
	Cycle                             bool
	// Last is the last number that was handed out, or nil.
	Last *int64
	// Owner and OwnerColumn are the column that owns the sequence, if one does. Identity says that it is an identity column.
	Owner       RelationName
	OwnerColumn int
	Identity    bool
}
