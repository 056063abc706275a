package planner

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/copyformat"
	"github.com/pgweir/pgweir/planner/internal/execute"
	"github.com/pgweir/pgweir/planner/internal/explain"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/planner/internal/modify"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (x execution) planWrite(root plan.Node) (*federate.Write, error) {
	optimized, err := x.optimize(root)
	if err != nil {
		return nil, err
	}
	return federate.PlanWrite(optimized, x.config.Functions)
}

// write runs a statement that changes a table to its end, and gives c its tag and the rows of RETURNING.
func (x execution) write(c *cursor, root plan.Node, binary []bool) (err error) {
	var changed int64
	c.rows, changed, err = x.change(root, binary)
	if verb := plan.ModifyOf(root).Verb; verb == plan.Insert {
		c.tag = fmt.Sprint("INSERT 0 ", changed) // the 0 once was an oid
	} else {
		c.tag = fmt.Sprint(verb, " ", changed)
	}
	return x.hideRows(err, plan.ModifyOf(root).Target.Table.Name())
}

// hideRows takes the detail, which quotes a row, out of a constraint's error if the role may write the table but not read it.
func (x execution) hideRows(err error, target plan.TableName) error {
	violation, ok := errors.AsType[*sqlerr.Error](err)
	if !ok || violation.Detail == "" || !strings.HasPrefix(string(violation.Code), "23") {
		return err
	}
	quoted := []plan.TableName{target}
	if violation.Code != sqlerr.ForeignKeyViolation && violation.Schema != "" && violation.Table != "" { // a cascade may have led there
		quoted = append(quoted, plan.TableName{Catalog: target.Catalog, Namespace: violation.Schema, Table: violation.Table})
	}
	for _, name := range quoted {
		if x.session.Require(x.scope.Context, name, "SELECT") != nil {
			hidden := *violation
			hidden.Detail = ""
			return &hidden
		}
	}
	return err
}

// change runs a Modify, and returns the rows of RETURNING and how many it changed.
func (x execution) change(root plan.Node, binary []bool) (catalog.WireRows, int64, error) {
	ctx, node := x.scope.Context, plan.ModifyOf(root)
	table := node.Target.Table
	if err := x.session.Claim(table.Name(), string(node.Verb)); err != nil {
		return nil, 0, err
	}
	if isRowTable(table) {
		result, err := x.modify(root)
		return newEncoder(execute.Fixed(result.Returned), root.Columns(), binary, x.session.Format()), result.Changed, err
	}
	tx, err := x.session.Scope().Write(ctx, table.Name().Catalog, string(node.Verb))
	if err != nil {
		return nil, 0, err
	}
	w, err := x.planWrite(root)
	if err != nil {
		return nil, 0, err
	}
	if w.Direct {
		var ordinals []int
		for _, a := range w.Modify.Actions[0].Set {
			ordinals = append(ordinals, a.Ordinal)
		}
		changed, err := tx.Load(ctx, table, ordinals, x.load(w.Inputs[0], table))
		return newEncoder(execute.Fixed(nil), nil, nil, nil), changed, err
	}
	for _, input := range w.Inputs {
		if err := tx.Stage(ctx, input.Name, x.load(input, table)); err != nil {
			return nil, 0, err
		}
	}
	return tx.Exec(ctx, w.Query, x.session.Format(), binary)
}

// load returns the rows of an input of a write to table.
func (x execution) load(input *federate.Input, table plan.Table) catalog.Load {
	rows := catalog.Load{ReadsSource: input.ReadsSource || mayReadMetadata(input.Plan), Format: x.session.Format()}
	rows.Locks, rows.Target = input.Locks, table.Name()
	for _, c := range input.Columns() {
		rows.Columns = append(rows.Columns, c.Type)
	}
	rows.Produce = func(emit func([]types.Datum) error) error { return x.produce(input.Plan, table.Name().Table, emit) }
	return rows
}

// produce runs a query, or reads the client's COPY data for a table.
func (x execution) produce(query plan.Node, table string, emit func([]types.Datum) error) error {
	if in, fromClient := query.(*plan.CopyIn); fromClient {
		data := x.session.ReceiveCopy(in.Format.Binary, len(in.Cols))
		return copyformat.Read(data, in, table, x.session.Format(), emit)
	}
	federated, err := x.plan(query, x.pushdown())
	if err == nil {
		_, err = x.drain(federated, false, emit)
	}
	return err
}

// copyOut sends a query's rows to the client as COPY data.
func (x execution) copyOut(n *plan.CopyOut) (Outcome, error) {
	w := copyformat.Writer{CopyFormat: n.Format, Columns: n.Input.Columns()}
	binary := make([]bool, len(w.Columns))
	for i := range binary {
		binary[i] = w.Binary
	}
	c := &cursor{ctx: x.scope.Context}
	defer c.Close()
	if err := x.query(c, n.Input, binary); err != nil {
		return Outcome{}, err
	}
	sent := 0
	err := x.session.SendCopy(w.Binary, len(w.Columns), func(send func([]byte) error) error {
		// As PostgreSQL does, send each line alone, and the binary header with the first row.
		buf := w.AppendHeader(nil)
		if w.Header {
			if err := send(buf); err != nil {
				return err
			}
			buf = buf[:0]
		}
		for ; ; sent++ {
			row, err := c.Next()
			if execute.AtEnd(err) {
				return send(w.AppendTrailer(buf))
			}
			if err == nil {
				buf = w.AppendRow(buf, row)
				err = send(buf)
			}
			if buf = buf[:0]; err != nil {
				return err
			}
		}
	})
	return Outcome{Tag: fmt.Sprint("COPY ", sent)}, err
}

// explainWrite prints what the source would be sent, and the plan of each input.
func (x execution) explainWrite(n *plan.Explain) ([]string, error) {
	if n.Analyze || n.Verify {
		return nil, sqlerr.Unsupported("EXPLAIN ANALYZE or VERIFY of a statement that changes rows")
	}
	if node := plan.ModifyOf(n.Input); isRowTable(node.Target.Table) {
		lines, err := x.explainInput(modify.Query(n.Input, x.config.Functions), "  ", n.Verbose)
		return append([]string{fmt.Sprintf("%s in %s", node.Verb, node.Target.Table.Name())}, lines...), err
	}
	w, err := x.planWrite(n.Input)
	if err != nil {
		return nil, err
	}
	lines := []string{fmt.Sprintf("%s in %s", w.Modify.Verb, w.Modify.Target.Table.Name())}
	if !w.Direct {
		lines = append(lines, "  SQL: "+w.Query.SQL)
	}
	for _, input := range w.Inputs {
		below, err := x.explainInput(input.Plan, strings.Repeat(" ", 8), n.Verbose)
		if err != nil {
			return nil, err
		}
		destination := input.Relation()
		if w.Direct {
			destination = "the table"
		}
		lines = append(append(lines, "  ->  Copy into "+destination), below...)
	}
	return lines, nil
}

func (x execution) explainInput(query plan.Node, indent string, verbose bool) (lines []string, _ error) {
	federated, err := x.plan(query, x.pushdown())
	if err != nil {
		return nil, err
	}
	for _, line := range explain.Lines(federated, nil, x.session.Format(), verbose) {
		lines = append(lines, indent+line)
	}
	return lines, nil
}

func isRowTable(table plan.Table) bool {
	_, is := table.(catalog.RowTable)
	return is
}
