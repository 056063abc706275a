package engine

import (
	"context"
	"io"
	"sync"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/engine/lower"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Feed is a leaf whose rows come from Go.
type Feed = lower.Feed

// Cursor is one thread's share of a feed's rows.
type Cursor = lower.Cursor

// readAhead is how many batches a feed reads before DuckDB asks for them.
const readAhead = 32

// pushed is the one cursor of a feed that a goroutine reads.
type pushed struct {
	batch.Reader
	numbers []int32
}

func (r *run) push(feed *Feed) *pushed {
	p := &pushed{Reader: batch.Produce(r.ctx, readAhead, feed.Read)}
	r.readers = append(r.readers, p.Reader)
	return p
}

func (p *pushed) Next() (columns []batch.Coded, _ []int32, _ error) {
	rows, err := p.Reader.Next()
	if err != nil {
		return nil, nil, err
	}
	for _, column := range rows.Columns() {
		columns = append(columns, batch.Coded{Values: column})
	}
	if int(rows.NumRows()) > len(p.numbers) {
		p.numbers = batch.Numbers(int(rows.NumRows()))
	}
	return columns, p.numbers[:rows.NumRows()], nil
}

func (r *run) table(id int) duck.Table {
	feed, duckDB := r.Feeds[id], dialect.DuckDB()
	table := duck.Table{Rows: feed.Rows, Shared: feed.Share != nil && r.parallel}
	for _, c := range feed.Cols {
		table.Types = append(table.Types, duckDB.TypeName(c.Type))
	}
	if len(table.Types) == 0 {
		table.Types = []string{"BIGINT"} // a table needs a column, even if only its rows count
	}
	table.Start = func() (func() duck.Fill, error) {
		join, err := r.start(id)
		return func() duck.Fill { return r.newThread(join(), len(feed.Cols)).fill }, r.report(err)
	}
	return table
}

// start begins a scan of a feed, and returns what gives each thread its cursor.
func (r *run) start(id int) (func() Cursor, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	feed, first := r.Feeds[id], r.unread[id]
	switch r.unread[id] = nil; {
	case r.ctx.Err() != nil:
		return nil, context.Cause(r.ctx)
	case feed.Share != nil:
		return feed.Share(r.ctx), nil
	case first == nil && !feed.Repeatable:
		return nil, sqlerr.New(sqlerr.InternalError, "the local engine asked twice for rows that a source sends once")
	case first == nil:
		first = r.push(feed)
	}
	return func() Cursor { return first }, nil
}

// thread fills the chunks of one of DuckDB's threads.
type thread struct {
	run   *run
	width int
	// mu is held while the cursor is in use, since DuckDB may call back after the run has stopped.
	mu      sync.Mutex
	cursor  Cursor
	columns []batch.Coded
	rows    []int32
	filler  kernel.Filler
}

func (r *run) newThread(cursor Cursor, width int) *thread {
	t := &thread{run: r, width: width, cursor: cursor}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.threads = append(r.threads, t)
	return t
}

func (t *thread) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cursor.Close()
}

func (t *thread) fill(out duck.Chunk) (n int, err error) {
	defer func() { err = t.run.report(err) }()
	defer sqlerr.Recover(&err, "reading a source")
	t.mu.Lock()
	defer t.mu.Unlock()
	for err = context.Cause(t.run.ctx); len(t.rows) == 0 && err == nil; {
		t.run.place.wait()
		t.columns, t.rows, err = t.cursor.Next()
		t.run.place.work()
	}
	if err == io.EOF { //nolint:errorlint // wrapped, it is a failure
		return 0, nil
	}
	n = min(len(t.rows), batch.Rows)
	for i := 0; i < t.width && err == nil; i++ {
		err = t.filler.Fill(out.Column(i, n), t.columns[i], t.rows[:n])
	}
	if t.rows = t.rows[n:]; err != nil {
		return 0, err
	}
	return n, nil
}
