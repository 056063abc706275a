package planner

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/planner/internal/modify"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// work is an execution as the catalog that it changes sees it.
type work struct {
	function.Env
	x execution
}

func (x execution) work() work { return work{x.session, x} }

func (w work) Notice(notice *sqlerr.Error) { w.x.session.Notice(notice) }
func (w work) LockTimeout() time.Duration  { return w.x.session.LockTimeout() }
func (w work) InTransactionBlock() bool    { return w.x.session.InTransactionBlock() }

// Query takes the query of the statement itself, which has been analyzed with it.
func (w work) Query(ctx context.Context, query plan.Node, each func(row []types.Datum) error) error {
	w.x.scope.Context = ctx
	return w.x.produce(query, "", each)
}

func (w work) Complete(table plan.Table) (func(row []types.Datum) error, error) {
	return modify.Complete(w, table)
}

func (w work) Compile(sql string, schema *plan.Schema, t types.Type) (func(row []types.Datum) (types.Datum, error), types.Type, error) {
	var names plan.Namer
	columns, ids := make([]plan.Column, len(schema.Columns)), make([]plan.ColumnID, len(schema.Columns))
	for i, c := range schema.Columns {
		columns[i] = names.Column(c.Name, c.Type)
		ids[i] = columns[i].ID
	}
	e, err := w.bind(sql, columns, t)
	if err != nil {
		return nil, t, err
	}
	value := w.x.scope.Compile(e, ids)
	if t.OID == 0 {
		return value, e.Type(), nil
	}
	return func(row []types.Datum) (types.Datum, error) {
		d, err := value(row)
		if d == nil || err != nil {
			return nil, err
		}
		return t.Constrain(d, false)
	}, t, nil
}

func (x execution) Compile(sql string, schema *plan.Schema, t types.Type) (func(row []types.Datum) (types.Datum, error), types.Type, error) {
	return x.work().Compile(sql, schema, t)
}

func (w work) bind(sql string, columns []plan.Column, t types.Type) (plan.Expr, error) {
	return w.x.newBinder(w.x.scope.Context, w.x.session, w.x.session).BindStored(sql, columns, t)
}

// modify changes the rows of a catalog.RowTable.
func (x execution) modify(root plan.Node) (modify.Result, error) {
	w, table := x.work(), plan.ModifyOf(root).Target.Table.Name().Table
	return modify.Run(modify.Host{
		Work: w, Scope: x.scope, Functions: x.config.Functions,
		Produce: func(query plan.Node, emit func([]types.Datum) error) error { return x.produce(query, table, emit) },
		Bind:    func(sql string, columns []plan.Column) (plan.Expr, error) { return w.bind(sql, columns, types.Type{}) },
	}, root)
}
