package analyzer

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (s *scope) copy(stmt *pg.CopyStmt) plan.Node {
	switch {
	case stmt.Filename != "" || stmt.IsProgram:
		raise(nil, sqlerr.Unsupported("COPY with a file or a program on the server").WithHint(`Use STDIN or STDOUT, as psql's \copy does.`))
	case stmt.WhereClause != nil:
		refuse(stmt.WhereClause, "COPY FROM with WHERE")
	case stmt.Query != nil:
		query := s.sourceQuery(stmt.Query)
		return &plan.CopyOut{Input: query, Format: copyFormat(stmt, query.Columns())}
	}
	if view, ok := s.table(relationName(stmt.Relation), -1).(catalog.Stored); ok && view.Kind() != ddl.Table {
		fail(nil, sqlerr.WrongObjectType, "cannot copy %s %s %q", map[bool]string{true: "to", false: "from"}[stmt.IsFrom], view.Schema().Kind, view.Name().Table)
	}
	w := s.writing(plan.Copy, stmt.Relation, nil)
	ordinals := w.copyOrdinals(words(stmt.Attlist))
	var columns []plan.Column
	for _, ordinal := range ordinals {
		columns = append(columns, w.node.Target.Cols[ordinal])
	}
	if !stmt.IsFrom {
		return &plan.CopyOut{Input: ownRows(*w.node.Target, columns), Format: copyFormat(stmt, columns)}
	}
	columns = w.freshColumns(columns)
	w.node.Input = &plan.CopyIn{Cols: columns, Format: copyFormat(stmt, columns)}
	w.node.Actions = []plan.Action{inserting(w.node.Input, ordinals, "SYSTEM")} // COPY writes identity columns too
	return w.node
}

// ownRows reads what COPY TO does: the rows that a table holds itself, without those of its children.
func ownRows(scan plan.Scan, columns []plan.Column) plan.Node {
	if kind := scan.Table.Schema().Kind; kind != "" {
		raise(nil, sqlerr.New(sqlerr.WrongObjectType, "cannot copy from %s %q", kind, scan.Table.Name().Table).
			WithHint("Try the COPY (SELECT ...) TO variant."))
	}
	scan.Only = true
	return &plan.Project{Input: &scan, Outputs: plan.PassThrough(columns)}
}

// copyOrdinals returns the named columns, or else all that are not generated.
func (w writing) copyOrdinals(names []string) (ordinals []int) {
	columns := w.node.Target.Table.Schema().Columns
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(w.node.Target.Ordinals), func(i int) bool { return columns[i].Generated })
	}
	for _, name := range names {
		ordinal := w.ordinal(name, nil)
		if columns[ordinal].Generated {
			raise(nil, sqlerr.New(sqlerr.InvalidColumnReference, "column %q is a generated column", name).WithDetail("Generated columns cannot be used in COPY."))
		}
		if slices.Contains(ordinals, ordinal) {
			fail(nil, sqlerr.DuplicateColumn, "column %q specified more than once", name)
		}
		ordinals = append(ordinals, ordinal)
	}
	return ordinals
}

// copyOptions are the options of a COPY by name. One that was written without a value has an empty node.
type copyOptions map[string]*pg.Node

func readCopyOptions(stmt *pg.CopyStmt) copyOptions {
	known := []string{"format", "freeze", "delimiter", "null", "header", "quote", "escape", "force_quote", "force_not_null", "force_null", "encoding"}
	options := copyOptions{}
	for _, node := range stmt.Options {
		switch def := node.GetDefElem(); {
		case def.Defname == "default":
			refuse(def.Location, "the COPY option DEFAULT")
		case !slices.Contains(known, def.Defname):
			fail(def.Location, sqlerr.SyntaxError, "option %q not recognized", def.Defname)
		case options[def.Defname] != nil:
			fail(def.Location, sqlerr.SyntaxError, "conflicting or redundant options")
		case def.Arg == nil:
			options[def.Defname] = &pg.Node{}
		default:
			options[def.Defname] = def.Arg
		}
	}
	return options
}

func (o copyOptions) text(name, fallback string) string {
	switch value := o[name]; {
	case value == nil:
		return fallback
	case value.GetInteger() != nil:
		return strconv.Itoa(int(value.GetInteger().Ival))
	case value.GetBoolean() != nil:
		return strconv.FormatBool(value.GetBoolean().Boolval)
	case value.GetString_() != nil:
		return value.GetString_().Sval
	case value.GetNode() == nil && name == "header":
		return "true"
	}
	fail(nil, sqlerr.SyntaxError, "%s requires a parameter", name)
	return ""
}

