// Package deparse prints stored SQL as PostgreSQL's pg_get_expr and pg_get_viewdef do: with every name resolved, every
// implicit cast shown, and their layout. It walks the parse tree, which has the constructs as they were written, and
// takes the types from what the binder has made of each node.
package deparse

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Transcript is what the binder has made of a parse tree.
type Transcript struct {
	format *types.Format
	// Bound has the value of each expression, and Converted what each value was then cast to.
	Bound     map[*pg.Node]plan.Expr
	Converted map[plan.Expr]plan.Expr
	// Keys has the value that each key of ORDER BY, GROUP BY or DISTINCT ON means.
	Keys map[*pg.Node]plan.Expr
	// Targets has the values of each entry of a select list.
	Targets map[*pg.Node][]plan.Output
	Entries map[*pg.Node]Entry
	Columns map[plan.ColumnID]Column
	// Using has the names that a natural join, or one with USING, joins by.
	Using map[*pg.JoinExpr][]string
	// Merged has the columns that such joins have made of both sides.
	Merged []plan.Output
	// Tables has the shortest name of each table or view.
	Tables map[*pg.RangeVar][]string
	// AsOf has the earlier version that a table is read at, if any.
	AsOf map[*pg.RangeVar]*plan.AsOf
}

// Entry is an entry of FROM, by the names that the query has for it and its columns.
type Entry struct {
	Name    string
	Columns []string
	// Renamed says that a table's columns have to be listed, since a join knows one by a name that it no longer has.
	Renamed bool
}

// Column is a column of an entry of FROM, or without one a column of an expression's table.
type Column struct {
	Entry *pg.Node
	Name  string
}

// New returns an empty transcript, whose constants will print in a format.
func New(format *types.Format) *Transcript {
	return &Transcript{
		format: format, Bound: map[*pg.Node]plan.Expr{}, Converted: map[plan.Expr]plan.Expr{}, Keys: map[*pg.Node]plan.Expr{},
		Targets: map[*pg.Node][]plan.Output{}, Entries: map[*pg.Node]Entry{}, Columns: map[plan.ColumnID]Column{}, Tables: map[*pg.RangeVar][]string{},
		AsOf: map[*pg.RangeVar]*plan.AsOf{}, Using: map[*pg.JoinExpr][]string{},
	}
}

// Expression prints an expression, or refuses one with a construct that it does not know. pretty leaves out needless parentheses.
func (t *Transcript) Expression(node *pg.Node, pretty bool) (string, error) {
	return t.print(pretty, func(p *printer) string { return p.hidingCast(node).text })
}

// View prints a query whose columns have these names.
func (t *Transcript) View(query *pg.Node, names []string, pretty bool) (string, error) {
	return t.print(pretty, func(p *printer) string { return p.query(query.GetSelectStmt(), names, true) + ";" })
}

type printer struct {
	*Transcript
	pretty bool
	indent int
	// nodes is Bound the other way round.
	nodes map[plan.Expr]*pg.Node
	// names has the name of each entry of FROM, and taken those of the queries that are being printed.
	names map[*pg.Node]string
	taken []string
	// depth counts those queries, and qualified says that a column is printed with its entry's name.
	depth     int
	qualified bool
}

type unknownConstruct struct{}

func giveUpIf(unknown bool) {
	if unknown {
		panic(unknownConstruct{})
	}
}

func (t *Transcript) print(pretty bool, print func(*printer) string) (text string, err error) {
	defer func() {
		if r := recover(); r == (unknownConstruct{}) {
			err = sqlerr.Unsupported("printing this SQL")
		} else if r != nil {
			panic(r)
		}
	}()
	p := &printer{Transcript: t, pretty: pretty, nodes: map[plan.Expr]*pg.Node{}, names: map[*pg.Node]string{}}
	for node, e := range t.Bound {
		// A cast that changes nothing has the value of its argument, which says the same.
		// So has COLLATE, which says more.
		if cast := node.GetTypeCast(); (cast == nil || t.Bound[cast.Arg] != e) && p.nodes[e].GetCollateClause() == nil {
			p.nodes[e] = node
		}
	}
	return print(p), nil
}

// line starts a line, so many spaces beyond the indentation.
func (p *printer) line(extra int, text string) string {
	return "\n" + strings.Repeat(" ", max(p.indent+extra, 0)) + text
}

// cat joins texts, and drops the spaces before one that starts a line.
func cat(parts ...string) (text string) {
	for _, part := range parts {
		if strings.HasPrefix(part, "\n") {
			text = strings.TrimRight(text, " ")
		}
		text += part
	}
	return text
}

// list joins the text of each item with commas.
func list[T any](items []T, text func(T) string) (joined string) {
	for i, item := range items {
		joined = cat(joined, only(i > 0, ", "), text(item))
	}
	return joined
}

func only(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func lastName(nodes []*pg.Node) string { return nodes[len(nodes)-1].GetString_().GetSval() }

func quoted(node *pg.Node) string { return parser.QuoteName(node.GetString_().GetSval()) }

func qualified(parts []string) (name string) {
	for i, part := range parts {
		name += only(i > 0, ".") + parser.QuoteName(part)
	}
	return name
}
