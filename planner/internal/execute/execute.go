// Package execute runs a federated plan: its stages in order, each source through one snapshot, and the rest locally.
package execute

import (
	"io"
	"iter"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/engine"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/planner/internal/interpret"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Rows is a stream of rows. A row is valid until the next call, and io.EOF ends the stream.
type Rows interface {
	Next() ([]types.Datum, error)
	Close()
}

// Run is one execution of a plan.
type Run struct {
	plan   *federate.Plan
	scope  eval.Scope
	access catalog.Access
	engine *engine.Engine
	nested bool

	local     *engine.Query
	snapshots map[catalog.SQLSource]catalog.Snapshot
	stages    map[federate.StageID]*stage
	remotes   []*federate.Remote
	early     map[*federate.Remote]*early
	// Fetches has what each Remote or scan read, once the rows are closed.
	Fetches map[plan.Node]*Fetch
}

// stage is a stage of the plan, and its table once it has run.
type stage struct {
	node  *federate.Stage
	table plan.Node
	rows  int64
}

// New prepares a run. A nested one belongs to a statement that is running already.
func New(p *federate.Plan, scope eval.Scope, access catalog.Access, local *engine.Engine, nested bool) *Run {
	r := &Run{
		plan: p, scope: scope, access: access, engine: local, nested: nested, Fetches: map[plan.Node]*Fetch{},
		snapshots: map[catalog.SQLSource]catalog.Snapshot{}, stages: map[federate.StageID]*stage{}, early: map[*federate.Remote]*early{},
	}
	plan.Walk(p.Root, func(n plan.Node) {
		switch n := n.(type) {
		case *federate.Stage:
			r.stages[n.ID] = &stage{node: n}
		case *federate.Remote:
			r.remotes = append(r.remotes, n)
		}
	})
	return r
}

// Close releases the engine and the sources. The rows must have been closed.
func (r *Run) Close() {
	if r.local != nil {
		r.local.Close()
	}
	for _, started := range r.early {
		if started.reader != nil {
			started.reader.Close()
		}
	}
	for _, snapshot := range r.snapshots {
		snapshot.Close()
	}
	r.local, r.snapshots, r.early = nil, nil, nil
}

// Suspend lets other queries have the run's place in the engine's queue.
func (r *Run) Suspend() {
	if r.local != nil {
		r.local.Yield()
	}
}

// Offloaded reports whether a cluster reads twins for the run.
func (r *Run) Offloaded() bool { return r.plan.Offloaded }

// StageRows returns the number of rows of a stage that has run.
func (r *Run) StageRows(id federate.StageID) int64 { return r.stages[id].rows }

// Wire starts a plan that one source runs whole and can send in PostgreSQL's formats. It returns nil for any other.
func (r *Run) Wire(binary []bool) (catalog.WireRows, error) {
	remote, whole := r.plan.Root.(*federate.Remote)
	if !whole || len(remote.Cols) == 0 {
		return nil, nil
	}
	snapshot, query, err := r.prepare(remote)
	if wire, ok := snapshot.(catalog.WireSnapshot); ok && err == nil {
		var rows catalog.WireRows
		if rows, err = wire.QueryWire(r.scope.Context, query, binary); err == nil {
			return meteredRows{rows, r.Fetches[remote].meter}, nil
		}
	}
	return nil, err
}

// Start runs the plan. One that a source runs whole, or that only lists values or reads system relations,
// never touches the local engine.
func (r *Run) Start() (_ Rows, err error) {
	if values, ok := onlyValues(r.plan.Root); ok {
		next, stop := iter.Pull2(r.scope.Values(values))
		return pulledRows{next, stop}, nil
	}
	if scan, ok := r.plan.Root.(*plan.Scan); ok {
		if table, ok := scan.Table.(*interpret.Table); ok {
			rows, err := table.Rows(r.scope.Context, scan.Ordinals)
			return Fixed(rows), err
		}
	}
	if remote, whole := r.plan.Root.(*federate.Remote); whole {
		open, err := r.remoteReader(remote)
		if err != nil {
			return nil, err
		}
		reader, err := open(r.scope.Context)
		if err != nil {
			return nil, err
		}
		return &batchRows{reader: reader, columns: remote.Cols}, nil
	}
	if r.local, err = r.engine.Begin(r.scope, r.nested); err != nil {
		return nil, err
	}
	if err := r.reserveSources(); err != nil {
		return nil, err
	}
	if err := r.prefetch(); err != nil {
		return nil, err
	}
	root, err := r.connect(r.plan.Root)
	if err != nil {
		return nil, err
	}
	rows, err := r.local.Stream(root)
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// onlyValues recognises a select list without FROM and without subqueries.
func onlyValues(n plan.Node) (*plan.Values, bool) {
	values, ok := n.(*plan.Values)
	if project, isProject := n.(*plan.Project); isProject && optimizer.IsOneRow(project.Input) {
		values, ok = &plan.Values{Cols: project.Columns(), Rows: [][]plan.Expr{project.Exprs()}}, true
	}
	return values, ok && !slices.ContainsFunc(values.Exprs(), plan.HasSubquery)
}

// connect runs the stages below n, and returns n with leaves that the engine can read.
func (r *Run) connect(n plan.Node) (_ plan.Node, err error) {
	if files := asLookup(n); files != nil {
		return r.fileFeed(files, nil)
	}
	switch n := n.(type) {
	case *federate.Stage:
		return r.runStage(n.ID)
	case *federate.Reread:
		table, err := r.runStage(n.Stage.ID)
		if err != nil {
			return nil, err
		}
		return engine.Renamed(table, n.Cols), nil
	case *federate.Remote:
		open, err := r.remoteReader(n)
		return r.feed(n, open), err
	case *plan.Filter:
		if files := asLookup(n.Input); files != nil {
			feed, err := r.fileFeed(files, plan.Conjuncts(n.Cond))
			if err != nil {
				return nil, err
			}
			return r.connect(&plan.Filter{Input: feed, Cond: n.Cond})
		}
	case *plan.Scan:
		open, err := r.scanReader(n)
		return r.feed(n, open), err
	}
	connected := plan.MapInputs(n, func(input plan.Node) plan.Node {
		if err != nil {
			return input
		}
		var leaf plan.Node
		if leaf, err = r.connect(input); err != nil {
			return input
		}
		return leaf
	})
	return connected, err
}

func (r *Run) runStage(id federate.StageID) (plan.Node, error) {
	s := r.stages[id]
	if s.table != nil {
		return s.table, nil
	}
	input, err := r.connect(s.node.Input)
	if err == nil {
		s.table, s.rows, err = r.local.Store(&plan.Project{Input: input, Outputs: plan.PassThrough(s.node.Cols)})
	}
	return s.table, err
}

// AtEnd reports whether err ends a stream. An error that only wraps io.EOF, such as a lost connection, does not.
func AtEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // wrapped, it is a failure
}

// Each passes every row to use, and closes the rows.
func Each(rows Rows, use func([]types.Datum) error) error {
	defer rows.Close()
	for {
		row, err := rows.Next()
		if AtEnd(err) {
			return nil
		}
		if err == nil {
			err = use(row)
		}
		if err != nil {
			return err
		}
	}
}
