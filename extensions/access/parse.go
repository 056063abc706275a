package access

import (
	"context"
	"strings"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func newParser(next parser.Parser) parser.Parser {
	return func(s parser.Statement) (plan.Node, error) {
		c := parser.NewCursor(s)
		var read func(*parser.Cursor) *statement
		switch {
		case aboutRole(c, "create"):
			// These two may hold a password, which the grammar's errors would quote.
			return roleStatement(c, s, true), c.End()
		case aboutRole(c, "alter"):
			return roleStatement(c, s, false), c.End()
		case aboutRole(c, "drop"):
			read = dropRoleStatement
		case c.Accept("drop", "owned", "by"):
			read = dropOwnedStatement
		case c.Peek("grant") || c.Peek("revoke"):
			read = grantStatement
		default:
			return next(s)
		}
		if _, err := next(s); err != nil { // so syntax errors are PostgreSQL's own
			return nil, err
		}
		node := read(c)
		return node, c.End()
	}
}

// aboutRole passes a verb if ROLE or a synonym follows.
func aboutRole(c *parser.Cursor, verb string) bool {
	mapping := c.Peek(verb, "user", "mapping", "for") || c.Peek(verb, "user", "mapping", "if")
	return !mapping && (c.Peek(verb, "role") || c.Peek(verb, "user") || c.Peek(verb, "group")) && c.Accept(verb)
}

func list[T any](c *parser.Cursor, read func(*parser.Cursor) T) (items []T) {
	for more := true; more; more = c.Accept(",") {
		items = append(items, read(c))
	}
	return items
}

// roleName is a role as a statement names it.
type roleName string

// currentUser is CURRENT_USER and its kin. No identifier is empty.
const currentUser roleName = ""

func readRole(c *parser.Cursor) roleName {
	if c.Accept("current_user") || c.Accept("current_role") || c.Accept("session_user") {
		return currentUser
	}
	return roleName(c.Name())
}

func dropRoleStatement(c *parser.Cursor) *statement {
	c.Name()
	ifExists := c.Accept("if", "exists")
	names := list(c, readRole)
	return &statement{tag: "DROP ROLE", run: func(ctx context.Context, s session) (err error) {
		for i := 0; i < len(names) && err == nil; i++ {
			err = s.dropRole(ctx, names[i], ifExists)
		}
		return err
	}}
}

func dropOwnedStatement(c *parser.Cursor) *statement {
	names := list(c, readRole)
	_ = c.Accept("cascade") || c.Accept("restrict")
	return &statement{tag: "DROP OWNED", run: func(ctx context.Context, s session) error { return s.dropOwned(ctx, names) }}
}

func grantStatement(c *parser.Cursor) *statement {
	g, tag, preposition := &grant{revoke: c.Name() == "revoke"}, "GRANT", "to"
	if g.revoke {
		tag, preposition, g.option = "REVOKE", "from", c.Accept("grant", "option", "for")
	}
	if ahead := *c; ahead.Until("on") != "" && ahead.Done() {
		return membershipStatement(c, g.revoke, preposition)
	}
	if !c.Accept("all", "privileges") && !c.Accept("all") {
		g.privileges = list(c, readPrivilege)
	}
	if c.Peek("(") {
		c.Fail(sqlerr.Unsupported("%s on columns", tag))
	}
	c.Expect("on")
	g.readObjects(c, tag, preposition)
	c.Expect(preposition)
	g.grantees = list(c, func(c *parser.Cursor) roleName {
		c.Accept("group")
		return readRole(c)
	})
	g.option = g.option || c.Accept("with", "grant", "option")
	if c.Accept("granted", "by") {
		g.grantor = readRole(c)
	}
	g.cascade = !c.Accept("restrict") && c.Accept("cascade")
	return &statement{tag: tag, run: g.run}
}

func readPrivilege(c *parser.Cursor) string {
	if c.Accept("alter", "system") {
		return "alter system"
	}
	return c.Name()
}

func (g *grant) readObjects(c *parser.Cursor, tag, preposition string) {
	// A table may be called schema, or language.
	accept := func(word string) bool {
		return !c.Peek(word, preposition) && !c.Peek(word, ",") && !c.Peek(word, ".") && c.Accept(word)
	}
	switch {
	case c.Accept("all", "tables", "in", "schema"):
		g.kind, g.inSchemas = table, true
	case c.Accept("all", "sequences", "in", "schema"):
		g.kind, g.inSchemas = sequence, true
	case accept("database"):
		g.kind = database
	case accept("schema"):
		g.kind = schema
	case accept("sequence"):
		g.kind = sequence
	default:
		for _, word := range strings.Fields("all function procedure routine foreign language large parameter tablespace type domain") {
			if accept(word) {
				c.Fail(sqlerr.Unsupported("%s on anything but catalogs, schemas, tables, views and sequences", tag))
			}
		}
		g.kind = table
		c.Accept("table")
	}
	g.names = list(c, (*parser.Cursor).QualifiedName)
}
