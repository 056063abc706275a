package deparse

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// step is how far a query is indented.
const step = 8

// keyword starts a line of a query, so many spaces beyond the query's own start.
func (p *printer) keyword(spaces int, text string) string {
	return p.line(spaces-min(step, p.indent), text)
}

// query prints a query. names, unless nil, replace those of its columns, and named says that something reads them by name.
func (p *printer) query(stmt *pg.SelectStmt, names []string, named bool) string {
	giveUpIf(stmt == nil)
	outer := *p
	defer func() {
		p.indent, p.taken, p.depth, p.qualified = outer.indent, outer.taken, outer.depth, outer.qualified
	}()
	entries := 0
	for _, entry := range stmt.FromClause {
		entries += p.name(entry)
	}
	p.qualified = p.depth > 0 || entries != 1
	p.depth++
	text := p.with(stmt.WithClause)
	if stmt.Larg != nil {
		text = cat(text, p.setOperation(stmt, names, named))
	} else {
		p.indent += step
		text = cat(text, " ", p.simpleQuery(stmt, names, named))
	}
	if len(stmt.SortClause) > 0 {
		text = cat(text, p.keyword(2, "ORDER BY "), list(stmt.SortClause, func(node *pg.Node) string { return p.resultKey(stmt, node) }))
	}
	if stmt.LimitOffset != nil {
		text = cat(text, p.keyword(1, "OFFSET "), p.hidingCast(stmt.LimitOffset).text)
	}
	if stmt.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES {
		text = cat(text, p.keyword(1, "FETCH FIRST "), "(", p.hidingCast(stmt.LimitCount).text, ") ROWS WITH TIES")
	} else if stmt.LimitCount.GetAConst().GetIsnull() {
		text = cat(text, p.keyword(1, "LIMIT "), "ALL")
	} else if stmt.LimitCount != nil {
		text = cat(text, p.keyword(1, "LIMIT "), p.hidingCast(stmt.LimitCount).text)
	}
	return text
}

// name gives the entries within one of FROM names that no enclosing query uses, and counts them and their joins.
func (p *printer) name(entry *pg.Node) int {
	if join := entry.GetJoinExpr(); join != nil {
		return 1 + p.name(join.Larg) + p.name(join.Rarg)
	}
	given := cmp.Or(p.Entries[entry].Name, "unnamed_subquery")
	name := given
	for n := 1; slices.Contains(p.taken, name); n++ {
		name = fmt.Sprint(given, "_", n)
	}
	p.names[entry], p.taken = name, append(slices.Clip(p.taken), name)
	return 1
}

func (p *printer) with(with *pg.WithClause) string {
	if with == nil {
		return ""
	}
	p.indent += step
	text := " WITH " + only(with.Recursive, "RECURSIVE ") + list(with.Ctes, func(node *pg.Node) string {
		c := node.GetCommonTableExpr()
		giveUpIf(c.SearchClause != nil || c.CycleClause != nil)
		how := map[pg.CTEMaterialize]string{pg.CTEMaterialize_CTEMaterializeAlways: "MATERIALIZED ", pg.CTEMaterialize_CTEMaterializeNever: "NOT MATERIALIZED "}
		return parser.QuoteName(c.Ctename) + only(len(c.Aliascolnames) > 0, "("+list(c.Aliascolnames, quoted)+")") + " AS " + how[c.Ctematerialized] +
			"(" + p.line(0, p.query(c.Ctequery.GetSelectStmt(), nil, true)) + p.line(0, ")")
	})
	p.indent -= step
	return text + p.line(0, "")
}

func hasOwnClauses(stmt *pg.SelectStmt) bool {
	return stmt.WithClause != nil || len(stmt.SortClause) > 0 || stmt.LimitCount != nil || stmt.LimitOffset != nil
}

