package trino_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestOffload(t *testing.T) {
	s := open(t, shared(t), "")
	s.postgres("crm", `CREATE TABLE people AS SELECT id, 'p' || id AS name, 1.5 * id AS loose FROM generate_series(1, 3) id;
		CREATE TABLE "Pair" AS SELECT 1 AS id; CREATE TABLE pair AS SELECT 2 AS id;
		CREATE TABLE odd (id int, until timestamp, day date, price numeric(5,2));
		INSERT INTO odd VALUES (1, '2024-01-01', '2024-01-01', 1), (2, 'infinity', '-infinity', 'NaN'); ANALYZE`)
	s.postgres("shop", "CREATE TABLE orders AS SELECT id, id % 3 + 1 AS buyer FROM generate_series(1, 3000) id; ANALYZE")
	const join = "SELECT name, count(*) FROM crm.people JOIN shop.orders ON buyer = people.id WHERE buyer < 3 GROUP BY 1 ORDER BY 1"
	const joined = "p1|1000\np2|1000"
	if explained := s.explains(join, "Remote crm", "Remote shop"); strings.Contains(explained, "Engine") {
		t.Errorf("the default engine needs no mention:\n%s", explained)
	}

	s.Exec("SET gateway.engine = auto")
	s.explains(join, "Remote shop", "Engine: local, since the estimated input of", "is below gateway.offload_size (10GB)")
	s.Exec("SET gateway.offload_size = '1kB'")
	s.explains(join, "Engine: cluster, since the estimated input of")
	s.offloads(join, joined)
	s.explains("SELECT count(*) FROM shop.orders", "Engine: local, since shop runs the whole query")

	s.Exec("SET gateway.engine = cluster; CREATE TABLE own AS SELECT 1 AS id")
	s.explains("SELECT * FROM own, ("+join+") j", "Remote cluster", " JOIN ", "catalog gateway has no TRINO_TWIN on cluster")
	s.explains("SELECT loose FROM crm.people", "Remote crm", "the cluster does not have its column loose")
	s.explains(`TABLE crm."Pair"`, "Remote crm", "differs from another only in case")
	s.Expect("CREATE TABLE kept AS "+join+"; TABLE kept", joined)

	s.offloads("SELECT id FROM crm.odd WHERE until > '2020-01-01' AND id = 1", "1")
	s.restarts("SELECT count(*) FROM crm.odd WHERE until > '2030-01-01'", "1", "beyond the years")
	s.restarts("SELECT day FROM crm.odd WHERE id = 2", "-infinity", "cluster")
	s.restarts("SELECT price FROM crm.odd WHERE id = 2", "NaN", "NaN")
	// The numbers are drawn first, to be sent as keys. Starting again would draw others.
	s.Exec("CREATE SEQUENCE drawn")
	s.Fails("WITH n AS MATERIALIZED (SELECT nextval('drawn') + 1 AS id) SELECT price FROM n JOIN crm.odd USING (id), n again", "54001", "NaN")
	s.Expect("SELECT currval('drawn')", "1")
	s.restarts("SELECT nextval('drawn'), price FROM crm.odd WHERE id = 2", "2|NaN", "NaN")

	s.Exec("BEGIN; INSERT INTO shop.orders VALUES (0, 1)")
	s.Expect(join, "p1|1001\np2|1000")
	s.explains(join, "Remote shop", "Remote cluster", "shop.public.orders is not offloaded: its catalog has uncommitted writes")
	s.Exec("ROLLBACK; CREATE ROLE ann")
	s.Exec(`GRANT USAGE ON SCHEMA "crm.public", "shop.public" TO ann; GRANT SELECT ON crm.public.people TO ann`)
	s.Fails("SET ROLE ann; "+join, "42501", "orders")
	s.Expect("GRANT SELECT ON shop.public.orders TO ann; SET ROLE ann; "+join, joined)
	s.Exec("RESET ROLE")

	s.Fails("SET gateway.engine = nowhere", "22023", "a catalog of type TRINO")
	s.Fails("SELECT set_config('gateway.engine', 'shop', false)", "22023", `"shop"`)
	s.Exec("ALTER CATALOG shop SET (TRINO_TWIN = '')")
	s.explains(join, "catalog shop has no TRINO_TWIN")
	s.Exec("ALTER CATALOG cluster RENAME TO other")
	s.Fails(join, "3D000", `cluster "cluster" does not exist`)
	s.Exec("ALTER CATALOG shop RENAME TO cluster")
	s.Fails("TABLE crm.pair", "42809", `catalog "cluster" is not a cluster`)
}

