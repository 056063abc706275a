package execute

import (
	"context"
	"math"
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
	"github.com/pgweir/pgweir/sql/types"
)

// Fetch is what one leaf read from its source.
type Fetch struct {
	SQL string
	// Keys has the number of keys that each key filter sent, or -1 if there were too many.
	Keys        []int
	Rows, Bytes int64
	// Skipped counts the files of a scan that a join's keys ruled out.
	Skipped int
	// Time is how long the source was waited for.
	Time time.Duration
}

type opener func(context.Context) (batch.Reader, error)

// prepare gathers a Remote's keys, which runs their stages, and returns its query and the snapshot for it.
func (r *Run) prepare(remote *federate.Remote) (_ catalog.Snapshot, query dialect.Query, err error) {
	fetch, keys := &Fetch{}, make([]*types.Array, len(remote.Keys))
	for i, filter := range remote.Keys {
		if keys[i], err = r.keys(filter); err != nil {
			return nil, query, err
		}
		if fetch.Keys = append(fetch.Keys, -1); keys[i] != nil {
			fetch.Keys[i] = len(keys[i].Elems)
		}
	}
	if query, err = remote.Query(keys); err != nil { // the source's dialect cannot spell some key
		fetch.Keys = slices.Repeat([]int{-1}, len(keys))
		if query, err = remote.Query(nil); err != nil {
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
	reads := 0
	for _, remote := range r.remotes {
		if remote.Source == source {
			reads++
		}
	}
	snapshot, err := r.access.Read(r.scope.Context, source, catalog.SnapshotOptions{Several: reads > 1, Format: r.scope.Env.Format()})
	if err == nil {
		r.snapshots[source] = snapshot
	}
	return snapshot, err
}

// keys returns a filter's distinct keys in order, which suits an index, or nil if there are too many.
func (r *Run) keys(filter federate.KeyFilter) (*types.Array, error) {
	table, err := r.runStage(filter.Stage)
	if err != nil {
		return nil, err
	}
	key := plan.NamerAfter(table).Output("key", filter.Key)
	rows, err := r.local.Stream(&plan.Limit{
		Input: &plan.Aggregate{Input: plan.Where(table, &plan.Not{Arg: &plan.IsNull{Arg: filter.Key}}), Keys: []plan.Output{key}},
		Count: plan.Int(int64(filter.Limit) + 1), Offset: plan.Null(types.Of(types.Int8)),
	})
	if err != nil {
		return nil, err
	}
	var keys []types.Datum
	if err := Each(rows, func(row []types.Datum) error {
		keys = append(keys, row[0])
		return nil
	}); err != nil || len(keys) > filter.Limit {
		return nil, err
	}
	// The keys travel in the probe's own type, since a source hashes only such a list. A wider integer matches nothing.
	t := filter.Probe.Type()
	if most, narrow := map[types.OID]int64{types.Int2: math.MaxInt16, types.Int4: math.MaxInt32}[t.OID]; narrow {
		keys = slices.DeleteFunc(keys, func(key types.Datum) bool { return key.(int64) > most || key.(int64) < -most-1 })
	}
	slices.SortFunc(keys, t.Codec().Compare)
	return types.NewArray(keys), nil
}

func (r *Run) remoteReader(remote *federate.Remote) (opener, error) {
	snapshot, query, err := r.prepare(remote)
	return measured(r.Fetches[remote], func(ctx context.Context) (batch.Reader, error) { return snapshot.Query(ctx, query) }), err
}

func (r *Run) scanReader(scan *plan.Scan) (opener, error) {
	r.Fetches[scan] = &Fetch{}
	if table, ok := scan.Table.(catalog.FileTable); ok {
		return measured(r.Fetches[scan], func(ctx context.Context) (batch.Reader, error) {
			return &fileReader{ctx: ctx, table: table, scan: scan, pending: scan.Files.Kept}, nil
		}), nil
	}
	table, ok := scan.Table.(catalog.ScanTable)
	if !ok {
		return nil, sqlerr.Unsupported("reading %s", scan.Table.Name())
	}
	return measured(r.Fetches[scan], func(ctx context.Context) (batch.Reader, error) {
		return table.Scan(ctx, catalog.ScanRequest{Columns: scan.Ordinals})
	}), nil
}

func (r *Run) feed(leaf plan.Node, open opener) plan.Node {
	read := func(ctx context.Context, emit func(arrow.RecordBatch) error) error {
		reader, err := open(ctx)
		if err != nil {
			return err
		}
		defer reader.Close()
		for err == nil {
			var rows arrow.RecordBatch
			if rows, err = reader.Next(); err == nil {
				if err = checkLayout(rows, leaf.Columns()); err == nil {
					err = emit(rows)
				}
			}
		}
		if AtEnd(err) {
			return nil
		}
		return err
	}
	return &engine.Feed{Cols: leaf.Columns(), Rows: r.plan.Estimator.Of(leaf).Rows, Read: read}
}

// checkLayout guards the engine's memory, into which a plugin's buffers are copied as they are.
func checkLayout(rows arrow.RecordBatch, columns []plan.Column) error {
	for i, c := range columns {
		if got := rows.Column(i).DataType(); !arrow.TypeEqual(got, batch.ArrowType(c.Type)) {
			return sqlerr.New(sqlerr.InternalError, "a source gave column %q of type %s as Arrow type %s", c.Name, c.Type, got)
		}
	}
	return nil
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
	m.fetch.Rows += rows.NumRows()
	for _, column := range rows.Columns() {
		for _, buffer := range column.Data().Buffers() {
			if buffer != nil {
				m.fetch.Bytes += int64(buffer.Len())
			}
		}
	}
	return rows, nil
}
