package hooks

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/delta"
	"github.com/pgweir/pgweir/extensions/example"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

const writable = catalogtest.Insert | catalogtest.Update | catalogtest.Delete | catalogtest.Merge | catalogtest.Truncate |
	catalogtest.CreateTable | catalogtest.DropTable | catalogtest.AddColumn | catalogtest.CreateSchema |
	catalogtest.Transactions | catalogtest.Savepoints

func connection(kind, key, value string) string {
	return "TYPE = " + kind + " CONNECTION = (" + key + " = " + parser.QuoteString(value) + ")"
}

func TestWarehouseConforms(t *testing.T) {
	catalogtest.Run(t, catalogtest.Plugin{Namespace: "public", Types: catalogtest.Types(), Can: writable})
}

func TestPostgresConforms(t *testing.T) {
	server := harness.SharedPostgres(t)
	catalogtest.Run(t, catalogtest.Plugin{
		Namespace: "public", Types: catalogtest.Types(), Can: writable | catalogtest.FilterPushdown,
		Source: func(t *testing.T, table catalogtest.Table) string {
			return connection("postgres", "url", server.URL(server.NewDatabase(t, table.SQL())))
		},
	})
}

func TestDeltaConforms(t *testing.T) {
	catalogtest.Run(t, catalogtest.Plugin{
		Extensions: []extensions.Extension{delta.Extension()},
		Namespace:  "public", Can: writable | catalogtest.TimeTravel,
		Types: slices.DeleteFunc(catalogtest.Types(), func(name string) bool { return name == "uuid" }),
		Source: func(t *testing.T, _ catalogtest.Table) string {
			return connection("delta", "url", "file://"+t.TempDir())
		},
	})
}

func TestExampleConforms(t *testing.T) {
	catalogtest.Run(t, catalogtest.Plugin{
		Extensions: []extensions.Extension{example.Extension()}, Namespace: "a.b", Types: catalogtest.Types(),
		Source: inlineSource,
	})
}

func inlineSource(t *testing.T, table catalogtest.Table) string {
	var header []string
	for _, c := range table.Columns {
		header = append(header, c.Name+" "+c.Type)
	}
	var text strings.Builder
	harness.Must(t, csv.NewWriter(&text).WriteAll(append([][]string{header}, table.Rows...)))
	return connection("inline", "csv", text.String())
}
