package analyzer

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// prepared binds the statement inside PREPARE. The listed types count only until all of them are known.
func (s *scope) prepared(stmt *pg.PrepareStmt) plan.Node {
	if len(s.Params) == 0 {
		s.Params = make([]types.OID, len(stmt.Argtypes))
		for i, node := range stmt.Argtypes {
			if name := node.GetTypeName(); words(name.Names)[0] != types.Unknown.Name() {
				s.Params[i] = s.typeNamed(name).OID
			}
		}
	}
	return s.statement(stmt.Query)
}

// BindArguments binds the values that EXECUTE gives a statement's parameters.
func (b *Binder) BindArguments(execute *plan.Unbound, params []types.Type) (values []plan.Expr, err error) {
	stmt := execute.Tree.(*pg.Node).GetExecuteStmt()
	if len(params) == 0 {
		return nil, nil // PostgreSQL does not look at them either
	}
	if len(stmt.Params) != len(params) {
		return nil, sqlerr.New(sqlerr.SyntaxError, `wrong number of parameters for prepared statement "%s"`, stmt.Name).
			WithDetail("Expected %d parameters but got %d.", len(params), len(stmt.Params))
	}
	err = b.binding(execute.Text, func(root *scope) {
		s := root.nested()
		defer s.within("EXECUTE parameters")()
		for i, node := range stmt.Params {
			e := s.expr(node)
			if plan.HasSubquery(e) {
				fail(node, sqlerr.FeatureNotSupported, "cannot use subquery in EXECUTE parameter")
			}
			if !s.rules.CanCast(e.Type().OID, params[i].OID, function.Assignment) {
				raise(node, sqlerr.New(sqlerr.DatatypeMismatch, "parameter $%d of type %s cannot be coerced to the expected type %s", i+1, e.Type().OID, params[i].OID).
					WithHint("You will need to rewrite or cast the expression."))
			}
			values = append(values, s.convert(e, params[i], node))
		}
	})
	return values, shifted(err, execute.Offset)
}
