// Package manual_test checks the README and docs: their SQL runs, and their links lead somewhere.
package manual_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// elsewhere are the pages whose servers are dear to start, so that the suite which has them runs their examples.
var elsewhere = []string{"docs/hive.md", "docs/trino.md", "docs/scaling.md"}

// assumed makes what a page takes to exist, beside the catalogs shop and crm.
var assumed = map[string][]string{
	"docs/xtable.md": {
		"CREATE CATALOG ice TYPE = ICEBERG CONNECTION = (URL = 'file:///srv/iceberg')", "CREATE TABLE ice.public.parcels AS SELECT 'NO-4242' AS code",
	},
	"docs/delta.md": {"CREATE TABLE t USING delta AS SELECT 1 AS n"},
}

const shopTables = `CREATE TABLE orders (id bigint PRIMARY KEY, customer_id bigint, country text, quantity int, total numeric(12,2), note text);
	INSERT INTO orders VALUES (1, 1, 'NO', 200, 220, NULL), (2, 1, 'NO', 4, 49.8, NULL), (3, 2, 'KE', 1, 0, NULL)`

// sources has each address that the manual names, with what starts a source for it and returns the real one.
var sources = map[string]func(*testing.T) string{
	"postgres://reader:secret@127.0.0.1:5432/shop": shop,
	"postgres://reader@127.0.0.1:5432/shop":        shop,
	"file:///srv/crm.db":                           crm,
	"file:///var/lib/app.db":                       crm,
	"file:///srv/lake":                             folder,
	"file:///srv/iceberg":                          folder,
	"file:///srv/exports": func(t *testing.T) string {
		dir := t.TempDir()
		harness.Must(t, os.Mkdir(filepath.Join(dir, "in"), 0o700))
		for name, text := range map[string]string{
			"orders.csv": "region,total,day\nnorth,12.50,2024-03-01\n", "in/Price list.csv": "sku,price,since\nA1,4.20,03/04/2024\n",
		} {
			harness.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		return "file://" + dir
	},
	"kafka://127.0.0.1:9092": func(t *testing.T) string {
		cluster := broker.Fake(t, kfake.SeedTopics(1, "orders"))
		cluster.Produce(cluster.Client(), "orders", broker.Values(`{"customer": 1, "amount": 12.5}`)...)
		return cluster.URL()
	},
	"'mysql://reader@127.0.0.1:3306/sales', PASSWORD = '…'": func(t *testing.T) string {
		server := harness.SharedMariaDB(t)
		server.Connect(t, "").Exec(`CREATE DATABASE sales; CREATE TABLE sales.orders (sku int); CREATE DATABASE stock; CREATE TABLE stock.items (sku int)`)
		return "'" + server.URL("sales") + "'"
	},
}

func shop(t *testing.T) string {
	server := harness.SharedPostgres(t)
	return server.URL(server.NewDatabase(t, shopTables))
}

func crm(t *testing.T) string {
	return harness.NewSQLite(t, `CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
		INSERT INTO customers VALUES (1, 'Harbour Bakery', 'NO'), (2, 'Hilltop School', 'KE')`)
}

func folder(t *testing.T) string { return "file://" + t.TempDir() }

// pages returns every Markdown file of the manual, by its path from the project's root.
func pages(t *testing.T) (all []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/*.md"} {
		found, err := fs.Glob(os.DirFS("../.."), pattern)
		harness.Must(t, err)
		all = append(all, found...)
	}
	return all
}

func TestExamplesRun(t *testing.T) {
	for _, page := range pages(t) {
		text := strings.Join(harness.Examples(t, page), "\n")
		if text == "" || slices.Contains(elsewhere, page) {
			continue
		}
		t.Run(page, func(t *testing.T) {
			var addresses []string
			for address, start := range sources {
				if strings.Contains(strings.Join(assumed[page], "")+text, address) {
					addresses = append(addresses, address, start(t))
				}
			}
			g := harness.StartGateway(t, harness.GatewayOptions{})
			if !strings.Contains(text, "CREATE CATALOG shop") {
				g.Mount(t, "shop", "postgres", shop(t))
			}
			if !strings.Contains(text, "CREATE CATALOG crm") {
				g.Mount(t, "crm", "sqlite", crm(t))
			}
			conn := g.Connect(t, "gateway")
			for _, statement := range assumed[page] {
				conn.Exec(strings.NewReplacer(addresses...).Replace(statement))
			}
			conn.RunExamples(page, addresses...)
		})
	}
}
