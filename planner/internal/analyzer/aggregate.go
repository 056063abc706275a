package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// aggregateCall moves an aggregate or window call to its query's node, and returns its value.
func (s *scope) aggregateCall(call *plan.Call, order []plan.SortKey, c *pg.FuncCall) plan.Expr {
	e := &plan.AggregateCall{Func: call.Func, Args: call.Args, T: call.T, Distinct: c.AggDistinct, Order: order}
	if c.AggWithinGroup {
		e.Args = call.Args[:len(c.Args)]
		for i, arg := range call.Args[len(c.Args):] {
			e.Order[i].Expr = arg
		}
	}
	if c.AggFilter != nil {
		e.Filter = s.predicate(c.AggFilter, "FILTER", "FILTER")
	}
	if c.Over != nil {
		return s.windowCall(e, c)
	}
	if e.Distinct {
		checkDistinct(e, c)
	}
	reads := plan.Reads(e)
	owner := s.aggregateLevel(reads, c.Location, "aggregate functions")
	switch {
	case owner.readsAggregate(reads):
		fail(c.Args[0], sqlerr.GroupingError, "aggregate function calls cannot be nested")
	case readsAny(reads, s.level.windows):
		fail(c.Location, sqlerr.GroupingError, "aggregate function calls cannot contain window function calls")
	case s.level.setDepth(e) > 0:
		fail(c.Location, sqlerr.FeatureNotSupported, "aggregate function calls cannot contain set-returning function calls")
	case c.AggWithinGroup:
		owner.directArgs = append(owner.directArgs, e.Args...)
	}
	ref := s.collect(&owner.aggregates, e)
	s.owners[ref.ID] = owner
	return ref
}

func checkDistinct(e *plan.AggregateCall, c *pg.FuncCall) {
	for i, arg := range e.Args {
		requireOrder(arg.Type(), "equality", c.Args[i])
	}
	for i, key := range e.Order {
		arg := -1
		for j, written := range e.Args {
			if c.Args[j].GetTypeCast() == nil {
				written = dropWidening(written)
			}
			if plan.SameExpr(written, key.Expr) || c.AggOrder[i].GetSortBy().Node.GetTypeCast() == nil && plan.SameExpr(e.Args[j], key.Expr) {
				arg = j
			}
		}
		if arg < 0 {
			fail(c.AggOrder[i], sqlerr.InvalidColumnReference, "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list")
		}
		e.Order[i].Expr = e.Args[arg]
	}
}

// collect adds a call to outputs unless they have it, and returns its value.
func (s *scope) collect(outputs *[]plan.Output, e *plan.AggregateCall) *plan.ColumnRef {
	i := slices.IndexFunc(*outputs, func(o plan.Output) bool { return plan.SameExpr(o.Expr, e) })
	if i < 0 || plan.IsVolatile(e) {
		i, *outputs = len(*outputs), append(*outputs, s.names.Output(e.Func.Name, e))
		checkCount(len(*outputs), maxCalls, "a query", "aggregates or window functions")
	}
	return (*outputs)[i].Ref()
}

// aggregateLevel returns the query to which an aggregate belongs: the innermost whose columns it reads.
func (s *scope) aggregateLevel(reads plan.ColumnSet, at int32, what string) *level {
	owner := s.level
search:
	for outer := s; outer != nil && outer.level != nil; outer = outer.outer {
		for id := range reads {
			if s.owners[id] == outer.level {
				owner = outer.level
				break search
			}
		}
	}
	if !slices.Contains([]string{"", havingClause, windowClause}, owner.clause) {
		fail(at, sqlerr.GroupingError, "%s are not allowed in %s", what, owner.clause)
	}
	return owner
}

func (s *scope) groupingCall(g *pg.GroupingFunc) plan.Expr {
	const maxArguments = 31
	if len(g.Args) > maxArguments {
		fail(g.Location, sqlerr.TooManyArguments, "GROUPING must have fewer than %d arguments", maxArguments+1)
	}
	args := s.exprs(g.Args)
	owner := s.aggregateLevel(plan.Reads(args...), g.Location, "grouping operations")
	for _, known := range owner.groupings {
		if slices.EqualFunc(known.args, args, plan.SameExpr) {
			return known.column.Ref()
		}
	}
	call := groupingCall{column: s.names.Column("grouping", types.Of(types.Int4)), args: args, nodes: g.Args}
	owner.groupings, s.owners[call.column.ID] = append(owner.groupings, call), owner
	return call.column.Ref()
}
