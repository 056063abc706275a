package plan

import "github.com/pgweir/pgweir/sql/types"

// Table is a table or view of some catalog, as one statement sees it.
type Table interface {
	Name() TableName
	Schema() *Schema
}

// TableName is a table's full name, spelled as its source does.
type TableName struct{ Catalog, Namespace, Table string }

func (n TableName) String() string { return n.Catalog + "." + n.Namespace + "." + n.Table }

// Schema describes a table. It is shared, so never change it.
type Schema struct {
	// ID is a number by which the source knows the table through renames, or 0.
	ID uint32
	// Kind is what PostgreSQL calls a relation that is no ordinary table, such as "view". Otherwise it is empty.
	Kind    string
	Columns []TableColumn
	// PrimaryKey holds indexes into Columns.
	PrimaryKey []int
	// Rows estimates the table's size; zero means unknown.
	Rows float64
	// Blocks estimates the size of a table whose source can read a range of its blocks; see dialect.Blocks. Otherwise it is zero.
	Blocks int64
	// Checks are the CHECK constraints that the gateway enforces, in the order of their names.
	Checks []Check
	// Loadable says that a bulk load does what an INSERT would, which a view or a table with rules need not.
	Loadable bool
	// ChangedByKey says that the gateway may compute an UPDATE or DELETE, and have the source find its rows by the primary
	// key. The source has to honour catalog.Load's Locks.
	ChangedByKey bool
}

// Check is a condition in PostgreSQL's SQL that names columns bare, and that no row may make false.
type Check struct{ Name, SQL string }

// TableColumn describes one column of a table.
type TableColumn struct {
	Name    string
	Type    types.Type
	NotNull bool
	Stats   ColumnStats
	// Read is how a SQL source reads the column as Type, with $1 for its quoted name. Empty means as it is.
	Read string
	// SourceType spells the type to which a SQL source must cast a value before it stores it. Empty means none.
	SourceType string
	// Generated columns cannot be written, and an Identity that is an AlwaysIdentity only by OVERRIDING SYSTEM VALUE.
	Generated, Identity, AlwaysIdentity bool
	// Default is the SQL of the default, or of a Generated column's value, where the gateway computes it.
	Default string
	// Number is the source's own number for the column. Zero means its place in the table, from 1.
	Number int
	// Collation names the column's collation in a SQL source, if that is not the source's default.
	Collation string
	Forms     ColumnForms
}

// ColumnForms are for a SQL source whose stored values do not behave as PostgreSQL's. Each has $1 for the column's
// quoted name, unless it says otherwise, and may be empty.
type ColumnForms struct {
	// Fetch is the column on its way out of the source. The connector checks such a value itself.
	Fetch string
	// Exact is the column as the source computes with it. It fails on a value that the column's type cannot have.
	Exact string
	// Lookup says that the bare column is equal wherever Exact is, and so can find rows by an index.
	// It spells a value, $1, such that the bare column can be compared with it.
	Lookup string
	// Keyed says that the column is part of an index, so that a look-up of a constant is worth its while.
	Keyed bool
	// Unreadable is a condition that an index serves, for the values on which Exact fails.
	Unreadable string
	// Store spells a value, $1, as the column takes it.
	Store string
}

// ColumnStats are estimates, and no answer depends on them. The zero value knows nothing.
type ColumnStats struct {
	Distinct     float64
	NullFraction float64
	// Common are the most common values, and Frequencies the share of the rows that has each.
	Common      []types.Datum
	Frequencies []float64
	// Histogram holds ascending bounds that split the other values into parts of equal size.
	Histogram []types.Datum
	// Indexed says that the source finds rows by this column without reading the table.
	Indexed bool
}
