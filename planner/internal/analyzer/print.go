package analyzer

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// PrintStored prints the SQL of a ddl.Expression.
func (b *Binder) PrintStored(string, []plan.TableColumn, types.Type) (catalog.Expression, types.Type, error) {
	return catalog.Expression{}, types.Type{}, sqlerr.Unsupported("printing an expression")
}

// PrintView prints a view's query.
func (b *Binder) PrintView(catalog.StoredView) (catalog.Expression, error) {
	return catalog.Expression{}, sqlerr.Unsupported("printing a view")
}
