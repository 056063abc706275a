// Package delta reads and writes Delta Lake tables, on local disk and in S3. docs/delta.md has the rules.
//
// Its exported names are for the extension "delta", which installs a Lake and gives Table's commands their SQL.
// A custom build lists that extension, and any other extension finds what it needs in package lake.
package delta

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const typeName = "delta"

// Lake is what the sessions of one gateway share of Delta tables, by whatever name they reach them.
type Lake struct {
	// folder has the tables of the default catalog that were given no location.
	folder  string
	disk    *area
	writers opentable.Writers
}

// New returns a lake. A table of the default catalog that is given no location goes below folder.
func New(folder string) *Lake { return &Lake{folder: folder, disk: &area{root: storage.Disk()}} }

// Type returns the catalog type DELTA.
func (l *Lake) Type() catalog.Type {
	return catalog.Type{Name: typeName, Options: storage.Options(), New: func() catalog.Plugin { return &plugin{lake: l} }}
}

// Provider returns what lets the default catalog keep the names of tables USING delta.
func (l *Lake) Provider() catalog.TableProvider {
	return catalog.TableProvider{Name: typeName, Open: l.provide}
}

// Extension returns what adds writes and DDL to the tables of Provider.
func (l *Lake) Extension() catalog.Extension {
	return func(catalog.SessionID) catalog.ExtensionTx { return l.begin() }
}

// PauseCommits makes the commits of the default catalog's tables wait until resume is called, once those under way have ended.
// VACUUM may go on, since it spares what the current versions need.
func (l *Lake) PauseCommits() (resume func()) {
	l.disk.steady.Lock()
	return l.disk.steady.Unlock
}

// Table is a Delta table as one statement sees it, with the format's own commands. Those that change it do so in the
// statement's transaction, and may return catalog.ErrStale. Only this package implements it.
type Table interface {
	lake.Described
	// Exists reports whether the folder holds a table. If not, only Name, Location and Convert may be called.
	Exists() bool
	// Allows says why the table does not take these actions on its rows.
	Allows(actions ...plan.Verb) error
	// Convert makes a table of the Parquet files in the folder, and leaves them as they are. It does nothing to a table.
	Convert(ctx context.Context, caller lake.Caller, o ConvertOptions) error
	// GenerateManifests lists the data files for engines that do not know Delta. No rollback undoes that.
	GenerateManifests(ctx context.Context) error
	// Optimize packs small files, or clusters the rows.
	Optimize(ctx context.Context, caller lake.Caller, run plan.Runner, o OptimizeOptions) (*Optimization, error)
	// Restore gives the table the rows and the definition of an earlier version, in a new one.
	Restore(ctx context.Context, caller lake.Caller, when plan.AsOf) (*Restoration, error)
	// Vacuum deletes the files that no version within the retention needs, and returns their URLs. No rollback undoes that.
	Vacuum(ctx context.Context, o VacuumOptions) (urls []string, _ error)
}

// AtPath returns the folder at a path or a URL, which need not hold a table. The catalog is the default one for the local disk,
// or one of type DELTA whose root holds the folder. It is the caller who checks that the session may name paths.
func AtPath(ctx context.Context, c *catalog.Catalog, path string) (Table, error) {
	found, err := c.Table(ctx, pathNamespace, path)
	if err != nil {
		return nil, err
	} else if table, ok := found.(*openTable); ok {
		return table, nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedTable, "no Delta catalog holds %s", path)
}
