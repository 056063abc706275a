package hooks

import (
	"context"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/example"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// hooksOf installs an extension apart from any gateway, so that a test can hand on its hooks with a difference.
func hooksOf(t *testing.T, extension extensions.Extension) *extensions.Set {
	set, err := extensions.Install([]extensions.Extension{extension},
		extensions.Host{Folder: t.TempDir(), Builtin: func(string) bool { return false }, Log: slog.Default()})
	harness.Must(t, err)
	return set
}

// faulty is the example's plugin with one fault.
type faulty struct {
	catalog.Plugin
	fault string
}

func (f faulty) Initialize(name string, options catalog.Options) error {
	if f.fault == "NULL reads as text" {
		options = catalog.Options{"csv": strings.ReplaceAll(options["csv"], catalogtest.Null, "")}
	}
	return f.Plugin.Initialize(name, options)
}

func (f faulty) Tables(ctx context.Context, namespace string) ([]string, error) {
	if f.fault == "no listing" {
		return nil, nil
	}
	return f.Plugin.Tables(ctx, namespace)
}

func (f faulty) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	table, err := f.Plugin.Table(ctx, namespace, name)
	if table != nil && f.fault == "rows are lost" {
		return emptied{table.(catalog.ScanTable)}, err
	}
	return table, err
}

type emptied struct{ catalog.ScanTable }

func (e emptied) Scan(_ context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	var columns []types.Type
	for _, c := range e.Schema().Columns {
		columns = append(columns, c.Type)
	}
	return batch.FromRows(columns, nil, request.Columns), nil
}

// TestConformanceCatchesFaults runs the suite in a process of its own for each fault, since it has to fail.
func TestConformanceCatchesFaults(t *testing.T) {
	const variable = "PGWEIR_TEST_FAULT"
	if fault := os.Getenv(variable); fault != "" {
		kind := hooksOf(t, example.Extension()).CatalogTypes[0]
		sound := kind.New
		kind.New = func() catalog.Plugin { return faulty{sound(), fault} }
		catalogtest.Run(t, catalogtest.Plugin{
			Extensions: []extensions.Extension{demo(func(h *extensions.Hooks) { h.CatalogType(kind) })}, Namespace: "a.b", Source: inlineSource,
			Can: map[string]catalogtest.Capability{"claims to insert": catalogtest.Insert, "claims pushdown": catalogtest.FilterPushdown}[fault],
		})
		return
	}
	for _, c := range []struct{ fault, part, complaint string }{
		{"none", "(names|reads|insert)", ""},
		{"no listing", "names", `"items" is not among`},
		{"rows are lost", "reads", "ORDER BY id"},
		{"NULL reads as text", "reads", "word IS NULL"},
		{"claims to insert", "insert", "0A000"},
		{"claims pushdown", "reads", "FilterPushdown is declared true"},
	} {
		child := harness.Command(os.Args[0], "-test.run", "^"+t.Name()+"$/^"+c.part+"$")
		child.Env = append(child.Environ(), variable+"="+c.fault)
		if code, output := harness.ExitCode(t, child); (code == 0) != (c.complaint == "") || !strings.Contains(output, c.complaint) {
			t.Errorf("with the fault %q the suite ended with %d:\n%s", c.fault, code, output)
		}
	}
}
