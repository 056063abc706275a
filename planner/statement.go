package planner

import (
	"context"

	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Statement is an analyzed statement. It may run while the Session that analyzed it holds its catalogs.
type Statement struct {
	Params []types.Type
	// ReturnsRows tells a query without columns from a command.
	ReturnsRows bool
	Columns     []plan.Column
	// Origins has an entry for each of Columns.
	Origins []Origin
	// IsQuery says that the statement is a SELECT or its like, whose rows are computed as they are taken.
	IsQuery bool

	root plan.Node
	// trace has the rules of the analysis, for EXPLAIN (RULES).
	trace *ruleTrace
	// parsed and declared are what Analyze was given.
	parsed   plan.Node
	declared []types.OID
	// noted is nil unless Reuse may accept the statement. generic is planned once it has.
	noted *notedTables
	// constants says that its parameters stand for constants of the text that the client sent.
	reused, constants bool
	generic           *generic
}

// Tables returns the tables that the statement scans, also through views and subqueries.
func (s *Statement) Tables() (tables []plan.Table) {
	plan.Walk(s.root, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			tables = append(tables, scan.Table)
		}
	})
	return tables
}

// Definition returns the statement's DDL, or nil if it is none.
func (s *Statement) Definition() ddl.Statement {
	if command, ok := s.root.(*ddl.Command); ok {
		return command.Statement
	}
	return nil
}

// ListedTypes returns the parameter types to declare for the statement of a PREPARE.
func (p *Planner) ListedTypes(ctx context.Context, s Session, prepare *plan.Prepare) ([]types.OID, error) {
	if prepare.Parameters == nil {
		return []types.OID{}, nil
	}
	binder := p.newBinder(ctx, s, s)
	_, err := binder.Bind(prepare.Parameters)
	return binder.Params, err
}

// withArguments puts values in the place of the statement's parameters, in a plan that is part of it.
func (s *Statement) withArguments(n plan.Node, args []types.Datum) plan.Node {
	return plan.TransformExprs(n, func(e plan.Expr) plan.Expr {
		if param, ok := e.(*plan.Param); ok {
			return &plan.Const{Value: args[param.Number-1], T: s.Params[param.Number-1]}
		}
		return e
	})
}

// Arguments computes the values that an EXECUTE gives parameters of these types.
func (p *Planner) Arguments(ctx context.Context, s Session, execute *plan.Execute, params []types.Type) (_ []types.Datum, err error) {
	defer sqlerr.Recover(&err, "execution")
	exprs, err := p.newBinder(ctx, s, s).BindArguments(execute.Arguments, params)
	values, scope := make([]types.Datum, len(exprs)), eval.Scope{Context: ctx, Env: s}
	for i := 0; i < len(exprs) && err == nil; i++ {
		values[i], err = scope.Compile(exprs[i], nil)(nil)
	}
	return values, err
}
