package dialect

import (
	"slices"

	"github.com/pgweir/pgweir/sql/types"
)

// Query is a statement that the writer made.
type Query struct {
	SQL string
	// Params are the values of $1, $2… Only a dialect that declares parameters is given any.
	Params []Param
	// Repeats says that the same SQL will likely come again, and is worth preparing.
	Repeats bool
	// Columns are the types of the result. A query always has at least one.
	Columns []types.Type
	// Origins has, for each of the Columns that is just a table's, its name as table.column.
	Origins []string
	// Located are the tables of that kind which the query reads.
	Located []Located
}

// Param is one parameter.
type Param struct {
	Type  types.Type
	Value types.Datum
	// Number, unless 0, is that of the plan.Param whose argument is the value.
	Number int
}

// WithArguments returns the query with values for the plan's own parameters.
func (q Query) WithArguments(args []types.Datum) Query {
	q.Params = slices.Clone(q.Params)
	for i, p := range q.Params {
		if p.Number > 0 {
			q.Params[i].Value = args[p.Number-1]
		}
	}
	return q
}
