package parser

import (
	"strconv"
	"strings"

	pg_query "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Cursor walks the tokens of a statement by PostgreSQL's lexical rules, for an extension's parser.
//
// The first error sticks: after it nothing matches and every value is zero, so a grammar
// reads straight through and checks once, with End. Copy a Cursor to try an alternative.
type Cursor struct {
	scanner   scanner
	current   token
	offset    int
	concealed bool
	err       error
}

// NewCursor returns a cursor at the first token.
func NewCursor(s Statement) *Cursor {
	c := &Cursor{scanner: scanner{text: s.Text, backticks: true}, offset: s.Offset}
	c.advance()
	return c
}

func (c *Cursor) advance() token {
	passed := c.current
	c.current = c.scanner.next()
	return passed
}

// Peek reports whether the next tokens are these keywords, in any case, or symbols.
func (c *Cursor) Peek(tokens ...string) bool {
	ahead := *c
	return ahead.Accept(tokens...)
}

// Accept passes the next tokens if they are all of these keywords or symbols.
func (c *Cursor) Accept(tokens ...string) bool {
	ahead := *c
	for _, text := range tokens {
		if c.err != nil || !ahead.advance().is(text) {
			return false
		}
	}
	*c = ahead
	return true
}

// Expect passes these keywords or symbols, and fails at the first that is missing.
func (c *Cursor) Expect(tokens ...string) {
	for _, text := range tokens {
		if !c.Accept(text) {
			c.Unexpected()
		}
	}
}

// Name reads an identifier: folded to lower case unless it is quoted, and cut to 63 bytes. Any keyword will do.
func (c *Cursor) Name() string {
	switch {
	case c.at(word):
		return truncateName(foldName(c.advance().text))
	case c.at(quotedName):
		return truncateName(c.quoted())
	}
	c.Unexpected()
	return ""
}

// QualifiedName reads identifiers joined by dots.
func (c *Cursor) QualifiedName() []string {
	parts := []string{c.Name()}
	for c.Accept(".") {
		parts = append(parts, c.Name())
	}
	return parts
}

// Literal reads a string constant in any of PostgreSQL's spellings.
func (c *Cursor) Literal() string {
	if !c.at(stringToken) {
		c.Unexpected()
		return ""
	}
	if text := c.current.text; text[0] == '\'' && !strings.ContainsAny(text, "\r\n") {
		return unquote(c.advance().text)
	}
	value := c.decode().GetAConst().GetSval()
	if value == nil {
		c.Unexpected()
		return ""
	}
	c.advance()
	return value.Sval
}

// Path reads a string constant, or text in double quotes or backticks, at its full length.
func (c *Cursor) Path() string {
	if c.at(quotedName) || c.at(backticked) {
		return c.quoted()
	}
	return c.Literal()
}

// Value reads a string constant, or a word, quoted name or number as it was written.
func (c *Cursor) Value() string {
	if c.at(word) || c.at(number) {
		return c.advance().text
	}
	return c.Path()
}

// Integer reads a whole number, which may have a minus sign.
func (c *Cursor) Integer() int64 {
	sign := ""
	if c.Accept("-") {
		sign = "-"
	}
	n, err := strconv.ParseInt(sign+c.current.text, 10, 64)
	if !c.at(number) || err != nil {
		c.Unexpected()
		return 0
	}
	c.advance()
	return n
}

// Rest passes all that is left, and returns it for another parser.
func (c *Cursor) Rest() Statement {
	rest := Statement{Text: c.scanner.text[c.current.start:], Offset: c.offset + c.current.start}
	c.scanner.at = len(c.scanner.text)
	c.advance()
	return rest
}

// Until passes the tokens before these keywords or the end, and returns their text.
func (c *Cursor) Until(tokens ...string) string {
	start, end := c.current.start, c.current.start
	for !c.Done() && !c.Peek(tokens...) {
		end = c.advance().end()
	}
	return c.scanner.text[start:end]
}

// Position returns the place of the next token, for sqlerr.Error.At.
func (c *Cursor) Position() int { return c.offset + c.current.start + 1 }

// Done reports whether there is nothing more to read: the statement has ended or failed.
func (c *Cursor) Done() bool { return c.err != nil || c.at(endOfText) || c.current.is(";") }

// End returns the first error, and a syntax error if tokens are left.
func (c *Cursor) End() error {
	if !c.Done() {
		c.Unexpected()
	}
	return c.err
}

// Conceal keeps the text of later tokens out of error messages, since they may be secrets.
func (c *Cursor) Conceal() { c.concealed = true }

// Fail records an error at the next token, unless one came before.
func (c *Cursor) Fail(err *sqlerr.Error) {
	if c.err == nil {
		c.err = err.At(c.Position())
	}
}

// Unexpected records a syntax error at the next token.
func (c *Cursor) Unexpected() {
	problem := "syntax error"
	if c.current.kind == unterminated {
		problem = "unterminated quoted string"
		if name, ok := unterminatedNames[c.current.text[0]]; ok {
			problem = "unterminated " + name
		}
	}
	switch {
	case c.current.kind == endOfText:
		c.Fail(sqlerr.New(sqlerr.SyntaxError, "%s at end of input", problem))
	case c.concealed:
		c.Fail(sqlerr.New(sqlerr.SyntaxError, "%s", problem))
	default:
		c.Fail(sqlerr.New(sqlerr.SyntaxError, `%s at or near "%s"`, problem, c.current.text))
	}
}

var unterminatedNames = map[byte]string{'"': "quoted identifier", '$': "dollar-quoted string", '/': "/* comment"}

func (c *Cursor) at(kind tokenKind) bool { return c.err == nil && c.current.kind == kind }

func (c *Cursor) quoted() string {
	var name string
	if text := c.current.text; text[0] == '"' || text[0] == '`' {
		name = unquote(text)
	} else if fields := c.decode().GetColumnRef().GetFields(); len(fields) == 1 {
		name = fields[0].GetString_().GetSval()
	}
	if name == "" {
		c.Fail(sqlerr.New(sqlerr.SyntaxError, "zero-length delimited identifier"))
	}
	c.advance()
	return name
}

// decode has the grammar read the next token, whose escapes it knows.
func (c *Cursor) decode() *pg_query.Node {
	tree, err := pg_query.Parse("SELECT " + c.current.text)
	if err != nil || len(tree.Stmts) != 1 {
		c.Unexpected()
		return nil
	}
	return tree.Stmts[0].Stmt.GetSelectStmt().TargetList[0].GetResTarget().GetVal()
}
