package access

import (
	"context"
	"math"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// roleStatement reads CREATE or ALTER ROLE, from the word ROLE or its synonym on.
func roleStatement(c *parser.Cursor, text parser.Statement, create bool) plan.Node {
	noun := c.Name()
	if strings.Contains(strings.ToLower(text.Text), "password") { // a name without its closing quote would take it in
		c.Conceal()
	}
	name := readRole(c)
	c.Conceal()
	if !create && (c.Peek("add", "user") || c.Peek("drop", "user")) && noun == "group" {
		m := &membership{revoke: c.Name() == "drop", roles: []roleName{name}}
		c.Name()
		m.members = list(c, readRole)
		return &statement{tag: "ALTER ROLE", run: func(_ context.Context, s session) error { return m.change(s) }}
	} else if !create && (c.Peek("rename") || c.Peek("set") || c.Peek("reset") || c.Peek("in")) {
		c.Fail(sqlerr.Unsupported("ALTER ROLE with RENAME, SET or RESET"))
	}
	c.Accept("with")
	given, from, to := readAttributes(c, create)
	if _, said := given.switches["login"]; create && !said {
		given.switches["login"] = noun == "user"
	}
	node := &statement{tag: "ALTER ROLE", run: func(_ context.Context, s session) error { return s.alterRole(name, given) }}
	if create {
		node = &statement{tag: "CREATE ROLE", run: func(_ context.Context, s session) error { return s.createRole(name, given) }}
	}
	if from == 0 || c.End() != nil {
		return node
	}
	first := 1 + text.Offset
	redacted := text.Text[:from-first] + parser.QuoteString(catalog.Mask) + " " + text.Text[to-first:]
	return &confidential{node, strings.TrimRight(redacted, "; ")}
}

// readAttributes also returns the positions of the password and of what follows it, or zeros.
func readAttributes(c *parser.Cursor, create bool) (a attributes, from, to int) {
	a.switches = map[string]bool{}
	for seen := map[string]bool{}; !c.Done(); {
		if c.Peek("encrypted", "password") {
			c.Name()
		}
		start := *c
		option, off := strings.CutPrefix(c.Name(), "no")
		switch {
		case seen[option]:
			*c = start
			c.Fail(sqlerr.New(sqlerr.SyntaxError, "conflicting or redundant options"))
		case new(role).switches()[option] != nil:
			a.switches[option] = !off
		case start.Peek("connection", "limit"):
			c.Expect("limit")
			limit := c.Integer()
			if a.connectionLimit = new(int(limit)); limit < -1 || limit > math.MaxInt32 {
				c.Fail(sqlerr.New(sqlerr.InvalidParameterValue, "invalid connection limit: %d", limit))
			}
		case start.Peek("password", "null"):
			c.Expect("null")
			a.password = new("")
		case start.Peek("password"):
			from = c.Position()
			a.password = new(c.Literal())
			to = c.Position()
		case start.Peek("valid", "until"):
			c.Expect("until")
			a.validUntil = new(c.Literal())
		case create && (start.Peek("in", "role") || start.Peek("in", "group")):
			c.Name()
			a.inRoles = list(c, readRole)
		case create && (start.Peek("role") || start.Peek("user")):
			a.members = append(a.members, list(c, readRole)...)
		case create && start.Peek("admin"):
			a.admins = list(c, readRole)
		default:
			*c = start
			c.Unexpected()
		}
		seen[option] = true
	}
	return a, from, to
}

// membershipStatement reads a GRANT or REVOKE of roles, which PostgreSQL's grammar has accepted.
func membershipStatement(c *parser.Cursor, revoke bool, preposition string) *statement {
	m, tag := &membership{revoke: revoke}, "GRANT ROLE"
	option := func(name string, on bool) {
		if name != "admin" && name != "inherit" && name != "set" {
			c.Fail(sqlerr.New(sqlerr.SyntaxError, `unrecognized role option "%s"`, name))
		} else if m.options == nil {
			m.options = map[string]bool{name: on}
		} else {
			m.options[name] = on
		}
	}
	if ahead := *c; revoke {
		if tag = "REVOKE ROLE"; ahead.Name() != "" && ahead.Peek("option", "for") {
			option(c.Name(), false)
			c.Expect("option", "for")
		}
	}
	m.roles = list(c, readRole)
	c.Expect(preposition)
	m.members = list(c, readRole)
	for more := c.Accept("with"); more; more = c.Accept(",") {
		option(c.Name(), c.Name() != "false")
	}
	if c.Peek("granted") {
		c.Fail(sqlerr.Unsupported("GRANTED BY for membership in a role"))
	}
	_ = c.Accept("cascade") || c.Accept("restrict") // a membership does not depend on who granted it
	return &statement{tag: tag, run: func(_ context.Context, s session) error { return m.change(s) }}
}
