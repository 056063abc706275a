package execute

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/sql/dialect"
)

// Direct starts a statement's only query, and returns its rows in PostgreSQL's formats, or nil if the source has not those.
func Direct(scope eval.Scope, access catalog.Access, remote *federate.Remote, query dialect.Query, binary []bool) (_ catalog.WireRows, err error) {
	snapshot, err := access.Read(scope.Context, remote.Source, catalog.SnapshotOptions{Format: scope.Env.Format()})
	if err != nil {
		return nil, err
	}
	if wire, ok := snapshot.(catalog.WireSnapshot); ok {
		var rows catalog.WireRows
		if rows, err = wire.QueryWire(scope.Context, query, binary); err == nil {
			return directRows{meteredRows{rows, access.Scope().Meter(remote.Catalog)}, snapshot}, nil
		}
	}
	snapshot.Close()
	return nil, err
}

type directRows struct {
	meteredRows
	snapshot catalog.Snapshot
}

func (d directRows) Close() {
	d.WireRows.Close()
	d.snapshot.Close()
}
