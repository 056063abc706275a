package system

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/mirror"
	"github.com/pgweir/pgweir/catalog/system/internal/oids"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/store"
)

// Config is what Catalogs is built from.
type Config struct {
	Store *store.Store
	Log   *slog.Logger
	// Access returns the roles and privileges as a statement sees them. Nil means that there is only the superuser.
	Access func(Session) (Access, error)
}

// Session is one client's state, as one statement sees it.
type Session interface {
	function.Env
	Scope() *catalog.Scope
	Notice(notice *sqlerr.Error)
}

// Printer prints the SQL that the gateway stores as PostgreSQL would print it.
type Printer interface {
	seal.Interface
	// Expression prints the SQL of a ddl.Expression over some columns, and returns its type.
	// Unless t is the zero Type, the value is assigned to a column of that type.
	Expression(sql string, columns []plan.TableColumn, t types.Type) (catalog.Expression, types.Type, error)
	View(view catalog.StoredView) (catalog.Expression, error)
}

// Catalogs is what the system catalogs keep between statements. It is safe for concurrent use.
type Catalogs struct {
	config    Config
	numbering *oids.Numbering
	mirror    *mirror.Mirror
	started   time.Time
}

// New reads the oids that have been given out.
func New(config Config) (*Catalogs, error) {
	numbering, err := oids.Open(config.Store)
	if config.Access == nil {
		config.Access = func(s Session) (Access, error) { return superuserOnly{s.User()}, nil }
	}
	return &Catalogs{config: config, numbering: numbering, mirror: mirror.New(), started: time.Now()}, err
}

// Close stops the work in the background. Call it before the catalog manager's.
func (c *Catalogs) Close() { c.mirror.Close() }

// OID returns a table's oid in pg_class, or 0 if it has none.
func (c *Catalogs) OID(ctx context.Context, scope *catalog.Scope, table plan.Table) uint32 {
	name, id := table.Name(), table.Schema().ID
	if catalog.IsSystemSchema(name.Namespace) {
		return id
	}
	in, err := scope.Catalog(name.Catalog)
	if err != nil { // a rule has made the table up
		return 0
	}
	if id == 0 && name.Catalog == catalog.BuiltinName { // a provider stands in for it
		described, _ := in.DescribeRelations(ctx, catalog.Selection{Namespaces: []string{name.Namespace}, Names: []string{name.Table}})
		if len(described) == 0 {
			return 0
		}
		id = described[0].ID
	}
	defer c.save()
	oid, _ := c.oid(oids.Key{Catalog: name.Catalog, ID: id, Namespace: name.Namespace, Table: name.Table})
	return oid
}

func (c *Catalogs) oid(key oids.Key) (uint32, error) {
	if key.Catalog == catalog.BuiltinName && key.ID != 0 {
		return key.ID, nil
	}
	return c.numbering.OID(key)
}

func (c *Catalogs) save() {
	if err := c.numbering.Save(); err != nil {
		c.config.Log.Warn("new oids could not be stored, and may change at a restart", "error", err)
	}
}

// Open returns the catalogs as one statement sees them, and reads nothing yet.
// The system relations and functions find it in the statement's Format.
func (c *Catalogs) Open(ctx context.Context, session Session, printer Printer) types.Objects {
	return &statement{Catalogs: c, ctx: ctx, session: session, printer: printer}
}

type statement struct {
	seal.Mark
	*Catalogs
	ctx     context.Context
	session Session
	printer Printer

	mu   sync.Mutex
	idle []*snapshot
}

// failure is an error on its way out of a snapshot, as a panic: nearly any step may have to ask a source.
type failure struct{ err error }

func must[T any](value T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return value
}

func fail(code sqlerr.Code, format string, args ...any) {
	panic(failure{sqlerr.New(code, format, args...)})
}

// read lends a snapshot to use. A caller that finds none idle, on another thread or from within use, gets a new one.
func (st *statement) read(use func(*snapshot)) (err error) {
	var s *snapshot
	st.mu.Lock()
	if last := len(st.idle) - 1; last >= 0 {
		s, st.idle = st.idle[last], st.idle[:last]
	} else {
		s = newSnapshot(st)
	}
	st.mu.Unlock()
	defer func() {
		r := recover()
		if f, ok := r.(failure); ok {
			err = f.err
		} else if r != nil {
			panic(r)
		}
		st.save()
		st.mu.Lock()
		defer st.mu.Unlock()
		st.idle = append(st.idle, s)
	}()
	use(s)
	return nil
}

func readIn(env function.Env, use func(*snapshot)) error {
	st, ok := env.Format().Objects.(*statement)
	if !ok {
		return sqlerr.Unsupported("reading the system catalogs here")
	}
	return st.read(use)
}
