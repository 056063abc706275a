package planner

import (
	"cmp"
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/analyzer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Origin is the column of a table that a result column shows unchanged, as pg_attribute has it. The zero value is none.
type Origin struct {
	Table  uint32
	Column int16
}

// Objects returns what belongs in a statement's Format, for it to read the system catalogs. ctx is the statement's.
func (p *Planner) Objects(ctx context.Context, s Session) types.Objects {
	return p.config.System.Open(ctx, s, printer{Planner: p, ctx: ctx, session: s})
}

func (p *Planner) origins(ctx context.Context, s Session, bound []analyzer.Origin) []Origin {
	origins := make([]Origin, len(bound))
	for i, o := range bound {
		if o.Table == nil {
			continue
		}
		origins[i].Column = int16(cmp.Or(o.Table.Schema().Columns[o.Ordinal].Number, o.Ordinal+1))
		if i > 0 && bound[i-1].Table != nil && bound[i-1].Table.Name() == o.Table.Name() {
			origins[i].Table = origins[i-1].Table
		} else {
			origins[i].Table = p.config.System.OID(ctx, s.Scope(), o.Table)
		}
	}
	return origins
}

// mayReadMetadata reports whether running a query may ask the catalogs about themselves: to read a system relation,
// to name a regclass, or in a function of the gateway's own.
func mayReadMetadata(query plan.Node) (may bool) {
	plan.Walk(query, func(n plan.Node) {
		scan, isScan := n.(*plan.Scan)
		may = may || isScan && catalog.IsSystemSchema(scan.Table.Name().Namespace)
	})
	plan.TransformExprs(query, func(e plan.Expr) plan.Expr {
		call, isCall := e.(*plan.Call)
		may = may || !e.Type().Supported() || isCall && call.Func.Volatility != function.Immutable && len(call.Func.Spellings) == 0
		return e
	})
	return may
}

// printer is a system.Printer.
type printer struct {
	seal.Mark
	*Planner
	ctx     context.Context
	session Session
}

func (p printer) Expression(sql string, columns []plan.TableColumn, t types.Type) (_ catalog.Expression, _ types.Type, err error) {
	defer sqlerr.Recover(&err, "printing an expression")
	return p.newBinder(p.ctx, p.session, p.session).PrintStored(sql, columns, t)
}

func (p printer) View(view catalog.StoredView) (_ catalog.Expression, err error) {
	defer sqlerr.Recover(&err, "printing a view")
	return p.newBinder(p.ctx, p.session, p.session).PrintView(view)
}
