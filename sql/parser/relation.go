package parser

import (
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pgweir/pgweir/sql/plan"
)

// IsPath reports whether a name is an absolute path or a URL. As the last part of a table's qualified name,
// such a one keeps its full length, since a cut path would name another folder.
func IsPath(name string) bool { return strings.HasPrefix(name, "/") || strings.Contains(name, ":/") }

// restorePaths undoes the grammar's cut of each such name.
func restorePaths(text string, tree *pg.Node) {
	if !strings.Contains(text, "/") || !strings.Contains(text, `"`) {
		return
	}
	_ = protorange.Range(tree.ProtoReflect(), func(path protopath.Values) error { // it fails only if this function does
		if message, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			if v, ok := message.Interface().(*pg.RangeVar); ok && v.Schemaname != "" && IsPath(v.Relname) {
				c := NewCursor(Statement{Text: text[v.Location:]})
				for range min(len(v.Catalogname), 1) + 1 {
					c.Name()
					c.Expect(".")
				}
				v.Relname = c.Path()
			}
		}
		return nil
	})
}

// QuotePaths returns a statement with each qualifier.`path` as qualifier."path".
func QuotePaths(s Statement, qualifier string) Statement {
	if !strings.Contains(s.Text, "`") {
		return s
	}
	var out strings.Builder
	copied := 0
	for c := NewCursor(s); !c.at(endOfText); {
		if !c.Accept(qualifier, ".") {
			c.advance()
		} else if t := c.current; t.kind == backticked {
			out.WriteString(s.Text[copied:t.start] + `"` + strings.ReplaceAll(unquote(t.text), `"`, `""`) + `"`)
			copied = t.end()
		}
	}
	s.Text = out.String() + s.Text[copied:]
	return s
}

// AsOf reads [FOR] VERSION AS OF n | 'branch', or [FOR] TIMESTAMP AS OF '…'. It returns nil if neither is next.
func (c *Cursor) AsOf() *plan.AsOf {
	ahead := *c
	ahead.Accept("for")
	var when plan.AsOf
	switch {
	case ahead.Accept("version", "as", "of"):
		if !ahead.at(stringToken) {
			when.Version = ahead.Integer()
		} else if text := ahead.Literal(); text == "" {
			ahead.Unexpected()
		} else if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			when.Version = n
		} else {
			when.Reference = text
		}
	case ahead.Accept("timestamp", "as", "of"):
		_ = ahead.Accept("timestamp") || ahead.Accept("timestamptz") || ahead.Accept("date")
		when.Written = new(ahead.Literal())
		_ = ahead.Accept("::", "timestamp") || ahead.Accept("::", "timestamptz")
	default:
		return nil
	}
	*c = ahead
	return &when
}

// cutAsOf blanks out each such clause that follows a table's name, so that the grammar takes the rest at the same
// positions. It returns them by the offsets of those names.
func cutAsOf(s Statement) (string, map[int32]plan.AsOf, error) {
	text, clauses := []byte(s.Text), map[int32]plan.AsOf{}
	c := NewCursor(s)
	c.scanner.backticks = false
	for c.err == nil && !c.at(endOfText) {
		before := c.advance()
		if !before.is("from") && !before.is("join") && !before.is("using") && !before.is(",") && !before.is("(") {
			continue
		}
		ahead := *c
		if ahead.QualifiedName(); ahead.err != nil {
			continue
		}
		start := ahead.current.start
		if when := ahead.AsOf(); when != nil && (ahead.err == nil || !before.is(",") && !before.is("(")) {
			clauses[int32(c.current.start)], *c = *when, ahead
			copy(text[start:], strings.Repeat(" ", c.current.start-start))
		}
	}
	return string(text), clauses, c.err
}
