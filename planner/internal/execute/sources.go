package execute

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/engine"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// What a key filter sends when there are too many keys: nothing, or the least and the greatest.
const (
	NoKeys   = -1
	KeyRange = -2
)

// Fetch is what one leaf read from its source.
type Fetch struct {
	SQL string
	// Keys has the number of keys that each key filter sent, or NoKeys or KeyRange.
	Keys        []int
	Rows, Bytes int64
	// Parts counts the queries into which SQL was split, if it was.
	Parts int
	// Examined counts the rows of files that were read, of which Rows passed the tests.
	Examined int64
	// Skipped counts the files of a scan that a join's keys ruled out.
	Skipped int
	// Time is how long the source was waited for.
	Time time.Duration
	// meter has the rows and bytes of the whole statement, for other sessions to see.
	meter *catalog.Meter
}

func (r *Run) newFetch(catalogName string) *Fetch {
	return &Fetch{meter: r.access.Scope().Meter(catalogName)}
}

func (f *Fetch) count(read catalog.Traffic) {
	f.Rows, f.Bytes = f.Rows+read.Rows, f.Bytes+read.Bytes
	f.meter.Add(read)
}

type opener func(context.Context) (batch.Reader, error)

// prepare gathers a Remote's keys, which runs their stages, and returns its query and the snapshot for it.
func (r *Run) prepare(remote *federate.Remote) (_ catalog.Snapshot, query dialect.Query, err error) {
	fetch := r.newFetch(remote.Catalog)
	fetch.Keys = make([]int, len(remote.Keys))
	conds := make([]plan.Expr, len(remote.Keys))
	for i, filter := range remote.Keys {
		if conds[i], fetch.Keys[i], err = r.keyCondition(filter); err != nil {
			return nil, query, err
		}
	}
	if query, err = remote.Query(conds...); err != nil { // the source's dialect cannot spell some key
		fetch.Keys = slices.Repeat([]int{NoKeys}, len(remote.Keys))
		if query, err = remote.Query(); err != nil {
			return nil, query, err
		}
	}
	fetch.SQL, r.Fetches[remote] = query.SQL, fetch
	snapshot, err := r.snapshot(remote.Source)
	return snapshot, query, err
}

// reserveSources takes a connection to each source, in the order of their names. In the order of the plan,
// statements that fill two pools could each hold what the others wait for.
func (r *Run) reserveSources() error {
	slices.SortFunc(r.remotes, func(a, b *federate.Remote) int { return strings.Compare(a.Catalog, b.Catalog) })
	for _, remote := range r.remotes {
		if _, err := r.snapshot(remote.Source); err != nil {
			return err
		}
	}
	return nil
}

// snapshot returns the statement's one view of a source.
func (r *Run) snapshot(source catalog.SQLSource) (catalog.Snapshot, error) {
	if snapshot := r.snapshots[source]; snapshot != nil {
		return snapshot, nil
	}
	reads, shared := 0, false
	for _, remote := range r.remotes {
		if remote.Source == source {
			reads, shared = reads+1, shared || remote.Connections > 0
		}
	}
	options := catalog.SnapshotOptions{Several: reads > 1 || shared, Shared: shared, Format: r.scope.Env.Format()}
	snapshot, err := r.access.Read(r.scope.Context, source, options)
	if err == nil {
		r.snapshots[source] = snapshot
	}
	return snapshot, err
}

func (r *Run) remoteReader(remote *federate.Remote) (opener, error) {
	if started := r.early[remote]; started != nil {
		return started.take, nil
	}
	snapshot, query, err := r.prepare(remote)
	if shared, ok := snapshot.(catalog.SharedSnapshot); ok && err == nil && remote.Connections > 0 {
		table, parts, err := remote.Parts()
		r.Fetches[remote].Parts = len(parts)
		return measured(r.Fetches[remote], func(ctx context.Context) (batch.Reader, error) {
			return shared.QueryParts(ctx, table, parts, remote.Connections), nil
		}), err
	}
	return measured(r.Fetches[remote], func(ctx context.Context) (batch.Reader, error) { return snapshot.Query(ctx, query) }), err
}

func (r *Run) scanReader(scan *plan.Scan) (opener, error) {
	r.Fetches[scan] = r.newFetch(scan.Table.Name().Catalog)
	table, ok := scan.Table.(catalog.ScanTable)
	if !ok {
		return nil, sqlerr.Unsupported("reading %s", scan.Table.Name())
	}
	return measured(r.Fetches[scan], func(ctx context.Context) (batch.Reader, error) {
		return table.Scan(ctx, catalog.ScanRequest{Columns: scan.Ordinals})
	}), nil
}

func (open opener) drain(ctx context.Context, emit batch.Emit) error {
	reader, err := open(ctx)
	if err != nil {
		return err
	}
	return batch.Drain(reader, emit)
}

func (r *Run) feed(leaf plan.Node, open opener) plan.Node {
	read := func(ctx context.Context, emit batch.Emit) error {
		return open.drain(ctx, func(rows arrow.RecordBatch) error {
			for i, c := range leaf.Columns() {
				if err := checkLayout(rows.Column(i), c); err != nil {
					return err
				}
			}
			return emit(rows)
		})
	}
	return &engine.Feed{Cols: leaf.Columns(), Rows: r.plan.Estimator.Of(leaf).Rows, Read: read}
}

// checkLayout guards the engine's memory, into which a plugin's buffers are copied as they are.
func checkLayout(values arrow.Array, c plan.Column) error {
	if got := values.DataType(); !arrow.TypeEqual(got, batch.ArrowType(c.Type)) {
		return sqlerr.New(sqlerr.InternalError, "a source gave column %q of type %s as Arrow type %s", c.Name, c.Type, got)
	}
	return nil
}

func sizeOf(values arrow.Array) (bytes int) {
	for _, buffer := range values.Data().Buffers() {
		if buffer != nil {
			bytes += buffer.Len()
		}
	}
	return bytes
}

func measured(fetch *Fetch, open opener) opener {
	return func(ctx context.Context) (batch.Reader, error) {
		started := time.Now()
		reader, err := open(ctx)
		fetch.Time += time.Since(started)
		if err != nil {
			return nil, err
		}
		return measuredReader{reader, fetch}, nil
	}
}

type measuredReader struct {
	batch.Reader
	fetch *Fetch
}

func (m measuredReader) Next() (arrow.RecordBatch, error) {
	started := time.Now()
	rows, err := m.Reader.Next()
	m.fetch.Time += time.Since(started)
	if err != nil {
		return nil, err
	}
	read := catalog.Traffic{Rows: rows.NumRows()}
	for _, column := range rows.Columns() {
		read.Bytes += int64(sizeOf(column))
	}
	m.fetch.count(read)
	return rows, nil
}
