package analyzer

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (s *scope) sublink(link *pg.SubLink) plan.Expr {
	s.countSubquery()
	sub := s.subquery(link.Subselect)
	switch link.SubLinkType {
	case pg.SubLinkType_EXISTS_SUBLINK:
		return &plan.Subquery{Kind: plan.ExistsSubquery, Plan: sub}
	case pg.SubLinkType_ANY_SUBLINK, pg.SubLinkType_ALL_SUBLINK:
		symbol, all := "=", link.SubLinkType == pg.SubLinkType_ALL_SUBLINK
		if len(link.OperName) > 0 {
			symbol = operatorSymbol(link.OperName, link.Location)
		}
		// All rows pass if none fails, in three-valued logic too.
		test := s.subqueryTest(symbol, link.Testexpr, sub, link.Location)
		return negateIf(all, &plan.Subquery{Kind: plan.AnySubquery, Plan: sub, Test: negateIf(all, test)})
	}
	if len(sub.Columns()) != 1 {
		fail(link.Location, sqlerr.SyntaxError, "subquery must return only one column")
	}
	if link.SubLinkType == pg.SubLinkType_ARRAY_SUBLINK {
		return s.arraySubquery(sub, link.Location)
	}
	return &plan.Subquery{Plan: sub}
}

// subqueryTest compares a value or a row with a row of a subquery.
func (s *scope) subqueryTest(symbol string, left *pg.Node, sub plan.Node, at int32) plan.Expr {
	values, columns := s.operand(left).values, exprsOf(fieldsOf(sub.Columns()))
	switch {
	case len(columns) > len(values):
		fail(at, sqlerr.SyntaxError, "subquery has too many columns")
	case len(columns) < len(values):
		fail(at, sqlerr.SyntaxError, "subquery has too few columns")
	}
	return s.compareRows(symbol, values, columns, at)
}

// arraySubquery binds ARRAY(query) as the array_agg of its rows, or an empty array.
func (s *scope) arraySubquery(sub plan.Node, at int32) plan.Expr {
	call := s.resolveFunction("array_agg", []plan.Expr{sub.Columns()[0].Ref()}, at)
	aggregate := s.aggregateRows(sub, call)
	array := &plan.Coalesce{Args: []plan.Expr{aggregate.Outputs[0].Ref(), &plan.Const{Value: &types.Array{}, T: call.T}}, T: call.T}
	return &plan.Subquery{Plan: &plan.Project{Input: aggregate, Outputs: []plan.Output{s.names.Output("array", array)}}}
}

// aggregateRows applies an aggregate to all rows of a query, in their order.
func (s *scope) aggregateRows(sub plan.Node, call *plan.Call) *plan.Aggregate {
	all := s.names.Output(call.Func.Name, &plan.AggregateCall{Func: call.Func, Args: call.Args, T: call.T})
	aggregate := &plan.Aggregate{}
	aggregate.Input, aggregate.Outputs = inheritOrder(sub, []plan.Output{all})
	return aggregate
}
