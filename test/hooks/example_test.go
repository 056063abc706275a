package hooks

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/store"
	"github.com/pgweir/pgweir/test/gatewaytest"
)

// demo makes an extension of some hooks.
func demo(install func(h *extensions.Hooks)) extensions.Extension {
	return extensions.New("demo", func(h *extensions.Hooks) error {
		install(h)
		return nil
	})
}

// A parser may rewrite its statement into ordinary SQL.
func Example_parser() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.Parser(func(next parser.Parser) parser.Parser {
			return func(s parser.Statement) (plan.Node, error) {
				if c := parser.NewCursor(s); c.Accept("count", "to") {
					s.Text = fmt.Sprintf("SELECT generate_series(1, %d)", c.Integer())
					if err := c.End(); err != nil {
						return nil, err
					}
				}
				return next(s)
			}
		}, "count to")
	}), "COUNT TO 2", "CREATE VIEW one AS COUNT TO 1; TABLE one", "COUNT TO ten")
	// Output:
	// 1
	// 2
	// 1
	// ERROR: syntax error at or near "ten" (SQLSTATE 42601)
}

// A strategy runs an extension's own node, here one that holds a query.
func Example_strategy() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.Parser(parseTally, "tally")
		h.Strategy("tally", func(n plan.Node) extensions.Command {
			statement, ok := n.(*tally)
			if !ok {
				return nil
			}
			return func(ctx context.Context, _ extensions.Session, run plan.Runner) (extensions.Outcome, error) {
				var count int64
				err := run.Query(ctx, statement.query, func([]types.Datum) error { count++; return nil })
				return extensions.Outcome{Tag: "TALLY", Rows: [][]types.Datum{{count}}}, err
			}
		})
	}), "TALLY VALUES ('a'), ('b')")
	// Output: 2
}

// A resolution rule answers for a name that no catalog knows.
func Example_resolutionRule() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.ResolutionRule("split", func(_ context.Context, _ extensions.Session, n plan.Node) (plan.Node, error) {
			if table, ok := n.(*plan.UnresolvedTable); ok && len(table.Name) == 2 && table.Name[0] == "split" {
				return &plan.ResolvedTable{Table: listTable{plan.TableName{Catalog: "split", Table: table.Name[1]}, table.Name[1]}}, nil
			}
			return n, nil
		})
	}), `SELECT max(item) FROM split."a,b,c"`)
	// Output: c
}

// A post-hoc rule may change what a statement means. This one hides rows.
func Example_postHocRule() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.PostHocRule("empty drafts", func(_ context.Context, _ extensions.Session, n plan.Node) (plan.Node, error) {
			return plan.Transform(n, func(n plan.Node) plan.Node {
				if scan, ok := n.(*plan.Scan); ok && scan.Table.Name().Table == "drafts" {
					return &plan.Filter{Input: scan, Cond: plan.Bool(false)}
				}
				return n
			}), nil
		})
	}), "CREATE TABLE drafts AS SELECT 1", "SELECT count(*) FROM drafts")
	// Output: 0
}

// A check rule sees resolved tables, so a view does not hide one from it.
func Example_checkRule() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.CheckRule("no pay", func(_ context.Context, _ extensions.Session, n plan.Node) (err error) {
			plan.Walk(n, func(n plan.Node) {
				if scan, ok := n.(*plan.Scan); ok && scan.Table.Name().Table == "pay" {
					err = sqlerr.New(sqlerr.InsufficientPrivilege, "%s is closed", scan.Table.Name())
				}
			})
			return err
		})
	}), "CREATE TABLE t (n int); CREATE VIEW v AS TABLE t; ALTER TABLE t RENAME TO pay", "TABLE v")
	// Output: ERROR: gateway.public.pay is closed (SQLSTATE 42501)
}

// An optimizer rule keeps the answer. This one knows that a single row needs no sorting.
func Example_optimizerRule() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.OptimizerRule("sorted already", func(_ context.Context, _ extensions.Session, n plan.Node) (plan.Node, error) {
			return plan.Transform(n, func(n plan.Node) plan.Node {
				if sort, ok := n.(*plan.Sort); ok {
					if values, ok := sort.Input.(*plan.Values); ok && len(values.Rows) == 1 {
						fmt.Println("dropped a sort")
						return values
					}
				}
				return n
			}), nil
		})
	}), "VALUES (7) ORDER BY 1")
	// Output:
	// dropped a sort
	// 7
}

func Example_scalarFunction() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.Function(&function.Function{
			Name: "mask", Args: []types.OID{types.Text}, Result: types.Text, Strict: true,
			Eval: func(_ *function.Call, args []types.Datum) (types.Datum, error) {
				return strings.Repeat("*", len([]rune(args[0].(string)))), nil
			},
		})
	}), "SELECT mask('abc'), mask(NULL)")
	// Output: ***|NULL
}

func Example_tableFunction() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.Function(&function.Function{
			Kind: function.SetReturning, Name: "fields", Args: []types.OID{types.Text}, Result: types.Text, Strict: true,
			Rows: func(_ *function.Call, args []types.Datum) iter.Seq2[[]types.Datum, error] {
				return func(yield func([]types.Datum, error) bool) {
					for field := range strings.FieldsSeq(args[0].(string)) {
						if !yield([]types.Datum{field}, nil) {
							return
						}
					}
				}
			},
		})
	}), "SELECT * FROM fields('to be') WITH ORDINALITY")
	// Output:
	// to|1
	// be|2
}

