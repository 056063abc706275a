package catalogs

import (
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// grammar lists the statements by their leading keywords. A parse function returns nil to hand one on.
var grammar = []struct {
	keywords []string
	parse    func(*parser.Cursor) plan.Node
}{
	{[]string{"create", "catalog"}, parseCreate},
	{[]string{"alter", "catalog"}, parseAlter},
	{[]string{"drop", "catalog"}, parseDrop},
	{[]string{"create", "schema"}, parseCreateSchema},
	{[]string{"drop", "schema"}, parseDropSchema},
	{[]string{"refresh", "catalog"}, func(c *parser.Cursor) plan.Node { return refreshCatalog(c.Name()) }},
	{[]string{"show", "create", "catalog"}, func(c *parser.Cursor) plan.Node { return showCreateCatalog(c.Name()) }},
	{[]string{"show", "catalogs"}, func(c *parser.Cursor) plan.Node { return showCatalogs(parseLike(c)) }},
	{[]string{"show", "schemas"}, parseShowSchemas},
	{[]string{"show", "tables"}, parseShowTables},
	{[]string{"show", "extensions"}, func(*parser.Cursor) plan.Node { return showExtensions() }},
	{[]string{"describe"}, parseDescribe},
	{[]string{"desc"}, parseDescribe},
	{[]string{"use"}, parseUse},
	{[]string{"set", "catalog"}, parseSetCatalog},
}

func newParser(next parser.Parser) parser.Parser {
	return func(s parser.Statement) (plan.Node, error) {
		c := parser.NewCursor(s)
		for _, rule := range grammar {
			if !c.Accept(rule.keywords...) {
				continue
			}
			// A dot makes the last keyword the prefix of a setting, as in SHOW tables.size.
			if !c.Peek(".") {
				if node := rule.parse(c); node != nil {
					return node, c.End()
				}
			}
			break
		}
		return next(s)
	}
}

func parseCreate(c *parser.Cursor) plan.Node {
	ifNotExists := c.Accept("if", "not", "exists")
	concealUnlessNames(c)
	d := catalog.Definition{Name: c.Name(), Origin: catalog.FromSQL}
	c.Expect("type")
	c.Conceal()
	c.Accept("=")
	d.Type = strings.ToLower(c.Value())
	if c.Accept("connection") {
		c.Accept("=")
		d.Options = parseOptions(c)
	}
	return &confidential{createCatalog(d, ifNotExists), createText(maskAll(d))}
}

func parseAlter(c *parser.Cursor) plan.Node {
	concealUnlessNames(c)
	name := c.Name()
	if c.Accept("rename") {
		c.Expect("to")
		return renameCatalog(name, c.Name())
	}
	c.Expect("set")
	options := parseOptions(c)
	redacted := "ALTER CATALOG " + parser.QuoteName(name) + " SET " + optionsText(maskAll(catalog.Definition{Options: options}).Options)
	return &confidential{alterCatalog(name, options), redacted}
}

// concealUnlessNames expects the catalog's name and a keyword. With a word or a quote missing, a URL may stand there.
func concealUnlessNames(c *parser.Cursor) {
	ahead := *c
	if name, keyword := ahead.Name(), ahead.Name(); name == "" || keyword == "" {
		c.Conceal()
	}
}

// parseOptions reads (KEY = value [,] …).
func parseOptions(c *parser.Cursor) catalog.Options {
	options := catalog.Options{}
	c.Conceal()
	c.Expect("(")
	for !c.Done() && !c.Peek(")") {
		position := c.Position()
		key := strings.ToLower(c.Name())
		c.Expect("=")
		if _, repeated := options[key]; repeated {
			c.Fail(sqlerr.New(sqlerr.SyntaxError, `option "%s" is given more than once`, key).At(position))
		}
		position = c.Position()
		if options[key] = c.Value(); strings.Contains(options[key], catalog.Mask) {
			c.Fail(sqlerr.New(sqlerr.InvalidParameterValue, `option "%s" holds a masked password`, key).
				WithHint("Put the real password in the place of %s.", catalog.Mask).At(position))
		}
		c.Accept(",")
	}
	c.Expect(")")
	return options
}

func parseDrop(c *parser.Cursor) plan.Node {
	ifExists := c.Accept("if", "exists")
	return dropCatalog(c.Name(), ifExists)
}

func parseLike(c *parser.Cursor) filter {
	if !c.Accept("like") {
		return func(string) bool { return true }
	}
	position := c.Position()
	keep, err := like(c.Literal())
	if err != nil {
		c.Fail(err.At(position))
	}
	return keep
}

func parseShowSchemas(c *parser.Cursor) plan.Node {
	var name string
	if c.Accept("from") || c.Accept("in") {
		name = c.Name()
	}
	return showSchemas(name, parseLike(c))
}

func parseShowTables(c *parser.Cursor) plan.Node {
	var name []string
	if c.Accept("from") || c.Accept("in") {
		name = c.QualifiedName()
	}
	return showTables(name, parseLike(c))
}

// parseDescribe leaves longer forms, such as DESCRIBE HISTORY t, to other extensions.
func parseDescribe(c *parser.Cursor) plan.Node {
	c.Accept("table")
	name := c.QualifiedName()
	if !c.Done() {
		return nil
	}
	return describe(name)
}

func parseUse(c *parser.Cursor) plan.Node {
	if ahead := *c; ahead.Accept("catalog") && !ahead.Done() && !ahead.Peek(".") {
		c.Expect("catalog")
		return useCatalog("USE", c.Name())
	}
	return use(c.QualifiedName())
}

// parseSetCatalog takes a name, or a string as standard SQL has it.
func parseSetCatalog(c *parser.Cursor) plan.Node {
	if c.Peek("=") || c.Peek("to") {
		return nil
	}
	if ahead := *c; ahead.Literal() != "" {
		return useCatalog("SET", c.Literal())
	}
	return useCatalog("SET", c.Name())
}
