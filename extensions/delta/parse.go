package delta

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// grammar has the leading keywords of each statement. A parse that returns nil hands the statement on.
var grammar = []struct {
	keywords []string
	parse    func(*parser.Cursor) *statement
}{
	{[]string{"vacuum"}, parseVacuum},
	{[]string{"describe"}, parseDescribe},
	{[]string{"desc"}, parseDescribe},
	{[]string{"generate"}, parseGenerate},
	{[]string{"convert", "to", "delta"}, parseConvert},
	{[]string{"restore"}, parseRestore},
	{[]string{"optimize"}, parseOptimize},
}

func newParser(next parser.Parser) parser.Parser {
	return func(s parser.Statement) (plan.Node, error) {
		c := parser.NewCursor(s)
		for _, rule := range grammar {
			if c.Accept(rule.keywords...) {
				if node := rule.parse(c); node != nil {
					return node, c.End()
				}
				break
			}
		}
		return next(parser.QuotePaths(s, formatName))
	}
}

// parseTarget reads a table's name, '/path', or a path in quotes or backticks after a format and a dot.
func parseTarget(c *parser.Cursor, format string) target {
	ahead := *c
	qualified := ahead.Accept(format, ".")
	if path := ahead.Path(); parser.IsPath(path) {
		*c = ahead
		return target{path: path}
	} else if literal := *c; !qualified && literal.Literal() != "" {
		c.Fail(relativePath(path))
	}
	return target{name: c.QualifiedName()}
}

func relativePath(path string) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidName, "%q is neither an absolute path nor a URL", path)
}

// parseVacuum takes only what PostgreSQL's VACUUM is not. claimVacuum sees to the rest.
func parseVacuum(c *parser.Cursor) *statement {
	var o delta.VacuumOptions
	table := parseTarget(c, formatName)
	isOption := len(table.name) == 1 && slices.Contains([]string{"full", "freeze", "verbose", "analyze", "analyse"}, table.name[0])
	if isOption || table.path == "" && !c.Peek("lite") && !c.Peek("full") && !c.Peek("retain") && !c.Peek("dry") {
		return nil
	}
	o.Lite = !c.Accept("full") && c.Accept("lite")
	if c.Accept("retain") {
		at := *c
		hours, err := strconv.ParseFloat(at.Value(), 64)
		if err != nil || !(hours >= 0) || math.IsInf(hours, 0) {
			c.Unexpected()
		}
		c.Value()
		c.Expect("hours")
		o.Retain = new(time.Duration(min(hours*float64(time.Hour), 1<<62)))
	}
	o.DryRun = c.Accept("dry", "run")
	return vacuum(table, o)
}

func parseDescribe(c *parser.Cursor) *statement {
	isDetail := c.Accept("detail")
	if !isDetail && !c.Accept("history") || c.Done() || c.Peek(".") { // it is the name of a table or a schema
		return nil
	}
	table, limit := parseTarget(c, formatName), int64(-1)
	if isDetail {
		return describeDetail(table)
	}
	if c.Accept("limit") {
		if c.Peek("-") {
			c.Fail(sqlerr.New(sqlerr.InvalidRowCountInLimitClause, "LIMIT must not be negative"))
		}
		limit = c.Integer()
	}
	return describeHistory(table, limit)
}

func parseGenerate(c *parser.Cursor) *statement {
	c.Expect("symlink_format_manifest", "for", "table")
	return generate(parseTarget(c, formatName))
}

func parseConvert(c *parser.Cursor) *statement {
	var o delta.ConvertOptions
	format := "parquet"
	if c.Peek(formatName, ".") {
		format = formatName
	}
	folder := parseTarget(c, format)
	if folder.path == "" {
		c.Fail(sqlerr.Unsupported("CONVERT TO DELTA of a named table").WithHint(`Name a folder, as in parquet."/path".`))
	}
	o.NoStatistics = c.Accept("no", "statistics")
	var casts []string
	if c.Accept("partitioned", "by") {
		for c.Expect("("); ; {
			o.Partition = append(o.Partition, ddl.Column{Name: c.Value()})
			if casts = append(casts, "CAST(NULL AS "+parseType(c)+")"); !c.Accept(",") {
				break
			}
		}
		c.Expect(")")
	}
	return convert(folder, o, casts)
}

// sparkTypes are the names of Spark that PostgreSQL lacks. Its timestamp is not among them.
var sparkTypes = map[string]string{
	"string": "text", "long": "bigint", "short": "smallint", "byte": "smallint", "tinyint": "smallint", "double": "float8",
	"binary": "bytea", "timestamp_ntz": "timestamp",
}

// parseType returns the name of a type, made only of names and numbers.
func parseType(c *parser.Cursor) string {
	var words []string
	for words == nil || !c.Done() && !c.Peek(",") && !c.Peek(")") {
		if words != nil && c.Accept("(") {
			modifier := strconv.FormatInt(c.Integer(), 10)
			if c.Accept(",") {
				modifier += "," + strconv.FormatInt(c.Integer(), 10)
			}
			c.Expect(")")
			words = append(words, "("+modifier+")")
		} else if word := c.Name(); strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
			words = append(words, word)
		} else {
			words = append(words, parser.QuoteName(word))
		}
	}
	name := strings.Join(words, " ")
	if known, ok := sparkTypes[name]; ok {
		return known
	}
	return name
}

func parseRestore(c *parser.Cursor) *statement {
	c.Accept("table")
	table := parseTarget(c, formatName)
	c.Accept("to")
	when := c.AsOf()
	if when == nil {
		c.Unexpected()
	}
	return restore(table, when)
}

func parseOptimize(c *parser.Cursor) *statement {
	var o delta.OptimizeOptions
	table := parseTarget(c, formatName)
	if c.Accept("where") {
		if o.Where = c.Until("zorder", "by"); o.Where == "" {
			c.Unexpected()
		}
	}
	if c.Accept("zorder", "by") {
		parenthesized := c.Accept("(")
		for o.ZOrder = []string{c.Name()}; c.Accept(","); {
			o.ZOrder = append(o.ZOrder, c.Name())
		}
		if parenthesized {
			c.Expect(")")
		}
	}
	return optimize(table, o)
}