func Example_tableFunctionWithColumns() {
	squares := func(columns ...types.Field) *function.Function {
		return &function.Function{
			Name: "squares" + strconv.Itoa(len(columns)), Args: []types.OID{types.Int4}, Out: columns, Strict: true,
			Rows: func(_ *function.Call, args []types.Datum) iter.Seq2[[]types.Datum, error] {
				return func(yield func([]types.Datum, error) bool) {
					for n := range args[0].(int64) {
						if !yield([]types.Datum{n * n, n}[:len(columns)], nil) {
							return
						}
					}
				}
			},
		}
	}
	square, root := types.Field{Name: "square", Type: types.Of(types.Int8)}, types.Field{Name: "root", Type: types.Of(types.Int4)}
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.Function(squares(square))
		h.Function(squares(square, root))
	}), "SELECT sum(square) FROM squares1(4)", "SELECT root, square FROM squares2(4) WHERE root > 1")
	// Output:
	// 14
	// 2|4
	// 3|9
}

// listTable has a row for each item of a list with commas.
type listTable struct {
	name plan.TableName
	list string
}

func (t listTable) Name() plan.TableName { return t.name }

func (t listTable) Schema() *plan.Schema {
	return &plan.Schema{Columns: []plan.TableColumn{{Name: "item", Type: types.Of(types.Text)}}}
}

func (t listTable) Scan(_ context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	var rows [][]types.Datum
	for item := range strings.SplitSeq(t.list, ",") {
		rows = append(rows, []types.Datum{item})
	}
	return batch.FromRows([]types.Type{types.Of(types.Text)}, rows, request.Columns), nil
}

// extensions/example/inline.go is a whole plugin.
func Example_catalogType() {
	gatewaytest.Print("catalogs.w = {type = 'words', text = 'to be'}", demo(func(h *extensions.Hooks) {
		h.CatalogType(catalog.Type{
			Name: "words", Options: []catalog.OptionSpec{{Key: "text", Required: true}},
			New: func() catalog.Plugin { return &words{} },
		})
	}), `SELECT min(word) FROM w."a.b".words`)
	// Output: be
}

func Example_tableProvider() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.TableProvider(catalog.TableProvider{Name: "list", Open: func(_ context.Context, table catalog.ProvidedTable) (plan.Table, error) {
			_, options := table.Provider()
			return listTable{table.Name(), options["items"]}, nil
		}})
	}), "CREATE TABLE sizes (item text) USING list WITH (items = 'S,M,L')", "SELECT count(*) FROM sizes")
	// Output: 3
}

// The delegate of mottoTx overrides Table, and leaves the rest to the default catalog.
func Example_catalogExtension() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.CatalogExtension(func(catalog.SessionID) catalog.ExtensionTx { return mottoTx{} })
	}), "CREATE TABLE copied AS TABLE motto", "TABLE copied")
	// Output: onwards
}

func Example_setting() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.Setting(extensions.Setting{Name: "demo.team", Type: types.Text, Default: "none", Check: func(value string) error {
			if value == "" {
				return errors.New("a team has a name")
			}
			return nil
		}})
	}), "SHOW demo.team", "SET demo.team = 'data'; SELECT current_setting('demo.team')")
	// Output:
	// none
	// data
}

func Example_statementListener() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.StatementListener(func(e extensions.Event) { fmt.Printf("%s ran %q: %s\n", e.User, e.Text, e.Tag) })
	}), "CREATE TABLE t AS VALUES (1), (2)")
	// Output: postgres ran "CREATE TABLE t AS VALUES (1), (2)": SELECT 2
}

// The state keeps a journal of DDL here. Like the DDL itself, an entry is undone by ROLLBACK.
func Example_stateAndDefinitionListener() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		state := h.State()
		h.DefinitionListener(func(_ context.Context, s extensions.Session, statement ddl.Statement) error {
			return state.Edit(s, statement.Tag(), func(d *store.Draft) error {
				d.Put("last", []byte(statement.Tag()))
				return nil
			})
		})
		h.Function(&function.Function{
			Name: "last_ddl", Result: types.Text, Volatility: function.Volatile,
			Eval: func(c *function.Call, _ []types.Datum) (types.Datum, error) {
				return string(state.Read(c.Env.(extensions.Session)).Get("last")), nil
			},
		})
	}), "CREATE TABLE t (n int)", "BEGIN; DROP TABLE t; SELECT last_ddl()", "ROLLBACK; SELECT last_ddl()")
	// Output:
	// DROP TABLE
	// CREATE TABLE
}

// readers lets everyone read everything.
type readers struct{}

func (readers) Roles() []system.Role {
	return []system.Role{system.FirstSuperuser(), {OID: 20000, Name: "ann"}}
}
func (readers) Grants(system.Object) []system.Grant { return nil }
func (readers) Allows(role string, _ system.Object, privilege string, _ bool) bool {
	return role == "postgres" || strings.EqualFold(privilege, "select")
}

func Example_access() {
	gatewaytest.Print("", demo(func(h *extensions.Hooks) {
		h.Access(func(extensions.Session) (system.Access, error) { return readers{}, nil })
	}), "CREATE TABLE t (n int)", "SELECT has_table_privilege('ann', 't', 'SELECT'), has_table_privilege('ann', 't', 'DELETE')")
	// Output: t|f
}

func Example_optionsAndClose() {
	gatewaytest.Print("[extension.demo]\nfile = 'audit.log'", demo(func(h *extensions.Hooks) {
		file, level := h.Option("file", "out.log"), h.Option("level", "all")
		fmt.Println("opening", file, "for", level)
		h.OnClose(func() error {
			fmt.Println("closing", file)
			return nil
		})
	}))
	// Output:
	// opening audit.log for all
	// closing audit.log
}