func (p *printer) setOperation(stmt *pg.SelectStmt, names []string, named bool) string {
	isNested := func(side *pg.SelectStmt) bool { return side.Larg != nil && !hasOwnClauses(side) }
	side := func(side *pg.SelectStmt, named bool) string {
		if isNested(side) {
			return p.setOperation(side, names, named)
		}
		return only(hasOwnClauses(side), "(") + p.query(side, names, named) + only(hasOwnClauses(side), ")")
	}
	var text string
	if left := stmt.Larg; isNested(left) && (left.Op != stmt.Op || left.All != stmt.All) {
		p.indent += step
		text = "(" + p.line(0, side(left, named))
		p.indent -= step
		text += p.line(0, ") ")
	} else {
		text = side(left, named) + p.line(0, "")
	}
	text += strings.TrimPrefix(stmt.Op.String(), "SETOP_") + only(stmt.All, " ALL")
	if !isNested(stmt.Rarg) {
		return text + p.line(0, side(stmt.Rarg, false))
	}
	p.indent += step
	text += " (" + p.line(0, side(stmt.Rarg, false))
	p.indent -= step
	return text + p.line(0, ")")
}

// stacked puts each item but the first on a line of its own.
func (p *printer) stacked(head string, items []string) string {
	for i, item := range items {
		if i > 0 && !strings.HasPrefix(item, "\n") {
			item = p.keyword(4, item)
		}
		head = cat(head, only(i > 0, ","), item)
	}
	return head
}

func (p *printer) simpleQuery(stmt *pg.SelectStmt, names []string, named bool) string {
	if len(stmt.ValuesLists) > 0 {
		return "VALUES " + list(stmt.ValuesLists, func(row *pg.Node) string {
			var cells []string
			for _, cell := range row.GetList().Items {
				cells = append(cells, p.hidingCast(cell).text)
			}
			return "(" + strings.Join(cells, ",") + ")"
		})
	}
	text := "SELECT " + only(len(stmt.DistinctClause) > 0, "DISTINCT ")
	if len(stmt.DistinctClause) > 0 && stmt.DistinctClause[0].GetNode() != nil {
		text = cat(text, "ON (", list(stmt.DistinctClause, p.key), ") ")
	}
	var targets, from []string
	for i, target := range p.targetsOf(stmt) {
		c, isColumn := p.columnOf(target.Expr)
		if isColumn = isColumn && p.Converted[target.Expr] == nil && p.nodes[target.Expr].GetCollateClause() == nil; i < len(names) {
			target.Name = names[i]
		}
		implied := isColumn && c.Name == target.Name || !isColumn && !named && target.Name == "?column?"
		targets = append(targets, p.value(target.Expr).text+p.rowLabel(target.Expr)+only(!implied, " AS "+parser.QuoteName(target.Name)))
	}
	text = p.stacked(text, targets)
	for _, entry := range stmt.FromClause {
		from = append(from, p.entry(entry))
	}
	if from != nil {
		text = cat(text, p.stacked(p.keyword(3, "FROM "), from))
	}
	if stmt.WhereClause != nil {
		text = cat(text, p.keyword(2, "WHERE "), p.hidingCast(stmt.WhereClause).text)
	}
	if len(stmt.GroupClause) > 0 {
		text = cat(text, p.keyword(2, "GROUP BY "), only(stmt.GroupDistinct, "DISTINCT "), list(stmt.GroupClause, p.groupKey))
	}
	if stmt.HavingClause != nil {
		text = cat(text, p.keyword(1, "HAVING "), p.hidingCast(stmt.HavingClause).text)
	}
	if len(stmt.WindowClause) > 0 {
		text = cat(text, p.keyword(2, "WINDOW "), list(stmt.WindowClause, func(node *pg.Node) string {
			return parser.QuoteName(node.GetWindowDef().Name) + " AS " + p.window(node.GetWindowDef())
		}))
	}
	return text
}

func (p *printer) targetsOf(stmt *pg.SelectStmt) (targets []plan.Output) {
	for stmt.Larg != nil {
		stmt = stmt.Larg
	}
	for _, entry := range stmt.TargetList {
		targets = append(targets, p.Targets[entry]...)
	}
	return targets
}

