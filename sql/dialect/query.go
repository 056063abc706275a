package dialect

import "github.com/pgweir/pgweir/sql/types"

// Query is a statement that the writer made.
type Query struct {
	SQL string
	// Params are the values of $1, $2… Only a dialect that declares parameters is given any.
	Params []Param
	// Columns are the types of the result. A query always has at least one.
	Columns []types.Type
	// Origins has, for each of the Columns that is just a table's, its name as table.column.
	Origins []string
}

// Param is one non-NULL parameter.
type Param struct {
	Type  types.Type
	Value types.Datum
}
