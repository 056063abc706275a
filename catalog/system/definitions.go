package system

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// printed is an expression as PostgreSQL prints it, with its type if the gateway has printed it.
type printed struct {
	catalog.Expression
	t types.Type
}

type printKey struct {
	relation *relation
	sql      string
	t        types.OID
}

func (p printed) text(pretty bool) string { return choose(pretty, cmp.Or(p.Pretty, p.SQL), p.SQL) }

// print prints an expression of a relation, which is assigned to a column of type t unless that is the zero Type.
// SQL that no longer binds is shown as it was written.
func (s *snapshot) print(r *relation, e catalog.Expression, t types.Type) printed {
	if !e.Written {
		return printed{Expression: e}
	}
	key := printKey{r, e.SQL, t.OID}
	if p, done := s.printed[key]; done {
		return p
	}
	var columns []plan.TableColumn
	for _, c := range r.with(catalog.WithColumns).Columns {
		columns = append(columns, plan.TableColumn{Name: c.Name, Type: c.Type})
	}
	text, result, err := s.printer.Expression(e.SQL, columns, t)
	s.printed[key] = choose(err == nil, printed{text, result}, printed{e, types.Of(types.Text)})
	return s.printed[key]
}

func (s *snapshot) defaultOf(r *relation, c *catalog.Column) catalog.Expression {
	return s.print(r, c.Default, c.Type).Expression
}

const nodeTreeLayout = "{EXPRESSION :sql %q :pretty %q}"

// nodeTree returns the pg_node_tree of an expression, or NULL for none.
func nodeTree(e catalog.Expression) any {
	return when(e.SQL != "", fmt.Sprintf(nodeTreeLayout, e.SQL, e.Pretty))
}

func expressionIn(tree string, pretty bool) any {
	var p printed
	_, err := fmt.Sscanf(tree, nodeTreeLayout, &p.SQL, &p.Pretty)
	return when(err == nil, p.text(pretty))
}

// viewDefinition returns NULL for anything but a view with a query. The system views have none.
func (s *snapshot) viewDefinition(r *relation, pretty bool) any {
	if r.Kind != ddl.View && r.Kind != ddl.MaterializedView || r.space.isSystem() {
		return nil
	}
	if r.with(catalog.WithQuery).Query.SQL == "" && !r.space.source.remote {
		table := must(s.session.Scope().Table(s.ctx, []string{r.space.source.name, r.Namespace, r.Name}))
		if view, stored := table.(catalog.StoredView); stored {
			text, err := s.printer.View(view)
			r.Query = choose(err == nil, text, catalog.Expression{SQL: " " + view.Query().SQL + ";"})
		}
	}
	return nullIfEmpty(printed{Expression: r.Query}.text(pretty))
}

// isCall reports whether sql is just a call of a function.
func isCall(sql string) bool {
	name, _, opened := strings.Cut(sql, "(")
	if !opened || name == "" || strings.ContainsAny(name, " :'") {
		return false
	}
	depth, quoted := 0, false
	for i, c := range sql[len(name):] {
		if quoted = quoted != (c == '\''); !quoted && (c == '(' || c == ')') {
			if depth += choose(c == '(', 1, -1); depth == 0 {
				return len(name)+i == len(sql)-1
			}
		}
	}
	return false
}