func (p *printer) entry(node *pg.Node) string {
	name, columns := parser.QuoteName(p.names[node]), "("+list(p.Entries[node].Columns, parser.QuoteName)+")"
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		v, parts := n.RangeVar, p.Tables[n.RangeVar]
		if parts == nil { // a WITH query
			parts = []string{v.Relname}
		}
		listed := len(v.Alias.GetColnames()) > 0 || p.Entries[node].Renamed
		return only(!v.Inh, "ONLY ") + qualified(parts) + asOf(p.AsOf[v]) +
			only(v.Alias != nil || listed || p.names[node] != parts[len(parts)-1], " "+name) + only(listed, columns)
	case *pg.Node_RangeSubselect:
		sub := n.RangeSubselect
		return only(sub.Lateral, "LATERAL ") + "(" + p.query(sub.Subquery.GetSelectStmt(), nil, true) + ") " + name + only(len(sub.Alias.GetColnames()) > 0, columns)
	case *pg.Node_RangeFunction:
		f := n.RangeFunction
		call := f.Functions[0].GetList().Items[0]
		giveUpIf(f.IsRowsfrom || len(f.Coldeflist) > 0 || p.Bound[call] == nil)
		lateral := f.Lateral || len(plan.Reads(p.Bound[call])) > 0 && p.depth == 1
		return only(lateral, "LATERAL ") + p.text(call) + only(f.Ordinality, " WITH ORDINALITY") + " " + name + columns
	case *pg.Node_JoinExpr:
		return p.join(n.JoinExpr)
	}
	panic(unknownConstruct{})
}

func (p *printer) join(j *pg.JoinExpr) string {
	giveUpIf(j.Alias != nil)
	using := p.Using[j]
	keyword := strings.TrimPrefix(j.Jointype.String(), "JOIN_") + " JOIN "
	if j.Jointype == pg.JoinType_JOIN_INNER {
		keyword = only(j.Quals == nil && len(using) == 0, "CROSS ") + "JOIN "
	}
	nested := p.pretty && j.Rarg.GetJoinExpr() != nil
	text := p.entry(j.Larg) + p.keyword(5, keyword) + only(nested, "(") + p.entry(j.Rarg) + only(nested, ")")
	if len(using) > 0 {
		text += " USING (" + list(using, parser.QuoteName) + ")" + only(j.JoinUsingAlias != nil, " AS "+parser.QuoteName(j.JoinUsingAlias.GetAliasname()))
	} else if j.Quals != nil {
		text = cat(text, " ON ", p.compound(other, "", p.hidingCast(j.Quals).text).text)
	} else if j.Jointype != pg.JoinType_JOIN_INNER {
		text += " ON TRUE"
	}
	return p.compound(other, "", text).text
}

// key prints what a key of ORDER BY, GROUP BY, DISTINCT ON or a window means, so that it cannot be read as a name or a position.
func (p *printer) key(node *pg.Node) string {
	e := cmp.Or(p.Keys[node], p.Bound[node])
	text := p.value(e).text
	if _, isColumn := p.columnOf(e); isColumn {
		return text
	}
	if c, ok := p.literal(e).(*plan.Const); ok {
		return text + only(c.T.OID == types.Int4 && !strings.Contains(text, "::"), "::integer")
	}
	written := p.nodes[e]
	if cast := written.GetTypeCast(); p.pretty || written.GetFuncCall() != nil || cast != nil && e.Type().OID.Category() != types.CategoryString {
		return cat("(", text, ")")
	}
	return text
}

func (p *printer) groupKey(node *pg.Node) string {
	set := node.GetGroupingSet()
	if set == nil {
		return p.key(node)
	}
	return map[pg.GroupingSetKind]string{
		pg.GroupingSetKind_GROUPING_SET_ROLLUP: "ROLLUP", pg.GroupingSetKind_GROUPING_SET_CUBE: "CUBE", pg.GroupingSetKind_GROUPING_SET_SETS: "GROUPING SETS ",
	}[set.Kind] + "(" + list(set.Content, func(member *pg.Node) string {
		if set.Kind == pg.GroupingSetKind_GROUPING_SET_SETS && member.GetGroupingSet() == nil {
			return "(" + p.key(member) + ")"
		}
		return p.groupKey(member)
	}) + ")"
}

