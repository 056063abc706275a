package catalogs

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

type rows = [][]types.Datum

// filter says whether a listing shows a name.
type filter func(name string) bool

func like(pattern string) (filter, *sqlerr.Error) {
	var expression strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case !escaped && r == '%':
			expression.WriteString(".*")
		case !escaped && r == '_':
			expression.WriteString(".")
		case escaped || r != '\\':
			expression.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = !escaped && r == '\\'
	}
	if escaped {
		return nil, sqlerr.New(sqlerr.InvalidEscapeSequence, "LIKE pattern must not end with escape character")
	}
	compiled, err := regexp.Compile("(?s)^" + expression.String() + "$")
	if err != nil {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "LIKE pattern is too long")
	}
	return compiled.MatchString, nil
}

func listing(columns []string, run action) *statement {
	return &statement{tag: "SHOW", columns: columns, run: run, public: true}
}

// nameRows sorts and filters names, and gives each a row.
func nameRows(names []string, keep filter) rows {
	var result rows
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if keep(name) {
			result = append(result, []types.Datum{name})
		}
	}
	return result
}

func showCatalogs(keep filter) *statement {
	return listing([]string{"name", "type", "origin"}, func(_ context.Context, s extensions.Session) (rows, error) {
		var result rows
		for _, d := range s.Catalogs().List() {
			if keep(d.Name) {
				result = append(result, []types.Datum{d.Name, d.Type, string(d.Origin)})
			}
		}
		return result, nil
	})
}

func showSchemas(name string, keep filter) *statement {
	return listing([]string{"name"}, func(ctx context.Context, s extensions.Session) (rows, error) {
		c, err := s.Scope().Catalog(cmp.Or(name, s.CurrentCatalog()))
		if err != nil {
			return nil, err
		}
		names, err := c.Namespaces(ctx)
		return nameRows(names, keep), err
	})
}

// showTables lists a namespace or, without a name, all that the search path reaches.
func showTables(name []string, keep filter) *statement {
	return listing([]string{"name"}, func(ctx context.Context, s extensions.Session) (rows, error) {
		namespaces, err := listedNamespaces(ctx, s.Scope(), name)
		if err != nil {
			return nil, err
		}
		var names []string
		for _, namespace := range namespaces {
			tables, err := namespace.Catalog.Tables(ctx, namespace.Name)
			if err != nil {
				return nil, err
			}
			names = append(names, tables...)
		}
		return nameRows(names, keep), nil
	})
}

func listedNamespaces(ctx context.Context, scope *catalog.Scope, name []string) ([]catalog.Namespace, error) {
	if name == nil {
		return scope.SearchPath(ctx)
	}
	namespace, err := scope.Namespace(ctx, name)
	return []catalog.Namespace{namespace}, err
}

func describe(name []string) *statement {
	run := func(ctx context.Context, s extensions.Session) (rows, error) {
		table, err := s.Table(ctx, name)
		if err != nil {
			return nil, err
		}
		var result rows
		for _, column := range table.Schema().Columns {
			nullable := "YES"
			if column.NotNull {
				nullable = "NO"
			}
			result = append(result, []types.Datum{column.Name, column.Type.String(), nullable})
		}
		return result, nil
	}
	return &statement{tag: "DESCRIBE", columns: []string{"name", "type", "nullable"}, run: run, public: true}
}

func showExtensions() *statement {
	return listing([]string{"name", "hooks"}, func(_ context.Context, s extensions.Session) (rows, error) {
		var result rows
		for _, info := range s.Extensions() {
			result = append(result, []types.Datum{info.Name, strings.Join(info.Hooks, ", ")})
		}
		return result, nil
	})
}

func showCreateCatalog(name string) *statement {
	return &statement{tag: "SHOW", columns: []string{"name", "statement"}, run: func(_ context.Context, s extensions.Session) (rows, error) {
		d, err := s.Catalogs().Describe(name)
		if err != nil {
			return nil, err
		}
		if d.Origin == catalog.Builtin {
			return nil, sqlerr.New(sqlerr.WrongObjectType, `catalog "%s" is built in, and no statement creates it`, d.Name)
		}
		return rows{{d.Name, createText(d)}}, nil
	}}
}

func createText(d catalog.Definition) string {
	return "CREATE CATALOG " + parser.QuoteName(d.Name) + " TYPE = " + keywordText(d.Type) + " CONNECTION = " + optionsText(d.Options)
}

func optionsText(options catalog.Options) string {
	var items []string
	for _, key := range slices.Sorted(maps.Keys(options)) {
		items = append(items, keywordText(key)+" = "+parser.QuoteString(options[key]))
	}
	return "(" + strings.Join(items, ", ") + ")"
}

// keywordText spells a type or a key, whose case does not matter, and which may be a reserved word such as USER.
func keywordText(name string) string {
	if name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz_") == "" {
		return strings.ToUpper(name)
	}
	return parser.QuoteName(name)
}

// maskAll hides every value, for a definition whose type has not yet said which are secret.
func maskAll(d catalog.Definition) catalog.Definition {
	masked := catalog.Options{}
	for key := range d.Options {
		masked[key] = catalog.Mask
	}
	d.Options = masked
	return d
}