func (r *relation) columnList(numbers []int) string {
	names := make([]string, len(numbers))
	for i, number := range numbers {
		names[i] = parser.QuoteName(r.column(number).Name)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// indexDefinition returns CREATE INDEX or, for a column above 0, only that column.
func (s *snapshot) indexDefinition(c *class, column int, pretty bool) string {
	x := c.index()
	var parts []string
	for _, key := range x.Keys {
		part := parser.QuoteName(c.column(key.Number).Name)
		if key.Number == 0 {
			part = s.print(c.relation, key.Expression, types.Type{}).text(pretty)
			if !isCall(part) {
				part = "(" + part + ")"
			}
		}
		if column == 0 {
			part += choose(key.Class != "", " "+key.Class, "") + choose(key.Descending, " DESC", "") +
				choose(key.NullsFirst != key.Descending, choose(key.NullsFirst, " NULLS FIRST", " NULLS LAST"), "")
		}
		parts = append(parts, part)
	}
	if column != 0 {
		for _, number := range x.Include {
			parts = append(parts, parser.QuoteName(c.column(number).Name))
		}
		if column < 0 || column > len(parts) {
			return ""
		}
		return parts[column-1]
	}
	table := s.fullName(c.own())
	if pretty {
		table = s.shortName(c.own())
	}
	text := fmt.Sprintf("CREATE %sINDEX %s ON %s USING %s (%s)", choose(x.Unique, "UNIQUE ", ""), parser.QuoteName(x.Name), table, x.Method, strings.Join(parts, ", "))
	text += choose(len(x.Include) > 0, " INCLUDE "+c.columnList(x.Include), "") + choose(x.NullsNotDistinct, " NULLS NOT DISTINCT", "")
	if x.Where.SQL != "" {
		text += " WHERE " + s.print(c.relation, x.Where, types.Type{}).text(pretty)
	}
	return text
}

func (s *snapshot) constraintDefinition(r *relation, c *catalog.Constraint, pretty bool) string {
	text := string(c.Kind) + " "
	switch x := r.keyIndex(c); c.Kind {
	case ddl.Check:
		text += "(" + s.print(r, c.Check, types.Type{}).text(pretty) + ")"
	case ddl.ForeignKey:
		text += r.columnList(c.Columns) + " REFERENCES "
		if parent := r.related(c.References); parent != nil {
			text += s.shortName(parent.own()) + parent.columnList(c.Referenced)
		}
		text += choose(c.MatchFull, " MATCH FULL", "") +
			choose(reactions[c.OnUpdate] != 'a', " ON UPDATE "+string(c.OnUpdate), "") + choose(reactions[c.OnDelete] != 'a', " ON DELETE "+string(c.OnDelete), "")
	default:
		index := &catalog.Index{}
		if x != nil {
			index = x.index()
		}
		text += choose(index.NullsNotDistinct, "NULLS NOT DISTINCT ", "") + r.columnList(c.Columns) +
			choose(len(index.Include) > 0, " INCLUDE "+r.columnList(index.Include), "")
	}
	return text + choose(c.Deferrable, " DEFERRABLE", "") + choose(c.Deferred, " INITIALLY DEFERRED", "") + choose(c.NotValid, " NOT VALID", "")
}

func (s *snapshot) ruleDefinition(oid uint32, pretty bool) any {
	c := s.classOfType(oid) // a view's rule has the oid of its row type
	if c == nil {
		return nil
	}
	query, isView := s.viewDefinition(c.relation, pretty).(string)
	return when(isView, "CREATE RULE \"_RETURN\" AS\n    ON SELECT TO "+choose(pretty, s.shortName(c), s.fullName(c))+" DO INSTEAD "+query)
}

// argumentList prints a function's parameters as CREATE FUNCTION has them.
func (s *snapshot) argumentList(function stock.Row, defaults bool) string {
	var parts []string
	for _, p := range slices.DeleteFunc(parametersOf(function), func(p parameter) bool { return p.mode == 't' }) {
		part := map[byte]string{'o': "OUT ", 'b': "INOUT ", 'v': "VARIADIC "}[p.mode] + choose(p.name != "", parser.QuoteName(p.name)+" ", "")
		parts = append(parts, part+s.typeName(uint32(p.t))+choose(defaults && p.byDefault != "", " DEFAULT "+p.byDefault, ""))
	}
	for _, aggregate := range stock.Of("pg_aggregate").Where("aggfnoid", int64(function.OID("oid"))) {
		if direct := int(aggregate.OID("aggnumdirectargs")); aggregate.Char("aggkind") != 'n' {
			// A variadic parameter is both direct and sorted.
			return strings.TrimSpace(strings.Join(parts[:direct], ", ") + " ORDER BY " + strings.Join(parts[min(direct, len(parts)-1):], ", "))
		}
	}
	return strings.Join(parts, ", ")
}

func (s *snapshot) resultOf(function stock.Row) string {
	return choose(function.Is("proretset"), "SETOF ", "") + s.typeName(function.OID("prorettype"))
}
