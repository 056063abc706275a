package deparse

import (
	"fmt"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// bare prints an expression without the casts that its place has applied.
func (p *printer) bare(node *pg.Node) fragment {
	e := p.Bound[node]
	giveUpIf(e == nil)
	like := func(name string, args ...*pg.Node) fragment {
		return fragment{text: cat(name, "(", list(args, p.text), ")")}
	}
	switch n := node.Node.(type) {
	case *pg.Node_AConst:
		c := p.literal(e).(*plan.Const)
		return p.constant(c.Value, c.T)
	case *pg.Node_ColumnRef:
		if entry := p.rowOf(e); entry != nil {
			return fragment{text: parser.QuoteName(p.names[entry]) + ".*"}
		}
		return p.column(e)
	case *pg.Node_CollateClause:
		return p.collated(n.CollateClause, p.bare(n.CollateClause.Arg))
	case *pg.Node_TypeCast:
		return p.typeCast(node)
	case *pg.Node_AExpr:
		return p.operation(n.AExpr, e)
	case *pg.Node_BoolExpr:
		return p.logic(n.BoolExpr)
	case *pg.Node_FuncCall:
		return p.call(n.FuncCall, e)
	case *pg.Node_SqlvalueFunction:
		name, precise := strings.CutSuffix(strings.TrimPrefix(n.SqlvalueFunction.Op.String(), "SVFOP_"), "_N")
		return fragment{text: name + only(precise, fmt.Sprintf("(%d)", n.SqlvalueFunction.Typmod))}
	case *pg.Node_SubLink:
		return p.sublink(n.SubLink)
	case *pg.Node_NullTest:
		return p.postfix(p.shown(n.NullTest.Arg), n.NullTest.Nulltesttype)
	case *pg.Node_BooleanTest:
		return p.postfix(p.hidingCast(n.BooleanTest.Arg), n.BooleanTest.Booltesttype)
	case *pg.Node_CaseExpr:
		return p.caseExpr(n.CaseExpr)
	case *pg.Node_CoalesceExpr:
		return like("COALESCE", n.CoalesceExpr.Args...)
	case *pg.Node_MinMaxExpr:
		return like(strings.TrimPrefix(n.MinMaxExpr.Op.String(), "IS_"), n.MinMaxExpr.Args...)
	case *pg.Node_GroupingFunc:
		return like("GROUPING", n.GroupingFunc.Args...)
	case *pg.Node_RowExpr:
		return like("ROW", n.RowExpr.Args...)
	case *pg.Node_AArrayExpr:
		return p.array(n.AArrayExpr, e.Type())
	case *pg.Node_AIndirection:
		return p.subscripts(n.AIndirection)
	}
	panic(unknownConstruct{})
}

// postfix prints a test whose name is that of an enum's value, such as IS_NOT_NULL.
func (p *printer) postfix(arg fragment, name fmt.Stringer) fragment {
	return p.compound(test, "", p.within(arg, fragment{kind: test}, true), " ", strings.ReplaceAll(name.String(), "_", " "))
}

func (p *printer) infix(k kind, left fragment, symbol string, right fragment) fragment {
	parent := fragment{kind: k, symbol: symbol}
	return p.compound(k, symbol, p.within(left, parent, true), " ", symbol, " ", p.within(right, parent, false))
}

func (p *printer) connect(k kind, args ...fragment) fragment {
	text, word := "", map[kind]string{and: " AND ", or: " OR "}[k]
	for i, arg := range args {
		text = cat(text, only(i > 0, word), p.within(arg, fragment{kind: k}, i == 0))
	}
	return p.compound(k, "", text)
}

func (p *printer) negation(arg fragment) fragment {
	return p.compound(not, "", "NOT ", p.within(arg, fragment{kind: not}, true))
}

func (p *printer) logic(e *pg.BoolExpr) fragment {
	args := make([]fragment, len(e.Args))
	for i, arg := range e.Args {
		args[i] = p.hidingCast(arg)
	}
	if e.Boolop == pg.BoolExprType_NOT_EXPR {
		return p.negation(args[0])
	}
	return p.connect(map[pg.BoolExprType]kind{pg.BoolExprType_AND_EXPR: and, pg.BoolExprType_OR_EXPR: or}[e.Boolop], args...)
}

func (p *printer) operation(e *pg.A_Expr, bound plan.Expr) fragment {
	symbol := lastName(e.Name)
	if e.Lexpr == nil {
		return p.compound(operator, "", symbol, " ", p.within(p.shown(e.Rexpr), fragment{kind: operator}, true))
	}
	left, items := p.shown(e.Lexpr), e.Rexpr.GetList().GetItems()
	compare := func(symbol string, right *pg.Node) fragment { return p.infix(operator, left, symbol, p.shown(right)) }
	switch e.Kind {
	case pg.A_Expr_Kind_AEXPR_OP, pg.A_Expr_Kind_AEXPR_LIKE, pg.A_Expr_Kind_AEXPR_ILIKE, pg.A_Expr_Kind_AEXPR_SIMILAR:
		return compare(symbol, e.Rexpr)
	case pg.A_Expr_Kind_AEXPR_OP_ANY, pg.A_Expr_Kind_AEXPR_OP_ALL:
		return p.quantified(left, symbol, e.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL, p.shown(e.Rexpr))
	case pg.A_Expr_Kind_AEXPR_DISTINCT:
		return p.infix(test, left, "IS DISTINCT FROM", p.shown(e.Rexpr))
	case pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return p.negation(p.infix(test, left, "IS DISTINCT FROM", p.shown(e.Rexpr)))
	case pg.A_Expr_Kind_AEXPR_NULLIF:
		return fragment{text: cat("NULLIF(", left.text, ", ", p.text(e.Rexpr), ")")}
	case pg.A_Expr_Kind_AEXPR_BETWEEN:
		return p.connect(and, compare(">=", items[0]), compare("<=", items[1]))
	case pg.A_Expr_Kind_AEXPR_NOT_BETWEEN:
		return p.connect(or, compare("<", items[0]), compare(">", items[1]))
	case pg.A_Expr_Kind_AEXPR_IN:
		if len(items) == 1 {
			return compare(symbol, items[0])
		}
		q, ok := bound.(*plan.Quantified)
		giveUpIf(!ok)
		array := fragment{text: cat("ARRAY[", list(items, p.text), "]")}
		if call, ok := q.Array.(*plan.Call); ok && call.Func.Kind == function.Cast {
			array = p.cast(array, call.Args[0].Type(), call.T)
		}
		return p.quantified(left, symbol, q.All, array)
	}
	panic(unknownConstruct{})
}

func (p *printer) quantified(left fragment, symbol string, all bool, array fragment) fragment {
	parent := fragment{kind: other}
	return p.compound(other, "", p.within(left, parent, true), " ", symbol, only(all, " ALL ("), only(!all, " ANY ("), p.within(array, parent, false), ")")
}

func (p *printer) caseExpr(c *pg.CaseExpr) fragment {
	const step = 4
	text := p.line(0, "CASE")
	if p.indent += step; c.Arg != nil {
		text = cat(text, " ", p.bare(c.Arg).text)
	}
	for _, node := range c.Args {
		when := node.GetCaseWhen()
		text = cat(text, p.line(0, "WHEN "), p.hidingCast(when.Expr).text, " THEN ", p.text(when.Result))
	}
	if text = cat(text, p.line(0, "ELSE ")); c.Defresult != nil {
		text = cat(text, p.text(c.Defresult))
	} else {
		result := p.literal(p.Bound[c.Args[0].GetCaseWhen().Result])
		for p.Converted[result] != nil {
			result = p.Converted[result]
		}
		text += p.constant(nil, result.Type().Unconstrained()).text
	}
	p.indent -= step
	return fragment{text: cat(text, p.line(0, "END"))}
}

func (p *printer) subscripts(e *pg.A_Indirection) fragment {
	text := p.bare(e.Arg).text
	if e.Arg.GetColumnRef() == nil {
		text = cat("(", text, ")")
	}
	bound := func(node *pg.Node) string {
		if node == nil {
			return ""
		}
		return p.hidingCast(node).text
	}
	for _, step := range e.Indirection {
		index := step.GetAIndices()
		giveUpIf(index == nil)
		text += "[" + bound(index.Lidx) + only(index.IsSlice, ":") + bound(index.Uidx) + "]"
	}
	return fragment{text: text}
}

func (p *printer) sublink(link *pg.SubLink) fragment {
	head := map[pg.SubLinkType]string{pg.SubLinkType_EXISTS_SUBLINK: "(EXISTS (", pg.SubLinkType_ARRAY_SUBLINK: "ARRAY(", pg.SubLinkType_EXPR_SUBLINK: "("}[link.SubLinkType]
	if link.Testexpr != nil {
		how := "IN"
		if all := link.SubLinkType == pg.SubLinkType_ALL_SUBLINK; len(link.OperName) > 0 && (all || lastName(link.OperName) != "=") {
			how = lastName(link.OperName) + only(all, " ALL") + only(!all, " ANY")
		}
		head = cat("(", p.text(link.Testexpr), " ", how, " (")
	}
	doubled := link.Testexpr != nil || link.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK
	return fragment{text: cat(head, p.query(link.Subselect.GetSelectStmt(), nil, false), ")", only(doubled, ")")), kind: test}
}

func (p *printer) collated(c *pg.CollateClause, arg fragment) fragment {
	return p.compound(other, "", p.within(arg, fragment{kind: other}, true), " COLLATE ", parser.QuoteName(lastName(c.Collname)))
}

func (p *printer) call(c *pg.FuncCall, bound plan.Expr) fragment {
	name := lastName(c.Funcname)
	if c.Funcformat == pg.CoercionForm_COERCE_SQL_SYNTAX {
		return p.specialCall(name, c.Args)
	}
	call, _ := bound.(*plan.Call)
	if len(c.Args) == 1 && call != nil && call.Func.Kind == function.Cast {
		return p.cast(p.bare(c.Args[0]), call.Args[0].Type(), call.T)
	}
	giveUpIf(len(c.Funcname) > 1 && c.Funcname[0].GetString_().GetSval() != "pg_catalog")
	text := parser.QuoteName(name) + "(" + only(c.AggStar, "*") + only(c.AggDistinct, "DISTINCT ")
	for i, arg := range c.Args {
		text = cat(text, only(i > 0, ", "), only(c.FuncVariadic && i == len(c.Args)-1, "VARIADIC "), p.argument(name, call, i, arg))
	}
	if len(c.AggOrder) > 0 {
		text = cat(text, only(c.AggWithinGroup, ") WITHIN GROUP ("), only(!c.AggWithinGroup, " "), "ORDER BY ", list(c.AggOrder, p.sortKey))
	}
	if c.AggFilter != nil {
		text = cat(text, ") FILTER (WHERE ", p.hidingCast(c.AggFilter).text)
	}
	if text += ")"; c.Over != nil && c.Over.Name != "" {
		text += " OVER " + parser.QuoteName(c.Over.Name)
	} else if c.Over != nil {
		text += " OVER " + p.window(c.Over)
	}
	return fragment{text: text}
}

func (p *printer) argument(name string, call *plan.Call, i int, arg *pg.Node) string {
	if named := arg.GetNamedArgExpr(); named != nil {
		return cat(parser.QuoteName(named.Name), " => ", p.text(named.Arg))
	}
	// The binder has replaced the name of a sequence by the text of its oid.
	if isSequence := i == 0 && call != nil && (name == "nextval" || name == "currval" || name == "setval"); isSequence {
		if c, ok := call.Args[0].(*plan.Const); ok && c.Value != nil {
			class := types.Of(types.RegClass)
			oid, err := class.Codec().Parse(c.Value.(string), p.format)
			giveUpIf(err != nil)
			return p.constant(oid, class).text
		}
	}
	return p.text(arg)
}

// specialCalls has the spelling of each function with a syntax of its own, by its name and its number of arguments.
var specialCalls = map[string]string{
	"substring2": "SUBSTRING(%s FROM %s)", "substring3": "SUBSTRING(%s FROM %s FOR %s)", "position2": "POSITION((%[2]s) IN (%[1]s))",
	"overlay3": "OVERLAY(%s PLACING %s FROM %s)", "overlay4": "OVERLAY(%s PLACING %s FROM %s FOR %s)",
	"btrim1": "TRIM(BOTH FROM %s)", "ltrim1": "TRIM(LEADING FROM %s)", "rtrim1": "TRIM(TRAILING FROM %s)",
	"btrim2": "TRIM(BOTH %[2]s FROM %[1]s)", "ltrim2": "TRIM(LEADING %[2]s FROM %[1]s)", "rtrim2": "TRIM(TRAILING %[2]s FROM %[1]s)",
	"extract2": "EXTRACT(%s FROM %s)", "timezone2": "(%[2]s AT TIME ZONE %[1]s)", "overlaps4": "((%s, %s) OVERLAPS (%s, %s))",
}

func (p *printer) specialCall(name string, args []*pg.Node) fragment {
	layout, known := specialCalls[fmt.Sprint(name, len(args))]
	giveUpIf(!known)
	texts := make([]any, len(args))
	for i, arg := range args {
		if f := p.hidingCast(arg); name == "timezone" {
			texts[i] = p.within(f, fragment{kind: other}, true)
		} else {
			texts[i] = f.text
		}
	}
	if name == "extract" {
		texts[0] = args[0].GetAConst().GetSval().GetSval()
	}
	return fragment{text: fmt.Sprintf(layout, texts...)}
}
