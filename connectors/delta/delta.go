// Package delta reads and writes Delta Lake tables, on local disk and in S3. docs/delta.md has the rules.
package delta

import (
	"context"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
)

// TypeName is that of the catalog type.
const TypeName = "delta"

// Lake is what the sessions of one gateway share of Delta tables, by whatever name they reach them.
type Lake struct {
	disk *area
	// writers has the *writers of each table's URL.
	writers sync.Map
}

// New returns a lake.
func New() *Lake { return &Lake{disk: &area{root: storage.Disk()}} }

// Type returns the catalog type DELTA.
func (l *Lake) Type() catalog.Type {
	return catalog.Type{Name: TypeName, Options: storage.Options(), New: func() catalog.Plugin { return &plugin{lake: l} }}
}

// Begin starts a transaction on the tables of the local disk.
func (l *Lake) Begin() *Transaction { return &Transaction{lake: l, area: l.disk} }

// PauseCommits makes the commits of Begin's transactions wait until resume is called, once those under way have ended.
// VACUUM may go on, since it spares what the current versions need.
func (l *Lake) PauseCommits() (resume func()) {
	l.disk.steady.Lock()
	return l.disk.steady.Unlock
}

// Reader opens tables that another catalog names, to read them.
type Reader struct{ area area }

// Open returns the table in a folder, which must not be changed. There need not be one: see Table.Exists.
func (r *Reader) Open(ctx context.Context, name plan.TableName, root storage.Path) (*Table, error) {
	return (&Transaction{area: &r.area}).open(ctx, name, root)
}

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

// writers orders this gateway's writes to one table. Those of other programs meet ours only at the commit.
type writers struct {
	// changing is held to the end of a transaction that does more than append, so that such transactions wait
	// for each other as they would in PostgreSQL. committing spares commits from racing each other.
	changing, committing chan struct{}
	// active has the marks of the transactions whose files are not committed yet.
	active sync.Map
}

func (l *Lake) writersOf(root storage.Path) *writers {
	w, _ := l.writers.LoadOrStore(root.String(), &writers{changing: make(chan struct{}, 1), committing: make(chan struct{}, 1)})
	return w.(*writers)
}

// Caller is the session that runs a command.
type Caller = lake.Caller
