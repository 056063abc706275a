package kafka_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

// TestOneQueryJoinsFiveSources compares it with one PostgreSQL that has a schema for each source.
func TestOneQueryJoinsFiveSources(t *testing.T) {
	const (
		customers = "customers (id int, name varchar(20), country char(2)); INSERT INTO customers VALUES (1, 'ann', 'NO'), (2, 'Ann', 'no'), (3, 'Zoë', 'DE'), (4, NULL, 'NO');"
		products  = "products AS SELECT n AS id, 'kind ' || n % 3 AS kind, (n * 1.25)::numeric(8,2) AS price FROM generate_series(1, 20) n;"
		returns   = "returns AS SELECT n * 7 AS order_id, n % 2 + 1 AS quantity FROM generate_series(1, 100) n;"
		query     = `SELECT c.name, p.kind, count(*) AS orders, sum((o.quantity - coalesce(r.quantity, 0)) * p.price * (1 + t.rate)) AS gross,
				avg(o.discount), max(o.at), min(t.since), rank() OVER (PARTITION BY p.kind ORDER BY count(*) DESC)
			FROM k.orders o JOIN crm.customers c ON c.id = o.customer JOIN shop.products p ON p.id = o.product
			LEFT JOIN lake.returns r ON r.order_id = o.id LEFT JOIN office.taxes t ON t.country = c.country
			WHERE o.at >= '2024-01-02' AND p.price > 2 GROUP BY 1, 2 ORDER BY 1, 2`
	)
	pg, maria, root := harness.SharedPostgres(t), harness.SharedMariaDB(t), t.TempDir()
	reference := pg.Connect(t, pg.NewDatabase(t, `
		CREATE SCHEMA crm; SET search_path = crm; CREATE TABLE `+customers+`
		CREATE SCHEMA shop; CREATE TABLE shop.`+products+` CREATE SCHEMA lake; CREATE TABLE lake.`+returns+`
		CREATE SCHEMA office; CREATE TABLE office.taxes (country text, rate numeric, since date);
		INSERT INTO office.taxes VALUES ('NO', 0.25, '2005-01-13'), ('DE', 0.190, '2007-02-01');
		CREATE SCHEMA k; CREATE TABLE k.orders AS SELECT n AS id, n % 5 AS customer, n % 23 AS product, n % 4 + 2 AS quantity,
			nullif(n % 7, 0) * 0.05 AS discount, timestamptz '2024-01-01 00:00+00' + n * interval '7 min' AS at FROM generate_series(1::int8, 3000) n`))

	s := mount(t, broker.Any(t), "")
	topic := s.NewTopic(3)
	s.kcat(reference.Exec("SELECT id || '|' || to_json(o) FROM k.orders o")+"\n", "-P", "-K|", "-t", topic)
	harness.Must(t, os.WriteFile(filepath.Join(root, "taxes.csv"), []byte("\uFEFFVAT rates\r\n\r\ncountry;rate;since\r\nNO;0,25;13.01.2005\r\nDE;0,190;01.02.2007\r\n"), 0o600))
	database := maria.NewDatabase(t, "CREATE TABLE "+customers)
	s.gateway.Mount(t, "crm", "MYSQL", maria.URL(database))
	s.gateway.Mount(t, "shop", "POSTGRES", pg.URL(pg.NewDatabase(t, "CREATE TABLE "+products)))
	s.gateway.Mount(t, "lake", "DELTA", "file://"+t.TempDir())
	s.gateway.Mount(t, "office", "FILES", "file://"+root)
	s.Exec("CREATE TABLE lake." + returns)

	want, err := oracle.Ask(reference.PgConn, query, oracle.Text)
	harness.Must(t, err)
	if len(want.Rows) != 12 {
		t.Fatalf("PostgreSQL answered %v", want)
	}
	for _, pushdown := range []string{"on", "off"} {
		s.Exec("SET gateway.pushdown = " + pushdown)
		got, err := oracle.Ask(s.PgConn, strings.NewReplacer("k.orders", "k."+topic, "crm.", "crm."+database+".").Replace(query), oracle.Text)
		harness.Must(t, err)
		if difference := oracle.Difference(query, want, got); difference != "" {
			t.Errorf("with pushdown %s: %s", pushdown, difference)
		}
	}
}
