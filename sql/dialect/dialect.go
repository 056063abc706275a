// Package dialect writes a plan as SQL. One writer serves every dialect, and says only what a dialect declares.
package dialect

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Dialect is what one SQL engine computes exactly as PostgreSQL does, and how it is spelled.
// Function spellings are in the function table, under the dialect's name.
type Dialect struct {
	name     string
	features []feature
	// computes reports whether expressions may have the type. Any column may be read.
	computes func(types.Type) bool
	// lacks reports whether this server is without a function that the dialect spells.
	lacks    func(*function.Function) bool
	typeName func(types.Type) string
	// literal spells a value that is not NULL.
	literal func(t types.Type, value types.Datum) string
	text    textOrder
	// inherits says that a table may have children, whose rows a scan includes unless it says ONLY.
	inherits bool
}

// feature is a construct beyond reading columns, named as EXPLAIN names it.
type feature string

const (
	filters       feature = "WHERE"
	joins         feature = "a join"
	fullJoins     feature = "FULL JOIN"
	lateralJoins  feature = "LATERAL"
	semiJoins     feature = "SEMI JOIN"
	projections   feature = "a computed column"
	conditionals  feature = "CASE or COALESCE"
	aggregates    feature = "an aggregate"
	aggregateTail feature = "FILTER or ORDER BY in an aggregate"
	groupingSets  feature = "GROUPING SETS"
	windows       feature = "a window function"
	sorting       feature = "ORDER BY"
	limits        feature = "LIMIT"
	openLimits    feature = "a computed LIMIT, or OFFSET alone"
	setOperations feature = "a set operation"
	valueLists    feature = "VALUES"
	subqueries    feature = "a subquery"
	ctes          feature = "WITH"
	arrays        feature = "an array"
	writes        feature = "a change of rows"
	definitions   feature = "DDL"
	merges        feature = "MERGE"
)

// textOrder is how an engine can be made to order text by bytes.
type textOrder uint8

const (
	alwaysBytes   textOrder = iota // it has no other order
	defaultBytes                   // only a column with a collation of its own needs COLLATE "C"
	collatedBytes                  // everything needs COLLATE "C"
	neverBytes                     // its bytes are not UTF-8's
)

// Name returns the key of the dialect's spellings.
func (d *Dialect) Name() string { return d.name }

// TypeName spells a type.
func (d *Dialect) TypeName(t types.Type) string { return d.typeName(t) }

// Relation is a leaf that the engine of a dialect provides itself. Its columns are named c1, c2….
type Relation interface {
	plan.Node
	// Relation returns what stands in FROM.
	Relation() string
}

// Refusal says why a plan cannot be written in a dialect.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

func quoteName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func sharedFeatures() []feature {
	return []feature{
		filters, joins, fullJoins, lateralJoins, projections, conditionals, aggregates, aggregateTail, groupingSets,
		windows, sorting, limits, openLimits, setOperations, valueLists, subqueries, ctes,
	}
}
