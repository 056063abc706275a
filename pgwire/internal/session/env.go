package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire/internal/protocol"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// env is the session as one statement sees it. It holds that statement's context and catalogs until release.
type env struct {
	seal.Mark
	session *Session
	tx      *transaction
	ctx     context.Context
	cancel  context.CancelCauseFunc
	catalog string
	scope   *catalog.Scope
	format  types.Format
	// existingPath asks the catalog, so it is put off until something wants it.
	existingPath func() []string
	statement    parsed
	// nested says that there was a savepoint when the statement began.
	nested       bool
	executeDepth int
}

var _ extensions.Session = (*env)(nil)

// newEnv starts a statement, and a transaction if there is none.
func (s *Session) newEnv(statement parsed) (*env, error) {
	s.begin()
	if err := s.endIfDeposed(); err != nil {
		return nil, err
	}
	format, err := s.settings.Format()
	if err != nil {
		return nil, err
	}
	format.Now, format.StatementStart = datetime.FromTime(s.tx.start), datetime.FromTime(s.received)

	path, _ := parser.SplitNames(s.settings.Text(settings.SearchPath))
	e := &env{session: s, tx: s.tx, catalog: s.settings.Text(settings.CurrentCatalog), format: format}
	e.statement, e.nested = statement, len(s.tx.savepoints) > 0
	e.ctx, e.cancel = context.WithCancelCause(s.ctx)
	if limit := e.LockTimeout(); limit > 0 {
		e.ctx = catalog.WithLockTimeout(e.ctx, limit)
	}
	e.scope = s.writes.NewScope(catalog.Location{Catalog: e.catalog, SearchPath: path, User: s.settings.User()})
	e.format.Context, e.format.Objects = e.ctx, s.shared.Planner.Objects(e.ctx, e)
	e.existingPath = sync.OnceValue(func() []string { return e.existing(path) })
	return e, nil
}

func (e *env) release() {
	e.cancel(nil)
	e.scope.Release()
}

// existing returns the schemas of the search path that exist. If the source cannot say, it
// leaves out only the user's own, which seldom does.
func (e *env) existing(path []string) []string {
	namespaces, err := e.scope.SearchPath(e.ctx)
	if err != nil {
		return slices.DeleteFunc(slices.Clone(path), func(name string) bool { return name == "$user" })
	}
	var names []string
	for _, namespace := range namespaces {
		name := namespace.Name
		if owner := namespace.Catalog.Name(); owner != e.catalog {
			name = owner + "." + name
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (e *env) Format() *types.Format              { return &e.format }
func (e *env) Setting(name string) (string, bool) { return e.session.settings.Get(name) }
func (e *env) User() string                       { return e.session.settings.User() }
func (e *env) CurrentCatalog() string             { return e.catalog }
func (e *env) SearchPath() []string               { return e.existingPath() }
func (e *env) Catalogs() *catalog.Manager         { return e.session.shared.Catalogs }
func (e *env) Scope() *catalog.Scope              { return e.scope }
func (e *env) Extensions() []extensions.Info      { return e.session.shared.Extensions.Installed }
func (e *env) Notice(notice *sqlerr.Error)        { e.session.notify(protocol.Notice, notice) }
func (e *env) Warn(warning *sqlerr.Error)         { e.session.notify(protocol.Warning, warning) }

func (e *env) InTransactionBlock() bool { return e.tx.block != noBlock }

func (e *env) LockTimeout() time.Duration { return e.session.settings.Duration(settings.LockTimeout) }

func (e *env) Table(ctx context.Context, name []string) (plan.Table, error) {
	return e.scope.Table(ctx, name)
}

func (e *env) MissingSetting(name string) error { return e.session.shared.Settings.Unknown(name) }

func (e *env) SetSetting(name string, value *string, local bool) error {
	return e.session.set(name, value, local, progress{queried: true, nested: e.nested})
}

func (e *env) Use(c *catalog.Catalog, namespace string) {
	e.session.settings.Use(c.Name(), c.DefaultNamespace())
	if namespace != "" {
		e.session.settings.Set(settings.SearchPath, parser.QuoteName(namespace), false)
	}
}

func (e *env) Read(ctx context.Context, source catalog.SQLSource, options catalog.SnapshotOptions) (catalog.Snapshot, error) {
	return e.session.writes.Read(ctx, source, options)
}

func (e *env) Claim(name plan.TableName, statement string) error {
	exempt := catalog.IsTemporary(name) && plan.Verb(statement).ChangesRows()
	if err := e.requireWritable(statement); err != nil && !exempt {
		return err
	}
	if err := e.scope.Claim(name, statement); err != nil {
		return err
	}
	// A portal must not see this write, nor hold a lock on another connection for which the write would wait.
	return e.session.spool(e.session.streams(name.Catalog, e))
}

func (e *env) requireWritable(statement string) error {
	if e.session.settings.Text(settings.TransactionReadOnly) == "on" {
		return sqlerr.New(sqlerr.ReadOnlySQLTransaction, "cannot execute %s in a read-only transaction", statement)
	}
	return nil
}

func (e *env) RequireAutocommit(statement string) error {
	err := e.requireWritable(statement)
	if err == nil && e.tx.block == explicitBlock {
		return insideBlock(statement)
	}
	return err
}
