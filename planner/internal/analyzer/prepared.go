package analyzer

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// ParamTypes returns the parameter types, once every part is bound.
func (b *Binder) ParamTypes() ([]types.Type, error) {
	params := make([]types.Type, len(b.Params))
	for i, oid := range b.Params {
		const unknown = "could not determine data type of parameter $%d"
		if params[i] = types.Of(oid); oid == 0 || oid == types.Unknown {
			return nil, sqlerr.New(sqlerr.IndeterminateDatatype, unknown, i+1)
		}
		if at, typedLater := b.untyped[i+1]; typedLater {
			return nil, sqlerr.New(sqlerr.AmbiguousParameter, unknown, i+1).At(position(at))
		}
		if !params[i].HasValues() {
			return nil, sqlerr.Unsupported("a parameter of type %s", oid)
		}
	}
	return params, nil
}

// undecided passes a value to something that takes any type, from which a parameter cannot learn its own.
func (s *scope) undecided(e plan.Expr, at place) plan.Expr {
	param, ok := e.(*plan.Param)
	if !ok || param.T.OID != types.Unknown {
		return e
	}
	if s.untyped == nil {
		s.untyped = map[int]place{}
	}
	s.untyped[param.Number] = at
	return &plan.Param{Number: param.Number, T: types.Of(types.Text)} // until ParamTypes reports it
}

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
