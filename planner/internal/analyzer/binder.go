// Package analyzer binds PostgreSQL's parse tree to a typed plan, in one pass and by PostgreSQL's rules.
//
// Inside the package an error unwinds as a panic, which Bind recovers: nearly every step can fail,
// and none has anything to undo.
package analyzer

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/analyzer/deparse"
	"github.com/pgweir/pgweir/planner/internal/overload"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Binder binds the parts of one statement.
type Binder struct {
	Context   context.Context
	Functions *function.Registry
	Tables    catalog.Resolver
	// Catalogs places new objects, and finds stored ones by oid.
	Catalogs *catalog.Scope
	Env      function.Env
	// Offer gives an unresolved table or function to the resolution rules, and returns their answer.
	Offer func(plan.Node) (plan.Node, error)
	// Params are the parameter types, with 0 for one that is not inferred yet. Nil forbids parameters.
	Params []types.OID

	names   plan.Namer
	lastCTE plan.CTEID
	left    budget
	// collation is the one that the statement has named so far.
	collation string
	// owners says to which query level a column of a FROM item or an aggregate belongs.
	owners map[plan.ColumnID]*level
	// standIns names the columns that are text here and have another type in their source.
	standIns map[plan.ColumnID]string
	// origins has the columns of the tables and views that the statement reads.
	origins map[plan.ColumnID]Origin
	// tables are those that the statement has named so far.
	tables map[string]plan.Table

	// untyped has where each parameter stood that a use has left without a type.
	untyped map[int]place

	// text is the SQL being bound, and scanned its tokens once they have been needed.
	text    string
	scanned []*pg.ScanToken
	// asOf has the AS OF clauses of text, and asOfTaken those that have found their tables.
	asOf      map[int32]plan.AsOf
	asOfTaken map[int32]bool
	// source, if set, is bound already, and stands for the query of COPY or CREATE TABLE AS.
	source plan.Node
	// recording is set while SQL is bound that is going to be stored, and expanding while a view's is.
	recording *recording
	expanding *ddl.StoredQuery
	// transcript is set while SQL is bound that is going to be printed.
	transcript *deparse.Transcript
	// views are those that are being expanded, outermost first.
	views []uint32
}

type failure struct{ err error }

// Bind resolves one piece of ordinary SQL.
func (b *Binder) Bind(unbound *plan.Unbound) (bound plan.Node, err error) {
	b.asOf, b.asOfTaken = unbound.AsOf, map[int32]bool{}
	if err = b.binding(unbound.Text, func(root *scope) {
		tree := unbound.Tree.(*pg.Node)
		if b.source = unbound.Query; b.source != nil && tree.GetSelectStmt() != nil {
			bound = b.source
			return
		}
		bound = root.statement(tree)
		root.checkAsOf()
	}); err == nil {
		return bound, nil
	}
	return nil, shifted(err, unbound.Offset)
}

// NewColumn returns a column whose id no other of the statement has.
func (b *Binder) NewColumn(name string, t types.Type) plan.Column { return b.names.Column(name, t) }

// sourceQuery binds the query of COPY or CREATE TABLE AS.
func (s *scope) sourceQuery(node *pg.Node) plan.Node {
	if s.source != nil {
		return s.source
	}
	return s.subquery(node)
}

// shifted moves an error's position from a piece of SQL to the statement that it starts in at offset.
func shifted(err error, offset int) error {
	if err == nil {
		return nil
	}
	moved := *sqlerr.From(err)
	if moved.Position > 0 {
		moved.Position += offset
	}
	return &moved
}

func (b *Binder) binding(text string, bind func(root *scope)) (err error) {
	defer func() {
		r := recover()
		if f, ok := r.(failure); ok {
			err = f.err
		} else if r != nil {
			panic(r)
		}
	}()
	b.text, b.scanned, b.left = text, nil, budgetFor(text)
	b.owners, b.standIns = map[plan.ColumnID]*level{}, map[plan.ColumnID]string{}
	b.tables = map[string]plan.Table{}
	bind(&scope{Binder: b, rules: overload.Rules{Registry: b.Functions}})
	return nil
}

// place is where an error points: a location of the grammar, the start of a parse tree, or nil.
type place any

func position(at place) int {
	switch at := at.(type) {
	case int32:
		return int(at) + 1
	case proto.Message:
		return leftmost(at.ProtoReflect())
	}
	return 0
}

// leftmost returns the first position within a tree, or 0.
func leftmost(tree protoreflect.Message) (first int) {
	eachMessage(tree, func(m protoreflect.Message) {
		// A location of 0 is not set, as far as protobuf can tell.
		if field := m.Descriptor().Fields().ByName("location"); field != nil && m.Has(field) {
			if position := int(m.Get(field).Int()) + 1; position > 0 && (first == 0 || position < first) {
				first = position
			}
		}
	})
	return first
}

func raise(at place, err error) { panic(failure{sqlerr.From(err).At(position(at))}) }

func fail(at place, code sqlerr.Code, format string, args ...any) {
	raise(at, sqlerr.New(code, format, args...))
}

func refuse(at place, format string, args ...any) { raise(at, sqlerr.Unsupported(format, args...)) }

// constructName turns a node's kind into words: CreateFunctionStmt is "CREATE FUNCTION".
func constructName(node *pg.Node) string {
	kind := strings.TrimPrefix(fmt.Sprintf("%T", node.GetNode()), "*pg_query.Node_")
	if name, ok := map[string]string{
		"DefineStmt": "this CREATE statement", "CreatedbStmt": "CREATE DATABASE",
		"RangeTableSample": "TABLESAMPLE", "RangeTableFunc": "XMLTABLE", "XmlExpr": "XML",
		"VariableSetStmt": "SET TRANSACTION SNAPSHOT", "TransactionStmt": "two-phase commit",
		"ConstraintsSetStmt": "SET CONSTRAINTS", "CurrentOfExpr": "WHERE CURRENT OF",
	}[kind]; ok {
		return name
	}
	return spaced(strings.TrimSuffix(kind, "Stmt"))
}

// spaced turns CamelCase into UPPER CASE.
func spaced(name string) string {
	var words strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToUpper(r))
	}
	return words.String()
}

// words returns the strings of a name list, with "*" for a star.
func words(nodes []*pg.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		if names[i] = node.GetString_().GetSval(); node.GetAStar() != nil {
			names[i] = "*"
		}
	}
	return names
}

// builtinName returns the name of a type, function, operator or collation, and false if it names another schema.
func builtinName(name []string) (string, bool) {
	return name[len(name)-1], len(name) == 1 || name[len(name)-2] == "pg_catalog"
}