func direction(by *pg.SortBy) string {
	giveUpIf(by.SortbyDir == pg.SortByDir_SORTBY_USING)
	descending := by.SortbyDir == pg.SortByDir_SORTBY_DESC
	return only(descending, " DESC") + only(descending && by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_LAST, " NULLS LAST") +
		only(!descending && by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST, " NULLS FIRST")
}

func (p *printer) sortKey(node *pg.Node) string {
	return p.key(node.GetSortBy().Node) + direction(node.GetSortBy())
}

// resultKey prints a key of a query's ORDER BY.
func (p *printer) resultKey(stmt *pg.SelectStmt, node *pg.Node) string {
	by, targets := node.GetSortBy(), p.targetsOf(stmt)
	if stmt.Larg != nil { // its keys are positions
		position := int(by.Node.GetAConst().GetIval().GetIval())
		if ref := by.Node.GetColumnRef(); ref != nil {
			position = 1 + slices.IndexFunc(targets, func(t plan.Output) bool { return t.Name == lastName(ref.Fields) })
		}
		giveUpIf(position == 0)
		return fmt.Sprint(position) + direction(by)
	}
	e := p.Keys[by.Node]
	c, isColumn := p.columnOf(e)
	if isColumn && slices.ContainsFunc(targets, func(t plan.Output) bool { return t.Name == c.Name && !plan.SameExpr(t.Expr, e) }) {
		return parser.QuoteName(p.names[c.Entry]) + "." + parser.QuoteName(c.Name) + direction(by)
	}
	return p.sortKey(node)
}

func (p *printer) window(w *pg.WindowDef) string {
	var parts []string
	add := func(given bool, part string) {
		if given {
			parts = append(parts, part)
		}
	}
	add(w.Refname != "", parser.QuoteName(w.Refname))
	add(len(w.PartitionClause) > 0, "PARTITION BY "+list(w.PartitionClause, p.key))
	add(len(w.OrderClause) > 0, "ORDER BY "+list(w.OrderClause, p.sortKey))
	// The grammar's bits for a frame, in the order in which they are spelled.
	const written, between = 1, 0x10
	for _, part := range []struct {
		bit    int32
		offset *pg.Node
		text   string
	}{
		{0x2, nil, "RANGE"}, {0x4, nil, "ROWS"}, {0x8, nil, "GROUPS"}, {between, nil, "BETWEEN"},
		{0x20, nil, "UNBOUNDED PRECEDING"}, {0x200, nil, "CURRENT ROW"}, {0x800, w.StartOffset, "PRECEDING"}, {0x2000, w.StartOffset, "FOLLOWING"},
		{between, nil, "AND"}, {0x100 | between, nil, "UNBOUNDED FOLLOWING"}, {0x400 | between, nil, "CURRENT ROW"},
		{0x1000 | between, w.EndOffset, "PRECEDING"}, {0x4000 | between, w.EndOffset, "FOLLOWING"},
		{0x8000, nil, "EXCLUDE CURRENT ROW"}, {0x10000, nil, "EXCLUDE GROUP"}, {0x20000, nil, "EXCLUDE TIES"},
	} {
		if bits := part.bit | written; w.FrameOptions&bits == bits {
			if part.offset != nil {
				parts = append(parts, p.hidingCast(part.offset).text)
			}
			parts = append(parts, part.text)
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func asOf(when *plan.AsOf) string {
	switch {
	case when == nil:
		return ""
	case when.Time != nil:
		return " TIMESTAMP AS OF " + parser.QuoteString(when.Time.UTC().Format(time.RFC3339Nano))
	case when.Reference != "":
		return " VERSION AS OF " + parser.QuoteString(when.Reference)
	}
	return " VERSION AS OF " + strconv.FormatInt(when.Version, 10)
}
