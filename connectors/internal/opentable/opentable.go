// Package opentable holds what the connectors of open table formats, such as Delta and Iceberg, have in common.
package opentable

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// UnknownOutcome says of a commit whose connection broke that it may have succeeded.
func UnknownOutcome(err error) error {
	if sqlerr.Is(err, sqlerr.ConnectionFailure) {
		return sqlerr.New(sqlerr.TransactionResolutionUnknown, "%s", sqlerr.From(err).Message).WithHint("The commit may have succeeded. DESCRIBE HISTORY tells.")
	}
	return err
}

// DescribeIndexes adds a table's indexes to its description, which has its columns.
func DescribeIndexes(t lake.Table, r *catalog.Relation) {
	for _, x := range lake.Indexes(t) {
		for _, c := range r.Columns {
			if x.Ordinal >= 0 && c.Name == t.Schema().Columns[x.Ordinal].Name {
				r.Indexes = append(r.Indexes, catalog.Index{Name: x.Name, Method: x.Method, Keys: []catalog.IndexKey{{Number: c.Number}}})
			}
		}
	}
}
