package hooks

import (
	"context"
	"iter"
	"sync/atomic"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/catalogs"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/test/gatewaytest"
)

// fuse is an extension that panics once, in the place that it is armed for.
type fuse struct{ armed atomic.Value }

func (f *fuse) at(place string) {
	if f.armed.CompareAndSwap(place, "") {
		panic("as asked")
	}
}

func (*fuse) Name() string { return "fuse" }

func (f *fuse) Install(h *extensions.Hooks) error {
	rule := func(place string) extensions.Rewrite {
		return func(_ context.Context, _ extensions.Session, n plan.Node) (plan.Node, error) {
			f.at(place)
			return n, nil
		}
	}
	h.Parser(func(next parser.Parser) parser.Parser {
		return func(s parser.Statement) (plan.Node, error) {
			f.at("parser")
			return parseTally(next)(s)
		}
	})
	h.ResolutionRule("fuse", rule("resolution rule"))
	h.PostHocRule("fuse", rule("post-hoc rule"))
	h.OptimizerRule("fuse", rule("optimizer rule"))
	h.CheckRule("fuse", func(context.Context, extensions.Session, plan.Node) error { f.at("check rule"); return nil })
	h.Strategy("fuse", func(n plan.Node) extensions.Command {
		if f.at("strategy"); runTally(n) == nil {
			return nil
		}
		return func(ctx context.Context, s extensions.Session, run plan.Runner) (extensions.Outcome, error) {
			f.at("command")
			return runTally(n)(ctx, s, run)
		}
	})
	h.Function(&function.Function{Name: "one", Result: types.Int4, Volatility: function.Volatile,
		Eval: func(*function.Call, []types.Datum) (types.Datum, error) { f.at("function"); return int64(1), nil }})
	h.Function(&function.Function{Name: "nothing_at_all", Kind: function.SetReturning, Result: types.Int4,
		Rows: func(*function.Call, []types.Datum) iter.Seq2[[]types.Datum, error] {
			return func(func([]types.Datum, error) bool) { f.at("table function") }
		}})
	h.CatalogType(catalog.Type{Name: "fused", New: func() catalog.Plugin { f.at("new"); return &fusedPlugin{fuse: f} }})
	h.TableProvider(catalog.TableProvider{Name: "fused", Open: func(_ context.Context, table catalog.ProvidedTable) (plan.Table, error) {
		f.at("provider")
		return wordTable{table.Name(), "a"}, nil
	}})
	h.CatalogExtension(func(catalog.SessionID) catalog.ExtensionTx { f.at("begin"); return fusedTx{f} })
	h.Setting(extensions.Setting{Name: "fuse.x", Type: types.Text, Check: func(string) error { f.at("setting"); return nil }})
	h.DefinitionListener(func(context.Context, extensions.Session, ddl.Statement) error {
		f.at("definition listener")
		return nil
	})
	h.Access(func(extensions.Session) (system.Access, error) { f.at("access"); return readers{}, nil })
	h.StatementListener(func(extensions.Event) { f.at("listener") })
	return nil
}

type fusedPlugin struct {
	words
	*fuse
}

func (p *fusedPlugin) Initialize(name string, options catalog.Options) error {
	p.at("initialize")
	return p.words.Initialize(name, options)
}

func (p *fusedPlugin) Tables(ctx context.Context, namespace string) ([]string, error) {
	p.at("tables")
	return p.words.Tables(ctx, namespace)
}

func (p *fusedPlugin) Table(context.Context, string, string) (plan.Table, error) {
	p.at("table")
	return fusedTable{p.table, p.fuse}, nil
}

type fusedTable struct {
	wordTable
	fuse *fuse
}

func (t fusedTable) Scan(ctx context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	t.fuse.at("scan")
	reader, err := t.wordTable.Scan(ctx, request)
	return fusedReader{reader, t.fuse}, err
}

type fusedReader struct {
	batch.Reader
	fuse *fuse
}

func (r fusedReader) Next() (arrow.RecordBatch, error) { r.fuse.at("next"); return r.Reader.Next() }
func (r fusedReader) Close()                           { r.fuse.at("close reader") }

type fusedTx struct{ *fuse }

func (t fusedTx) Savepoint(context.Context, int) error     { t.at("savepoint"); return nil }
func (t fusedTx) RollbackTo(context.Context, int) error    { t.at("rollback to"); return nil }
func (t fusedTx) Release(context.Context, int) error       { t.at("release"); return nil }
func (t fusedTx) End(context.Context, bool) error          { t.at("end"); return nil }
func (t fusedTx) Wrap(d catalog.Delegate) catalog.Delegate { t.at("wrap"); return d }

func TestPanicInEachHook(t *testing.T) {
	f := &fuse{}
	f.armed.Store("")
	g := gatewaytest.Start(t, "", catalogs.Extension(), f)
	setup := g.Connect(t)
	setup.Exec("create catalog f type = fused")
	setup.Exec("create table t as select 1 as n; create table provided (word text) using fused")
	const plain, joined = "table f.words", "select count(*) from f.words a full join f.words b using (word)"
	for place, statements := range map[string][]string{
		"parser": {"table t", "explain table t"}, "resolution rule": {"table t", "table absent"}, "post-hoc rule": {"table t"},
		"check rule": {"table t"}, "optimizer rule": {"table t", "delete from t where n = 0"}, "strategy": {"table t"},
		"command":  {"tally table t", "create table made as tally table t"},
		"function": {"select one()", "select sum(n + one()) from t"}, "table function": {"select nothing_at_all()", "select * from t, nothing_at_all() order by 1"},
		"new": {"create catalog g type = fused"}, "initialize": {"create catalog g type = fused"},
		"tables": {"show tables from f"}, "table": {plain}, "scan": {plain, joined}, "next": {plain, joined}, "close reader": {plain, joined},
		"provider": {"table provided"}, "begin": {"table t"}, "wrap": {"table t"}, "end": {"table t"},
		"savepoint": {"begin; table t; savepoint s"}, "rollback to": {"begin; table t; savepoint s; rollback to s"},
		"release": {"begin; table t; savepoint s; release s"}, "setting": {"set fuse.x = a", "select set_config('fuse.x', 'a', false)"},
		"listener": {"table t"}, "definition listener": {"drop table t"}, "access": {"table pg_roles"},
	} {
		t.Run(place, func(t *testing.T) {
			conn := g.Connect(t)
			for _, statement := range statements {
				f.armed.Store(place)
				if place == "listener" || place == "close reader" { // the statement may be over by then
					_, _ = conn.Try(statement)
				} else {
					conn.ExpectError(statement, "XX000")
				}
				if f.armed.Swap("") != "" {
					t.Errorf("%s did not get there", statement)
				}
				conn.Exec("rollback")
				conn.Expect("update t set n = 1; select n, (select count(*) from f.words) from t", "1|0")
			}
		})
	}
}
