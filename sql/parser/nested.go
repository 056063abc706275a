package parser

import (
	"cmp"
	"slices"
	"strings"

	pg_query "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// chain is the first parser of a chain.
type chain Parser

// maxNesting allows EXPLAIN CREATE TABLE AS statement, the deepest form that there is.
const maxNesting = 2

// placeholder holds the place of an inner statement while the grammar reads the outer one.
const placeholder = " SELECT "

// nest is a statement with another inside it, from start to end.
type nest struct {
	Statement
	start, end int
}

func (n nest) inner() Statement {
	return Statement{Text: n.Text[n.start:n.end], Offset: n.Offset + n.start}
}

// around returns the outer statement with other text inside it.
func (n nest) around(inner string) Statement {
	return Statement{Text: n.Text[:n.start] + inner + n.Text[n.end:], Offset: n.Offset}
}

func (c chain) parse(s Statement, depth int) (plan.Node, error) {
	if depth == 0 {
		return c(s)
	}
	// These have nodes of their own, in which a parser could overlook the query. So that comes to it first, and alone.
	if n, ok := findControlled(s); ok {
		return c.parseNest(n, depth, func() (plan.Node, error) { return c(s) })
	}
	node, err := c(s)
	if sqlerr.Is(err, sqlerr.SyntaxError) {
		if n, ok := findSource(s); ok {
			return c.parseNest(n, depth, func() (plan.Node, error) { return nil, err })
		}
	}
	return node, err
}

// parseNest leaves the statement to whole, unless an extension has a part in the inner one.
func (c chain) parseNest(n nest, depth int, whole func() (plan.Node, error)) (node plan.Node, err error) {
	inner, parsing, innerErr := c.follow(n.inner(), depth-1)
	untouched := parsing.Parser == grammarName && len(parsing.Rewriters) == 0
	if untouched || isOutermost(inner) || n.isMisplaced() {
		node, err = whole()
	} else if node, err = n.join(inner, innerErr, whole); n.trace != nil {
		n.trace.Parsing = parsing
	}
	if explain, ok := node.(*plan.Explain); ok && err == nil {
		told := *explain
		told.Parsing = parsing
		return &told, nil
	}
	return node, err
}

// isMisplaced reports whether the inner statement is one of PostgreSQL's that cannot stand there, as in EXPLAIN GRANT.
// That stays a syntax error, though an extension may take the statement.
func (n nest) isMisplaced() bool {
	own, _ := parsePostgres(n.inner())
	if _, ordinary := own.(*plan.Unbound); !ordinary {
		return false
	}
	_, err := parsePostgres(n.Statement)
	return err != nil
}

// join parses the outer statement, and puts the inner one in it. If either fails, some parser may yet take the whole.
func (n nest) join(inner plan.Node, innerErr error, whole func() (plan.Node, error)) (plan.Node, error) {
	// The padding keeps the positions of what follows.
	shell, shellErr := parsePostgres(n.around(placeholder + strings.Repeat(" ", max(0, n.end-n.start-len(placeholder)))))
	if shellErr == nil && innerErr == nil {
		return n.graft(shell, inner)
	}
	node, err := whole()
	if sqlerr.Is(err, sqlerr.SyntaxError) {
		err = cmp.Or(shellErr, innerErr)
	}
	return node, err
}

// graft puts a statement in the place of the placeholder.
func (n nest) graft(shell, inner plan.Node) (plan.Node, error) {
	explain, explains := shell.(*plan.Explain)
	switch inner := inner.(type) {
	case nil:
		return nil, sqlerr.New(sqlerr.InternalError, "a parser returned neither a statement nor an error")
	case *plan.Execute:
		if explains {
			return explained(*inner, explain), nil
		}
	case *plan.DeclareCursor:
		if explains {
			return explain.WithChildren([]plan.Node{inner.Query}), nil
		}
	}
	if !canNest(inner) {
		return nil, sqlerr.Unsupported("this statement inside another").At(n.Offset + n.start + 1)
	}
	query, ordinary := inner.(*plan.Unbound)
	switch shell := shell.(type) {
	case *plan.Prepare:
		shell.Statement, shell.Parameters = inner, shell.Statement.(*plan.Unbound)
	case *plan.Explain:
		shell.Input = inner
	case *plan.DeclareCursor:
		if !ordinary {
			query = shell.Query.(*plan.Unbound)
			query.Query = inner
		}
		shell.Query = query
	case *plan.Unbound:
		if ordinary && query.Query == nil {
			return n.splice(query)
		}
		tree := shell.Tree.(*pg_query.Node)
		if tree.GetCopyStmt() == nil && tree.GetCreateTableAsStmt().GetObjtype() != pg_query.ObjectType_OBJECT_TABLE {
			return nil, sqlerr.Unsupported("a view of an extension's command").At(n.Offset + n.start + 1).
				WithHint("Keep its rows with CREATE TABLE AS.")
		}
		shell.Query = inner
	}
	return shell, nil
}

// splice writes the query that an extension made of its statement into the outer one, where a view can store it.
func (n nest) splice(query *plan.Unbound) (plan.Node, error) {
	s, clauses := n.around(query.Text+"\n"), map[int32]plan.AsOf{}
	for at, clause := range query.AsOf {
		clauses[at+int32(n.start)] = clause
	}
	s.asOf = &clauses
	return parsePostgres(s)
}

// canNest is false for what the session runs by itself, and for a secret, which the outer text would give away.
func canNest(n plan.Node) bool {
	switch n.(type) {
	case nil, interface{ Redacted() string }, *plan.Execute, *plan.DeclareCursor:
		return false
	}
	return !isOutermost(n)
}

// isOutermost reports whether a node is one of the grammar's that stands inside no other.
func isOutermost(n plan.Node) bool {
	switch n.(type) {
	case *plan.Explain,
		*plan.SetSetting, *plan.ResetSettings, *plan.ShowSetting, *plan.Discard, *plan.Unlisten,
		*plan.Begin, *plan.SetTransaction, *plan.EndTransaction, *plan.Savepoint,
		*plan.Prepare, *plan.Deallocate, *plan.Fetch, *plan.ClosePortal:
		return true
	}
	return false
}

// findControlled finds the statement inside EXPLAIN, PREPARE or DECLARE.
func findControlled(s Statement) (nest, bool) {
	c := NewCursor(s)
	switch {
	case c.Accept("explain"):
		if c.Peek("(") && !c.Peek("(", "(") && !c.Peek("(", "select") && !c.Peek("(", "with") && !c.Peek("(", "values") && !c.Peek("(", "table") {
			c.advance()
			c.skipTo([]string{")"})
			c.Expect(")")
		} else {
			_ = c.Accept("analyze") || c.Accept("analyse")
			c.Accept("verbose")
		}
	case c.Accept("prepare"):
		c.Name()
		c.skipTo([]string{"as"})
		c.Expect("as")
	case c.Accept("declare"):
		c.Name()
		c.skipTo([]string{"for"})
		c.Expect("for")
	default:
		return nest{}, false
	}
	return nest{s, c.current.start, len(s.Text)}, !c.Done()
}

// findSource finds the query of COPY, CREATE TABLE AS or CREATE VIEW.
func findSource(s Statement) (nest, bool) {
	c := NewCursor(s)
	var ends [][]string
	switch {
	case c.Accept("copy", "("):
		ends = [][]string{{")"}}
	case c.Accept("create"):
		for slices.ContainsFunc([]string{"or", "replace", "global", "local", "temp", "temporary", "unlogged", "materialized"}, c.current.is) {
			c.advance()
		}
		if !c.Accept("table") {
			c.Expect("view")
		}
		c.skipTo([]string{"as"})
		c.Expect("as")
		ends = [][]string{{"with", "data"}, {"with", "no", "data"}}
	default:
		return nest{}, false
	}
	start := c.current.start
	c.skipTo(ends...)
	return nest{s, start, c.current.start}, c.err == nil && c.current.start > start
}

// skipTo passes the tokens before the end, or before one of these phrases outside parentheses.
func (c *Cursor) skipTo(phrases ...[]string) {
	isNext := func(phrase []string) bool { return c.Peek(phrase...) }
	for depth := 0; !c.Done() && (depth > 0 || !slices.ContainsFunc(phrases, isNext)); {
		if t := c.advance(); t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
	}
}
