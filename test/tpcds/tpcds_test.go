// Package tpcds checks that the 99 queries of TPC-DS give PostgreSQL's answers when the fact tables
// are in one database and the dimensions in another. PGWEIR_TPCDS_SCALE sets the scale factor.
package tpcds

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func scale() string {
	fallback := "0.01"
	if harness.Soak() {
		fallback = "0.1"
	}
	return cmp.Or(os.Getenv("PGWEIR_TPCDS_SCALE"), fallback)
}

// fixture has every table in the database whole, and in a gateway's catalogs facts and dimensions.
type fixture struct {
	*harness.Gateway
	postgres *harness.Postgres
	whole    string
	data     dataset
}

func newFixture(tb testing.TB, scale string) fixture {
	postgres := harness.StartPostgres(tb, harness.PostgresOptions{Settings: []string{"jit=off", "max_parallel_workers_per_gather=0", "work_mem=64MB"}})
	data := generate(tb, scale)
	f := fixture{harness.StartGateway(tb, harness.GatewayOptions{}), postgres, data.load(tb, postgres, func(string) bool { return true }), data}
	f.Mount(tb, "facts", "postgres", postgres.URL(data.load(tb, postgres, isFact)))
	f.Mount(tb, "dimensions", "postgres", postgres.URL(data.load(tb, postgres, func(table string) bool { return !isFact(table) })))
	return f
}

// connect returns connections to PostgreSQL, and to the gateway with the facts of a catalog.
func (f fixture) connect(tb testing.TB, facts string) (reference, gateway *harness.Conn) {
	reference, gateway = f.postgres.Connect(tb, f.whole), f.Connect(tb, "gateway")
	// PostgreSQL takes the WITH queries for single rows, and would join them by nested loops for minutes.
	reference.Exec("SET enable_nestloop = off")
	gateway.Exec(`SET search_path = "` + facts + `.public", "dimensions.public"`)
	return reference, gateway
}

func TestQueries(t *testing.T) {
	f := newFixture(t, scale())
	queries := f.data.queries(t)
	if len(queries) != 99 {
		t.Fatalf("got %d queries, want 99", len(queries))
	}
	for _, q := range queries {
		t.Run(fmt.Sprintf("q%02d", q.Number), func(t *testing.T) {
			reference, gateway := f.connect(t, "facts")
			compare(t, q.Text, reference, gateway)
		})
	}
}

func compare(t testing.TB, query string, reference, gateway *harness.Conn) {
	want, got := ask(t, "PostgreSQL", reference, query), ask(t, "the gateway", gateway, query)
	if !slices.Equal(got.columns, want.columns) {
		t.Fatalf("got the columns %q, want %q", got.columns, want.columns)
	}
	if slices.Equal(got.rows, want.rows) {
		return
	}
	sorted := func(direction string) []string {
		return ask(t, "PostgreSQL", reference, breakTies(query, len(want.columns), direction)).rows
	}
	if len(got.rows) != len(want.rows) || !allowedOrder(got.rows, sorted("ASC"), sorted("DESC")) {
		t.Errorf("got %d rows:\n%.2000s\nwant %d rows:\n%.2000s",
			len(got.rows), strings.Join(got.rows, "\n"), len(want.rows), strings.Join(want.rows, "\n"))
	}
}

// answer has the name and type of each column, and the text of each row.
type answer struct{ columns, rows []string }

func ask(t testing.TB, who string, conn *harness.Conn, query string) (a answer) {
	result := conn.ExecParams(t.Context(), query, nil, nil, nil, nil)
	for _, column := range result.FieldDescriptions() {
		a.columns = append(a.columns, fmt.Sprint(column.Name, " ", column.DataTypeOID))
	}
	for result.NextRow() {
		values := make([]string, len(result.Values()))
		for i, value := range result.Values() {
			if values[i] = fmt.Sprintf("%q", value); value == nil {
				values[i] = "NULL"
			}
		}
		a.rows = append(a.rows, strings.Join(values, " "))
	}
	if _, err := result.Close(); err != nil {
		t.Fatalf("%s: %v", who, err)
	}
	return a
}