func (o copyOptions) character(name string, fallback byte) byte {
	text := o.text(name, string(fallback))
	if len(text) != 1 {
		fail(nil, sqlerr.FeatureNotSupported, "COPY %s must be a single one-byte character", name)
	}
	return text[0]
}

func (o copyOptions) columns(name string, columns []plan.Column) plan.ColumnSet {
	if o[name].GetAStar() != nil {
		return plan.SetOf(columns)
	}
	set := plan.ColumnSet{}
	for _, listed := range words(o[name].GetList().GetItems()) {
		i := slices.IndexFunc(columns, func(c plan.Column) bool { return c.Name == listed })
		if i < 0 {
			fail(nil, sqlerr.InvalidColumnReference, "%s column %q not referenced by COPY", strings.ToUpper(name), listed)
		}
		set[columns[i].ID] = true
	}
	return set
}

func copyFormat(stmt *pg.CopyStmt, columns []plan.Column) plan.CopyFormat {
	o := readCopyOptions(stmt)
	f, delimiter, null := plan.CopyFormat{}, byte('\t'), `\N`
	switch format := o.text("format", "text"); format {
	case "text":
	case "csv":
		f.CSV, delimiter, null = true, ',', ""
	case "binary":
		f.Binary = true
	default:
		fail(nil, sqlerr.InvalidParameterValue, "COPY format %q not recognized", format)
	}
	switch header := strings.ToLower(o.text("header", "false")); header {
	case "true", "on", "1", "match":
		f.Header, f.MatchHeader = true, header == "match"
	case "false", "off", "0":
	default:
		fail(nil, sqlerr.SyntaxError, `header requires a Boolean value or "match"`)
	}
	if encoding := o.text("encoding", "UTF8"); !strings.EqualFold(strings.ReplaceAll(encoding, "-", ""), "UTF8") {
		refuse(nil, "COPY in encoding %q", encoding)
	}
	f.Delimiter, f.Null, f.Quote = o.character("delimiter", delimiter), o.text("null", null), o.character("quote", '"')
	f.Escape = o.character("escape", f.Quote)
	f.ForceQuote, f.ForceNotNull, f.ForceNull = o.columns("force_quote", columns), o.columns("force_not_null", columns), o.columns("force_null", columns)
	o.check(f, stmt.IsFrom)
	return f
}

// check refuses options that contradict each other, or that would make the data ambiguous.
func (o copyOptions) check(f plan.CopyFormat, from bool) {
	given := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return o[name] != nil })
	}
	for _, rule := range []struct {
		broken  bool
		code    sqlerr.Code
		message string
	}{
		{f.Binary && given("delimiter", "null"), sqlerr.SyntaxError, "cannot specify DELIMITER or NULL in BINARY mode"},
		{f.Binary && f.Header, sqlerr.FeatureNotSupported, "cannot specify HEADER in BINARY mode"},
		{f.Delimiter == '\n' || f.Delimiter == '\r', sqlerr.InvalidParameterValue, "COPY delimiter cannot be newline or carriage return"},
		{strings.ContainsAny(f.Null, "\r\n"), sqlerr.InvalidParameterValue, "COPY null representation cannot use newline or carriage return"},
		{
			!f.CSV && strings.IndexByte(`\.abcdefghijklmnopqrstuvwxyz0123456789`, f.Delimiter) >= 0,
			sqlerr.InvalidParameterValue, "COPY delimiter cannot be a backslash, a dot, a lower-case letter or a digit",
		},
		{
			!f.CSV && given("quote", "escape", "force_quote", "force_not_null", "force_null"),
			sqlerr.FeatureNotSupported, "COPY quote, escape and force options are available only in CSV mode",
		},
		{f.CSV && f.Delimiter == f.Quote, sqlerr.InvalidParameterValue, "COPY delimiter and quote must be different"},
		{from && given("force_quote"), sqlerr.FeatureNotSupported, "COPY force quote only available using COPY TO"},
		{!from && given("force_not_null", "force_null"), sqlerr.FeatureNotSupported, "COPY force null and force not null only available using COPY FROM"},
		{!from && f.MatchHeader, sqlerr.FeatureNotSupported, `cannot use "match" with HEADER in COPY TO`},
		{strings.IndexByte(f.Null, f.Delimiter) >= 0, sqlerr.FeatureNotSupported, "COPY delimiter must not appear in the NULL specification"},
		{f.CSV && strings.IndexByte(f.Null, f.Quote) >= 0, sqlerr.FeatureNotSupported, "CSV quote character must not appear in the NULL specification"},
	} {
		if rule.broken {
			fail(nil, rule.code, "%s", rule.message)
		}
	}
}
