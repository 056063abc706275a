package planner

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/pgweir/pgweir/planner/internal/execute"
	"github.com/pgweir/pgweir/planner/internal/explain"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (x execution) explain(n *plan.Explain) (Outcome, error) {
	var lines []string
	var err error
	x.trace, x.dry = x.statement.trace.clone(), !n.Analyze && !n.Verify
	switch command, _ := n.Input.(*ddl.Command); {
	case command != nil && command.Query != nil && !n.Analyze && !n.Verify:
		lines, err = x.explainInput(command.Query, "  ", n.Verbose)
		lines = append([]string{command.Tag}, lines...)
	case x.isQuery(n.Input):
		lines, err = x.explainQuery(n)
	case plan.ModifyOf(n.Input) != nil:
		lines, err = x.explainWrite(n)
	default:
		lines, err = x.explainCommand(n)
	}
	if x.trace != nil {
		lines = append(lines, x.trace.lines(n.Parsing)...)
	}
	outcome := Outcome{Tag: "EXPLAIN"}
	for _, line := range lines {
		outcome.Rows = append(outcome.Rows, []types.Datum{line})
	}
	return outcome, err
}

func (x execution) explainQuery(n *plan.Explain) ([]string, error) {
	started := time.Now()
	federated, err := x.plan(n.Input, x.pushdown())
	if err != nil {
		return nil, err
	}
	var run *execute.Run
	var closing []string
	if planned, rows := time.Now(), 0; n.Analyze {
		if run, err = x.drain(federated, false, func([]types.Datum) error { rows++; return nil }); err != nil {
			return nil, err
		}
		closing = []string{
			fmt.Sprint("Rows: ", rows),
			"Planning Time: " + explain.Milliseconds(planned.Sub(started)),
			"Execution Time: " + explain.Milliseconds(time.Since(planned)),
		}
	}
	if n.Verify {
		closing = append(closing, x.verify(n.Input)...)
	}
	return append(explain.Lines(federated, run, x.session.Format(), n.Verbose), closing...), context.Cause(x.scope.Context)
}

// digest stands for a result's rows in any order: it adds up their hashes, so that no row need be kept.
type digest struct {
	rows int64
	sum  [sha256.Size / 8]uint64
}

// verify runs a query with pushdown on and off, and reports whether the rows agree.
func (x execution) verify(query plan.Node) []string {
	x.trace = nil
	on, onErr := x.digest(query, true)
	off, offErr := x.digest(query, false)
	describe := func(d digest, err error) string {
		if err != nil {
			return fmt.Sprintf("error %s (%v)", sqlerr.From(err).Code, err)
		}
		return fmt.Sprint(d.rows, " rows")
	}
	verdict := "Verify: the rows agree"
	switch {
	case onErr != nil && offErr != nil:
		verdict = "Verify: the query fails both ways"
	case onErr != nil || offErr != nil:
		verdict = "Verify: the query fails one way only"
	case on != off && optimizer.IsVolatile(query):
		verdict = "Verify: the rows differ, as a volatile function allows"
	case on != off:
		verdict = "Verify: the rows differ"
	}
	return []string{verdict, "  Pushdown on: " + describe(on, onErr), "  Pushdown off: " + describe(off, offErr)}
}

func (x execution) digest(query plan.Node, pushdown bool) (d digest, err error) {
	federated, err := x.plan(query, pushdown)
	if err != nil {
		return d, err
	}
	record := types.RecordOf()
	for _, c := range query.Columns() {
		record.Fields = append(record.Fields, types.Field{Type: c.Type})
	}
	codec := record.Codec()
	var text []byte
	_, err = x.drain(federated, false, func(row []types.Datum) error {
		text = codec.AppendText(text[:0], types.Row(row), x.session.Format())
		hash := sha256.Sum256(text)
		for i := range d.sum {
			d.sum[i] += binary.LittleEndian.Uint64(hash[8*i:])
		}
		d.rows++
		return nil
	})
	return d, err
}
