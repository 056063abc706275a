package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/engine/lower"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Query is one statement's use of the engine: its stages, and then its result. It runs one plan at a time.
type Query struct {
	*instance
	engine *Engine
	scope  eval.Scope
	place  place
	budget int64
	alone  bool
	tables []string
	unfit  bool
}

// Yield gives up the query's place in the queue. It keeps its instance.
func (q *Query) Yield() { q.place.leave() }

// Close ends the query. Its rows must have been closed.
func (q *Query) Close() {
	reusable := q.instance != nil && !q.unfit
	for _, table := range q.tables {
		reusable = reusable && q.db.Exec(context.Background(), "DROP TABLE IF EXISTS "+table) == nil
	}
	q.engine.release(q, reusable)
	q.place.work()
	q.Yield()
}

// Store runs a plan into a temporary table, and returns the leaf that reads it and the number of rows.
func (q *Query) Store(n plan.Node) (plan.Node, int64, error) {
	name := fmt.Sprint("stage", len(q.tables)+1)
	q.tables = append(q.tables, name)
	rows, err := q.start(n, "CREATE TEMP TABLE "+name+" AS ")
	if err != nil {
		return nil, 0, err
	}
	defer rows.Close()
	stored := duck.Slice[int64](rows.chunk.Column(0, 1))[0]
	return &lower.Table{Name: name, Cols: rows.run.Columns, Rows: stored}, stored, nil
}

// Renamed returns another leaf that reads a stored table, whose columns have other identities.
func Renamed(stored plan.Node, columns []plan.Column) plan.Node {
	table := *stored.(*lower.Table)
	table.Cols = slices.Clone(table.Cols)
	for i, c := range columns {
		table.Cols[i].ID = c.ID
	}
	return &table
}

// Stream starts a plan whose leaves are Feeds and stored tables.
func (q *Query) Stream(n plan.Node) (*Rows, error) { return q.start(n, "") }

// start runs a plan up to its first rows. It first hopes that sums are small, and starts again if one is not.
func (q *Query) start(n plan.Node, prefix string) (*Rows, error) {
	// The boldest hope must fail before any row is sent, and before any effect.
	hope := lower.HopeNarrow
	if has[*plan.SetOp](n) || has[*plan.Recursive](n) || optimizer.IsVolatile(n) {
		hope = lower.HopeWide
	}
	for ; ; hope-- {
		if rows, err := q.attempt(n, prefix, hope); hope == lower.NoHope || !errors.Is(err, kernel.ErrOverflow) {
			return rows, err
		}
	}
}

func has[Kind plan.Node](root plan.Node) (found bool) {
	plan.Walk(root, func(n plan.Node) {
		_, is := n.(Kind)
		found = found || is
	})
	return found
}

func (q *Query) attempt(n plan.Node, prefix string, hope lower.Hope) (*Rows, error) {
	q.place.work()
	defer q.place.wait()
	program, err := lower.Compile(n, q.scope, hope)
	if err != nil {
		return nil, err
	}
	parallel := q.alone && worthThreads(n, program)
	if err := q.prepare(n, program, parallel, prefix != ""); err != nil {
		q.unfit = true
		return nil, translate(err)
	}
	rows := &Rows{query: q, run: newRun(q.scope.Context, program, q.place, parallel)}
	for _, c := range program.Columns {
		rows.types = append(rows.types, c.Type)
	}
	q.running.Store(rows.run)
	if rows.result, err = q.db.Query(q.scope.Context, prefix+program.SQL); err == nil {
		err = rows.fetch()
	} else {
		err = rows.explain(err)
	}
	if err != nil && !rows.done {
		rows.Close()
		return nil, err
	}
	return rows, nil
}

// worthThreads reports whether a program may run on several threads, and has enough rows that they can share.
// A source's rows arrive on one thread, and a second would spin while it waits.
func worthThreads(n plan.Node, program *lower.Program) bool {
	const fewRows = 50_000
	shared, alone := 0.0, 0.0
	plan.Walk(n, func(n plan.Node) {
		switch n := n.(type) {
		case *lower.Table:
			shared += float64(n.Rows)
		case *Feed:
			if shared += n.Work; n.Share == nil {
				alone += n.Rows
			}
		}
	})
	return !program.InOrder && !optimizer.IsVolatile(n) && shared > max(fewRows, alone)
}

func (q *Query) prepare(n plan.Node, program *lower.Program, parallel, storing bool) error {
	threads, ordered := 1, !storing || has[*plan.Sort](n) || has[*plan.Limit](n)
	if parallel {
		threads = runtime.GOMAXPROCS(0)
	}
	err := errors.Join(
		q.set("threads", strconv.Itoa(threads)), q.set("disabled_optimizers", disabledOptimizers(n)),
		q.set("preserve_insertion_order", strconv.FormatBool(ordered || !parallel)),
	)
	for _, k := range program.Kernels {
		err = errors.Join(err, q.register(k))
	}
	return err
}

// Rows is a streaming result.
type Rows struct {
	query  *Query
	run    *run
	result *duck.Result
	types  []types.Type
	chunk  duck.Chunk
	// read reads a row of chunk, of which next is the first that was not returned yet.
	read       func(row int) ([]types.Datum, error)
	next, size int
	done       bool
}

func (r *Rows) fetch() (err error) {
	r.query.place.work()
	defer r.query.place.wait()
	r.next, r.size, r.read = 0, 0, nil
	if r.chunk, err = r.result.Next(); err != nil {
		if r.done = errors.Is(err, io.EOF); r.done {
			return io.EOF
		}
		return r.explain(err)
	}
	r.size = r.chunk.Len()
	return nil
}

func (r *Rows) explain(err error) error {
	err = r.run.explain(err)
	r.query.unfit = r.query.unfit || errors.Is(err, errUnfit)
	return err
}

// Next returns the next row, valid until the next call, or io.EOF.
func (r *Rows) Next() ([]types.Datum, error) {
	for r.next == r.size {
		if r.done {
			return nil, io.EOF
		}
		if err := r.fetch(); errors.Is(err, kernel.ErrOverflow) {
			return nil, sqlerr.Unsupported("a sum of more than 37 digits after rows were sent").
				WithHint("Add an ORDER BY, so that the query can start again with wider numbers.")
		} else if err != nil {
			return nil, err
		}
	}
	if r.read == nil {
		vectors := make([]duck.Vector, len(r.types))
		for i := range vectors {
			vectors[i] = r.chunk.Column(i, r.size)
		}
		r.read = kernel.RowReader(r.types, vectors)
	}
	r.next++
	return r.read(r.next - 1)
}

// Types returns the types in which the columns are held.
func (r *Rows) Types() []types.Type { return r.types }

// Numbers returns all values of the first column, which has no NULL and is held as integers of at most 64 bits.
func (r *Rows) Numbers() (all []int64, _ error) {
	for !r.done {
		all = kernel.AppendNumbers(all, r.chunk.Column(0, r.size), batch.ArrowType(r.types[0]))
		if err := r.fetch(); err != nil && !r.done {
			return nil, err
		}
	}
	return all, nil
}

// Close stops the plan and its feeds.
func (r *Rows) Close() {
	r.run.stop()
	if r.result != nil {
		r.result.Close()
	}
	// DuckDB winds an unfinished query up only when the next one starts, and its threads may call back until then.
	if !r.done && r.query.db.Exec(context.Background(), "RESET max_expression_depth") != nil {
		r.query.unfit = true
	}
	r.query.running.Store(nil)
}