func TestDeltaTwinsAreReadAtOurVersion(t *testing.T) {
	s := open(t, shared(t), "")
	l := s.lake("lake", "delta")
	s.Exec(`CREATE TABLE lake.public.t WITH ("delta.enableDeletionVectors" = true) AS
		SELECT id, timestamptz '2024-01-01 00:00:00.000001' AS at FROM generate_series(1, 100) id`)
	s.Exec("DELETE FROM lake.t WHERE id % 10 = 0")
	l.register("t", "t")
	s.Exec("SET gateway.engine = cluster")
	s.offloads("SELECT count(id) FROM lake.t", "90")
	s.Exec("INSERT INTO lake.t SELECT id + 100 FROM lake.t")
	s.offloads("SELECT count(id) FROM lake.t", "180")
	s.explains("SELECT id FROM lake.t VERSION AS OF 0", "Scan lake.public.t", "cannot be asked for version 0")
	s.explains("SELECT at FROM lake.t", "Scan lake.public.t", "reads its column at") // in milliseconds

	s.Exec("BEGIN; DELETE FROM lake.t WHERE id > 1")
	s.Expect("SELECT id FROM lake.t", "1")
	s.explains("SELECT id FROM lake.t", "it has uncommitted writes")
	s.Exec("ROLLBACK")

	// The cluster has the log in its cache, at the version that a new table in its place reaches too.
	s.Exec("DROP TABLE lake.t")
	s.Exec("CREATE TABLE lake.public.t AS SELECT 1 AS id")
	s.Exec("INSERT INTO lake.t VALUES (2)")
	s.Exec("INSERT INTO lake.t VALUES (3)")
	s.offloads("SELECT count(*) FROM lake.t", "3")

	// A twin that is further on stands for a commit between our look at the table and the cluster's.
	s.Exec("CREATE TABLE lake.public.behind AS SELECT 7 AS id")
	l.register("behind", "t")
	s.restarts("SELECT sum(id) FROM lake.behind", "7", "does not see lake.public.behind at version 0")
}

func TestIcebergTwinsAreReadAtOurSnapshot(t *testing.T) {
	s := open(t, shared(t), "")
	l := s.lake("lake", "iceberg")
	s.Exec("CREATE TABLE lake.public.t AS SELECT 1 AS a, 10 AS b")
	first, _, _ := strings.Cut(s.Exec("DESCRIBE HISTORY lake.t"), "|")
	s.Exec("INSERT INTO lake.t VALUES (2, 20)")
	files, err := filepath.Glob(filepath.Join(l.root, "public/t/metadata/*.metadata.json"))
	if len(files) == 0 {
		t.Fatal("the table has no metadata files: ", err)
	}
	l.register("t", "t", filepath.Base(files[len(files)-1]))
	s.Exec("SET gateway.engine = cluster")
	s.offloads("SELECT sum(a) FROM lake.t", "3")
	s.offloads("SELECT sum(a) FROM lake.t VERSION AS OF "+first, "1")
	s.explains("SELECT a FROM lake.t VERSION AS OF "+first, "FOR VERSION AS OF "+first)

	s.Exec("BEGIN; INSERT INTO lake.t VALUES (4, 40)")
	s.explains("TABLE lake.t", "it has uncommitted writes")
	s.Exec("COMMIT") // of which the cluster's metastore does not learn
	s.restarts("SELECT sum(a) FROM lake.t", "7", "snapshot")

	s.Exec("ALTER TABLE lake.t RENAME a TO c; ALTER TABLE lake.t RENAME b TO a")
	s.Expect("SELECT sum(a) FROM lake.t", "70")
	s.explains("TABLE lake.t", "its columns have changed")
}

// TestDeltaTwinsSkipNoFileWrongly has values that a log's statistics and partitions hold only roughly.
func TestDeltaTwinsSkipNoFileWrongly(t *testing.T) {
	s := open(t, shared(t), "")
	l := s.lake("lake", "delta")
	s.Exec(`CREATE TABLE lake.public.t WITH (partitioned_by = 'part, hour') AS SELECT timestamp '2024-01-01 00:00:00.0005' AS at, '-0'::float8 AS zero,
		repeat('😀', 99) AS long, 12345678901234567890.123456789::numeric(38,9) AS wide, '\N' AS part, timestamp '1500-03-01 00:00:00.000001' AS hour`)
	l.register("t", "t")
	s.Exec("SET gateway.engine = cluster")
	for _, condition := range []string{
		"at > '2024-01-01 00:00:00.0001'", "at < '2024-01-01 00:00:00.0009'", "zero >= 0", "zero = 0", "long = repeat('😀', 99)",
		"wide = 12345678901234567890.123456789", `part = '\N'`, "hour = '1500-03-01 00:00:00.000001'",
	} {
		s.offloads("SELECT count(*) FROM lake.t WHERE "+condition, "1")
	}
}
