package sqldb

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/ddl"
)

// Inspector reads metadata on some connection.
type Inspector interface {
	sqlsource.MetadataReader
	catalog.Describer
}

// View is a catalog as a transaction's own connection sees it.
type View struct {
	*sqlsource.Metadata
	catalog.Describer
}

// NewView returns a View with a cache of its own.
func NewView(shared *sqlsource.Metadata, own Inspector) View { return View{shared.Through(own), own} }

func (View) Close() {}

// Reader runs a query of the connector's own, as Conn.ReadAll does.
type Reader func(ctx context.Context, sql string, args ...string) ([][]string, error)

// CountedRows is the size up to which a table's rows are counted, since statistics are most wrong about small tables.
const CountedRows = 10_000

// Number returns the first value of a query, or 0 if it has none or fails.
func (read Reader) Number(ctx context.Context, sql string, args ...string) (n float64) {
	if found, _ := read(ctx, sql, args...); len(found) > 0 {
		n, _ = strconv.ParseFloat(found[0][0], 64)
	}
	return n
}

// EstimateRows counts a small table, and takes a guess at a larger one. The table's name is quoted.
func (read Reader) EstimateRows(ctx context.Context, table string, guess func() float64) float64 {
	if n := read.Number(ctx, "SELECT count(*) FROM (SELECT 1 FROM "+table+" LIMIT "+strconv.Itoa(CountedRows)+") AS few"); n < CountedRows {
		return max(n, 1)
	}
	return max(guess(), CountedRows)
}

// Label spells table.column such that it can stand in a literal, in a template and in a source's error.
func Label(table, column string) string { return url.QueryEscape(table + "." + column) }

// Unlabel undoes Label, as far as a label that was cut short lets it.
func Unlabel(label string) string {
	if origin, err := url.QueryUnescape(label); err == nil {
		return origin
	}
	return label
}

// ColumnCalled names a column in an error, by an origin that may be empty.
func ColumnCalled(origin string) string {
	if origin == "" {
		return "a computed column"
	}
	return `column "` + origin + `"`
}

// AddKey gives a relation an index, and the constraint that it enforces.
func AddKey(r *catalog.Relation, kind ddl.ConstraintKind, index catalog.Index) {
	key := catalog.Constraint{Kind: kind, Name: index.Name, Index: index.Name, Columns: KeyNumbers(index)}
	r.Indexes, r.Constraints = append(r.Indexes, index), append(r.Constraints, key)
}

// KeyNumbers returns the numbers of an index's columns.
func KeyNumbers(index catalog.Index) (numbers []int) {
	for _, part := range index.Keys {
		numbers = append(numbers, part.Number)
	}
	return numbers
}

// ColumnNumber finds a column whatever the case of its name, or returns 0.
func ColumnNumber(r *catalog.Relation, name string) int {
	return 1 + slices.IndexFunc(r.Columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, name) })
}
