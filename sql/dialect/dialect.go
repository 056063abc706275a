// Package dialect writes a plan as SQL. One writer serves every dialect, and says only what a dialect declares.
//
// A connector of a SQL source picks a [Dialect], and is given each [Query] to run. A new dialect is added in this package.
// [DuckDB], [Blocks] and [Dialect.Write] are exported for the planner.
package dialect

import (
	"cmp"
	"slices"
	"strconv"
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
	// literal spells a value that is not NULL, or returns "" if the engine has no such value.
	literal func(t types.Type, value types.Datum) string
	text    textOrder
	// inherits says that a table may have children, whose rows a scan includes unless it says ONLY.
	inherits bool

	// nameQuote stands around a name, if that is not the double quote.
	nameQuote string
	// temporary goes before the name of a temporary table.
	temporary string
	// bareNull says that NULL takes no cast, and numericTruth that TRUE and FALSE are spelled 1 and 0.
	bareNull, numericTruth bool
	// exactText is a template that makes a literal compare by bytes.
	exactText string
	// integerText is a template that prints an integer.
	integerText string
	// likePattern turns a valid pattern of LIKE into the one that the dialect's spellings take.
	likePattern func(string) string
	// sorts and groups, if set, report whether the engine orders and tells apart all values of a type.
	sorts, groups func(types.Type) bool
	// decimals, if set, says that a numeric has its column's scale and not its own, and how many digits it may have.
	decimals *decimalLimits
	// unpadded says that a char(n) lacks its trailing spaces, so that only its type's length can bring them back.
	unpadded bool
	// eagerLogic says that AND and OR may compute all their terms, and unsignedZero that the constant -0 is 0.
	eagerLogic, unsignedZero bool
	// distributed says that the engine has the limits that distributed.go describes.
	distributed bool
	// outgoing has templates for the columns of a result, by their type.
	outgoing map[types.OID]string
	// longestRepeat, if set, is the longest argument that a spelling may repeat, since nested calls double in size.
	longestRepeat int
	// private starts the names of the functions or variables that a definition cannot use, since they belong to a connection.
	private string
	// defaultRow is what follows the table in an INSERT that gives no value, where a query without columns cannot.
	defaultRow string
	// tables, if set, limits DDL to plain tables, and says how those differ from PostgreSQL's.
	tables *plainTables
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

	nullsOrder  feature = "NULLS FIRST or LAST"
	nestedOrder feature = "the order of a subquery"
	// plainSubqueries are EXISTS, IN, and a value that cannot have two rows.
	plainSubqueries feature = "EXISTS or IN"
	deepReferences  feature = "a subquery in FROM that reads an enclosing query"

	upserts            feature = "ON CONFLICT"
	namedArbiters      feature = "ON CONFLICT with a constraint, an expression or a condition"
	defaultValues      feature = "DEFAULT as a value"
	overriding         feature = "OVERRIDING USER VALUE"
	insertReturning    feature = "RETURNING in an INSERT"
	updateReturning    feature = "RETURNING in an UPDATE"
	deleteReturning    feature = "RETURNING in a DELETE"
	joinedReturning    feature = "RETURNING beside other tables"
	foreignReturning   feature = "RETURNING of another table's values"
	targetAliases      feature = "an alias of the changed table"
	targetsInJoins     feature = "a changed table within a join" // UPDATE a, b SET … and DELETE a FROM a, b
	deleteUsing        feature = "USING in a DELETE"
	selfReadingUpdates feature = "an UPDATE that reads its table twice"
	selfReadingDeletes feature = "a DELETE that reads its table twice"
	simultaneousSets   feature = "an assignment that reads a column assigned before it"
)

// textOrder is how an engine can be made to order text by bytes.
type textOrder uint8

const (
	alwaysBytes   textOrder = iota // it has no other order
	defaultBytes                   // only a column with a collation of its own needs COLLATE "C"
	collatedBytes                  // everything needs COLLATE "C"
	neverBytes                     // its bytes are not UTF-8's
)

// TypeName spells a type.
func (d *Dialect) TypeName(t types.Type) string { return d.typeName(t) }

// QuoteName spells a name.
func (d *Dialect) QuoteName(name string) string { return d.quote(name) }

// Literal spells a value, or returns "" if the engine has no such value.
func (d *Dialect) Literal(t types.Type, value types.Datum) string {
	switch {
	case value != nil:
		return d.literal(t, value)
	case d.bareNull:
		return "NULL"
	}
	return "CAST(NULL AS " + d.typeName(t) + ")"
}

// engineRelation is a leaf that the engine of a dialect provides itself. Its columns are named c1, c2….
type engineRelation interface {
	plan.Node
	// Relation returns what stands in FROM.
	Relation() string
}

// Refusal says why a plan cannot be written in a dialect.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return r.Reason }

func (d *Dialect) quote(name string) string {
	mark := cmp.Or(d.nameQuote, `"`)
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

func (d *Dialect) truth(value bool) string {
	if d.numericTruth {
		return word(value, "1") + word(!value, "0")
	}
	return strings.ToUpper(strconv.FormatBool(value))
}

// apply puts SQL in the place of a template's $1. An empty template leaves it as it is.
func apply(template, sql string) string {
	if template == "" || template == "$1" {
		return sql
	}
	return "(" + strings.ReplaceAll(template, "$1", sql) + ")"
}

func oneOf(oids ...types.OID) func(types.Type) bool {
	return func(t types.Type) bool { return slices.Contains(oids, t.OID) }
}

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func sharedFeatures() []feature {
	return []feature{
		filters, joins, fullJoins, lateralJoins, projections, conditionals, aggregates, aggregateTail, groupingSets,
		windows, sorting, limits, openLimits, setOperations, valueLists, subqueries, ctes, nullsOrder, nestedOrder, deepReferences,
	}
}
