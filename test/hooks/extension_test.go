package hooks

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// probe is an extension that uses every hook.
type probe struct{}

func (probe) Name() string { return "probe" }

func (probe) Install(h *extensions.Hooks) error {
	h.Parser(parseTally)
	h.Strategy("tally", runTally)
	h.CatalogType(catalog.Type{Name: "words", Options: []catalog.OptionSpec{{Key: "text", Required: true}}, New: func() catalog.Plugin { return &words{} }})
	h.TableProvider(catalog.TableProvider{Name: "words", Open: func(_ context.Context, table catalog.ProvidedTable) (plan.Table, error) {
		_, options := table.Provider()
		return wordTable{table.Name(), options["text"]}, nil
	}})
	h.CatalogExtension(func(catalog.SessionID) catalog.ExtensionTx { return mottoTx{} })
	h.ResolutionRule("spelled tables", resolveSpelled)
	h.PostHocRule("row cap", capRows)
	h.CheckRule("no secrets", refuseSecret)
	h.OptimizerRule("announce", announceOptimizer)
	h.Setting(extensions.Setting{Name: "probe.cap", Type: types.Bool, Default: "false"})
	h.Setting(extensions.Setting{Name: "probe.panic_in", Type: types.Text, Check: func(value string) error {
		if strings.Contains(value, " ") {
			return errors.New("it must be one word")
		}
		return nil
	}})
	h.Function(&function.Function{
		Name: "shout", Args: []types.OID{types.Text}, Result: types.Text, Strict: true, Volatility: function.Volatile,
		Eval: func(c *function.Call, args []types.Datum) (types.Datum, error) {
			panicIn(c.Env, "function")
			return strings.ToUpper(args[0].(string)), nil
		},
	})
	h.Function(&function.Function{
		Kind: function.SetReturning, Name: "countdown", Args: []types.OID{types.Int4}, Result: types.Int4, Strict: true,
		Rows: func(_ *function.Call, args []types.Datum) iter.Seq2[[]types.Datum, error] {
			return func(yield func([]types.Datum, error) bool) {
				for n := args[0].(int64); n > 0 && yield([]types.Datum{n}, nil); {
					n--
				}
			}
		},
	})
	h.StatementListener(func(e extensions.Event) {
		if os.Getenv(asGateway) == "" { // it would print into the test's own output
			return
		}
		fmt.Printf("heard %s@%s %q tag=%q rows=%d failed=%t\n", e.User, e.Catalog, e.Text, e.Tag, e.Rows, e.Err != nil)
	})
	return nil
}

func panicIn(env function.Env, hook string) {
	if chosen, _ := env.Setting("probe.panic_in"); chosen == hook {
		panic("as asked")
	}
}

// tally is TALLY query, which counts the rows of a query.
type tally struct{ query plan.Node }

func (n *tally) Columns() []plan.Column {
	return []plan.Column{{Name: "tally", Type: types.Of(types.Int8)}}
}
func (n *tally) Children() []plan.Node                       { return []plan.Node{n.query} }
func (n *tally) WithChildren(children []plan.Node) plan.Node { return &tally{children[0]} }

func parseTally(next parser.Parser) parser.Parser {
	return func(s parser.Statement) (plan.Node, error) {
		c := parser.NewCursor(s)
		if c.Accept("panic") {
			panic("as asked")
		}
		if !c.Accept("tally") {
			return next(s)
		}
		query, err := next(c.Rest())
		return &tally{query}, err
	}
}

func runTally(n plan.Node) extensions.Command {
	statement, ok := n.(*tally)
	if !ok {
		return nil
	}
	return func(ctx context.Context, s extensions.Session, run plan.Runner) (extensions.Outcome, error) {
		panicIn(s, "command")
		var count int64
		err := run.Query(ctx, statement.query, func([]types.Datum) error {
			count++
			return nil
		})
		return extensions.Outcome{Tag: "TALLY", Rows: [][]types.Datum{{count}}}, err
	}
}

