package modify

import (
	"context"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// project computes expressions for each of the rows at hand, in their order. Only a subquery takes the engine.
func (r *run) project(columns []plan.Column, rows [][]types.Datum, exprs []plan.Expr) (results [][]types.Datum, err error) {
	results = make([][]types.Datum, len(rows))
	if len(rows) > 0 && slices.ContainsFunc(exprs, plan.HasSubquery) {
		return results, r.Produce(r.projection(columns, rows, exprs), func(row []types.Datum) error {
			results[row[0].(int64)] = slices.Clone(row[1:])
			return nil
		})
	}
	var values []eval.Func
	for i, row := range rows {
		if i == 0 {
			values = r.compile(columns, exprs)
		}
		if results[i], err = compute(values, row); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (r *run) compile(columns []plan.Column, exprs []plan.Expr) (values []eval.Func) {
	ids := make([]plan.ColumnID, len(columns))
	for i, c := range columns {
		ids[i] = c.ID
	}
	for _, e := range exprs {
		values = append(values, r.Scope.Compile(e, ids))
	}
	return values
}

func compute(values []eval.Func, row []types.Datum) (result []types.Datum, err error) {
	result = make([]types.Datum, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		result[i], err = values[i](row)
	}
	return result, err
}

// projection is the query for project. Its first column numbers the rows.
func (r *run) projection(columns []plan.Column, rows [][]types.Datum, exprs []plan.Expr) plan.Node {
	number := r.names.Column("number", types.Of(types.Int8))
	table := &rowList{name: r.node.Target.Table.Name(), schema: plan.Schema{Rows: float64(len(rows))}, rows: rows}
	scan := &plan.Scan{Table: table, Cols: append(slices.Clone(columns), number)}
	for i, c := range scan.Cols {
		table.schema.Columns, scan.Ordinals = append(table.schema.Columns, plan.TableColumn{Name: c.Name, Type: c.Type}), append(scan.Ordinals, i)
	}
	outputs := plan.PassThrough([]plan.Column{number})
	for _, e := range exprs {
		outputs = append(outputs, r.names.Output("value", e))
	}
	return r.within(&plan.Project{Input: scan, Outputs: outputs})
}

func typesOf(columns []plan.Column) []types.Type {
	all := make([]types.Type, len(columns))
	for i, c := range columns {
		all[i] = c.Type
	}
	return all
}

// rowList is a table of rows in memory, with a last column that numbers them.
type rowList struct {
	name   plan.TableName
	schema plan.Schema
	rows   [][]types.Datum
}

func (t *rowList) Name() plan.TableName { return t.name }
func (t *rowList) Schema() *plan.Schema { return &t.schema }

func (t *rowList) Scan(_ context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	columns := make([]types.Type, len(request.Columns))
	for i, ordinal := range request.Columns {
		columns[i] = t.schema.Columns[ordinal].Type
	}
	return &rowListReader{rows: t.rows, ordinals: request.Columns, builder: batch.NewBuilder(columns)}, nil
}

type rowListReader struct {
	rows     [][]types.Datum
	next     int
	ordinals []int
	builder  *batch.Builder
}

func (r *rowListReader) Next() (arrow.RecordBatch, error) {
	if r.next == len(r.rows) {
		return nil, io.EOF
	}
	picked := make([]types.Datum, len(r.ordinals))
	for ; r.next < len(r.rows) && !r.builder.Full(); r.next++ {
		for i, ordinal := range r.ordinals {
			if picked[i] = int64(r.next); ordinal < len(r.rows[r.next]) {
				picked[i] = r.rows[r.next][ordinal]
			}
		}
		if err := r.builder.Append(picked); err != nil {
			return nil, err
		}
	}
	return r.builder.Finish(), nil
}

func (r *rowListReader) Close() {}
