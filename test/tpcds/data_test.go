package tpcds

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// dataset is a folder that dsdgen has filled.
type dataset string

// generate returns the data of a scale, which it makes once and keeps in the cache.
func generate(t testing.TB, scale string) dataset {
	cache := os.Getenv("PGWEIR_CACHE")
	if cache == "" {
		user, err := os.UserCacheDir()
		harness.Must(t, err)
		cache = filepath.Join(user, "pgweir")
	}
	dir := filepath.Join(cache, "tpcds-"+scale)
	if _, err := os.Stat(dir); err == nil {
		return dataset(dir)
	}
	harness.Must(t, os.MkdirAll(cache, 0o755))
	partial, err := os.MkdirTemp(cache, "tpcds-partial")
	harness.Must(t, err)
	defer os.RemoveAll(partial)
	if output, err := harness.Command("go", "run", "./internal/dsdgen", scale, partial).CombinedOutput(); err != nil {
		t.Fatalf("dsdgen: %v\n%s", err, output)
	}
	if err := os.Rename(partial, dir); !os.IsExist(err) {
		harness.Must(t, err)
	}
	return dataset(dir)
}

func (d dataset) read(t testing.TB, name string) []byte {
	content, err := os.ReadFile(filepath.Join(string(d), name))
	harness.Must(t, err)
	return content
}

func isFact(table string) bool {
	return table == "inventory" || strings.HasSuffix(table, "_sales") || strings.HasSuffix(table, "_returns")
}

var (
	tableDefinition = regexp.MustCompile(`CREATE TABLE (\w+)\((\w+)[^;]*;`)
	indexedFactKey  = regexp.MustCompile(`\w+_(item_sk|customer_sk|order_number)\b`)
)

// load makes a database of the tables that wanted accepts, and returns its name.
func (d dataset) load(t testing.TB, postgres *harness.Postgres, wanted func(table string) bool) string {
	database := postgres.NewDatabase(t, "")
	conn := postgres.Connect(t, database)
	defer conn.Close()
	for _, match := range tableDefinition.FindAllStringSubmatch(string(d.read(t, "schema.sql")), -1) {
		definition, table, firstColumn := match[0], match[1], match[2]
		if !wanted(table) {
			continue
		}
		conn.Exec(definition)
		rows, err := os.Open(filepath.Join(string(d), table+".csv"))
		harness.Must(t, err)
		_, err = conn.CopyFrom(t.Context(), rows, "COPY "+table+" FROM STDIN (FORMAT csv)")
		rows.Close()
		harness.Must(t, err)
		if isFact(table) {
			for _, column := range indexedFactKey.FindAllString(definition, -1) {
				conn.Exec("CREATE INDEX ON " + table + " (" + column + ")")
			}
		} else {
			conn.Exec("ALTER TABLE " + table + " ADD PRIMARY KEY (" + firstColumn + ")")
		}
		conn.Exec("ANALYZE " + table)
	}
	return database
}

type query struct {
	Number int
	Text   string
}

func (d dataset) queries(t testing.TB) (all []query) {
	harness.Must(t, json.Unmarshal(d.read(t, "queries.json"), &all))
	for i, q := range all {
		all[i].Text = strings.TrimRight(q.Text, "; \n")
	}
	return all
}