// resolveSpelled makes spelled."a b" a table of the words in its name.
func resolveSpelled(_ context.Context, _ extensions.Session, n plan.Node) (plan.Node, error) {
	if table, ok := n.(*plan.UnresolvedTable); ok && len(table.Name) == 2 && table.Name[0] == "spelled" {
		return &plan.ResolvedTable{Table: wordTable{plan.TableName{Catalog: "spelled", Table: table.Name[1]}, table.Name[1]}}, nil
	}
	return n, nil
}

// capRows makes every scan empty while probe.cap is on.
func capRows(_ context.Context, s extensions.Session, n plan.Node) (plan.Node, error) {
	panicIn(s, "rule")
	if on, _ := s.Setting("probe.cap"); on != "on" {
		return n, nil
	}
	return plan.Transform(n, func(n plan.Node) plan.Node {
		if _, ok := n.(*plan.Scan); ok {
			return &plan.Filter{Input: n, Cond: &plan.Const{Value: false, T: types.Of(types.Bool)}}
		}
		return n
	}), nil
}

func scans(n plan.Node, table string) (found bool) {
	plan.Walk(n, func(n plan.Node) {
		scan, ok := n.(*plan.Scan)
		found = found || ok && scan.Table.Name().Table == table
	})
	return found
}

func refuseSecret(_ context.Context, _ extensions.Session, n plan.Node) error {
	if scans(n, "secret") {
		return sqlerr.New(sqlerr.InsufficientPrivilege, "that is a secret")
	}
	return nil
}

func announceOptimizer(_ context.Context, s extensions.Session, n plan.Node) (plan.Node, error) {
	if scans(n, "announced") {
		s.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "optimizing"))
	}
	return n, nil
}

// words is a catalog whose one table, "a.b".words, has a row for each word of its option.
type words struct{ table wordTable }

func (w *words) Initialize(name string, options catalog.Options) error {
	w.table = wordTable{plan.TableName{Catalog: name, Namespace: "a.b", Table: "words"}, options["text"]}
	return nil
}
func (w *words) DefaultNamespace() string                         { return "a.b" }
func (w *words) Namespaces(context.Context) ([]string, error)     { return []string{"a.b"}, nil }
func (w *words) Tables(context.Context, string) ([]string, error) { return []string{"words"}, nil }
func (w *words) Close() error                                     { return nil }

func (w *words) Table(_ context.Context, _, name string) (plan.Table, error) {
	if name != "words" {
		return nil, nil
	}
	return w.table, nil
}

type wordTable struct {
	name plan.TableName
	text string
}

func (t wordTable) Name() plan.TableName { return t.name }

func (t wordTable) Schema() *plan.Schema {
	return &plan.Schema{Columns: []plan.TableColumn{{Name: "word", Type: types.Of(types.Text)}}}
}

func (t wordTable) Scan(_ context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	builder := batch.NewBuilder([]types.Type{types.Of(types.Text)}[:len(request.Columns)])
	for word := range strings.FieldsSeq(t.text) {
		if err := builder.Append([]types.Datum{word}[:len(request.Columns)]); err != nil {
			return nil, err
		}
	}
	return &oneBatch{builder.Finish()}, nil
}

type oneBatch struct{ rows arrow.RecordBatch }

func (r *oneBatch) Next() (rows arrow.RecordBatch, err error) {
	if rows, r.rows = r.rows, nil; rows == nil {
		return nil, io.EOF
	}
	return rows, nil
}

func (r *oneBatch) Close() {}

// mottoTx adds the table motto to every schema of the default catalog. It has nothing to commit.
type mottoTx struct{}

func (mottoTx) Savepoint(context.Context, int) error            { return nil }
func (mottoTx) RollbackTo(context.Context, int) error           { return nil }
func (mottoTx) Release(context.Context, int) error              { return nil }
func (mottoTx) End(context.Context, bool) error                 { return nil }
func (mottoTx) Wrap(delegate catalog.Delegate) catalog.Delegate { return withMotto{delegate} }

type withMotto struct{ catalog.Delegate }

func (m withMotto) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	if name == "motto" {
		return wordTable{plan.TableName{Catalog: catalog.BuiltinName, Namespace: namespace, Table: name}, "onwards"}, nil
	}
	return m.Delegate.Table(ctx, namespace, name)
}
