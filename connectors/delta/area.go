package delta

import (
	"context"
	"sync"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// area is the tables below one root.
type area struct {
	root storage.Path
	// logs has a *deltalog.Log for each storage.Path at which a table was found.
	logs sync.Map
	// steady is shared by the commits that are under way.
	steady sync.RWMutex
}

// latest returns a table's log, and its snapshot or nil.
func (a *area) latest(ctx context.Context, root storage.Path) (*deltalog.Log, *deltalog.Snapshot, error) {
	known, _ := a.logs.LoadOrStore(root, &deltalog.Log{Root: root})
	log := known.(*deltalog.Log)
	snapshot, err := log.Latest(ctx)
	if snapshot == nil && err == nil {
		a.logs.Delete(root)
	}
	return log, snapshot, err
}
