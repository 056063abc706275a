package delta_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestDefaultCatalog(t *testing.T) {
	l := onDisk(t)
	l.Exec("USE gateway")
	long := l.root + "/" + strings.Repeat("long", 20)
	l.Exec("CREATE TABLE outer_one USING delta WITH (location = '" + long + "') AS SELECT 1 AS id")
	l.Exec("INSERT INTO delta.`" + long + "` VALUES (2)")
	l.Exec(`CREATE VIEW v AS SELECT sum(id) FROM delta."` + long + `"`)
	l.Exec("DROP TABLE outer_one")
	l.Expect("TABLE v", "3")
	l.ExpectError(`TABLE delta."`+long[:len(long)-1]+`"`, "42P01")
	l.ExpectError("CREATE TABLE again (other text) USING delta WITH (location = '"+long+"')", "42P16")
	l.ExpectError("CREATE TABLE again USING delta WITH (location = '"+long+"') AS SELECT 1 AS id", "42P07")
	l.ExpectError(`CREATE TABLE again (id int) USING delta WITH ("delta.appendOnly" = true, location = '`+long+"')", "42P16")
	l.Exec("CREATE TABLE same (id int) USING delta WITH (location = '" + long + "')")
	l.Exec("CREATE TABLE again () USING delta WITH (location = '" + long + "')")
	l.Exec(`TRUNCATE delta."` + long + `"`)
	l.Expect("SELECT count(*) FROM again", "0")

	l.Exec("CREATE TABLE plain (id int); CREATE TABLE history (id int) USING delta")
	l.Exec("ALTER TABLE history ADD s text; INSERT INTO history VALUES (1, 'a')")
	l.Exec("ALTER TABLE history RENAME TO kept")
	l.Expect("VACUUM plain", "")
	l.ExpectError("DESCRIBE HISTORY plain", "42809")
	l.ExpectError("CREATE INDEX ON kept (id)", "0A000")
	l.ExpectError("INSERT INTO kept VALUES (1) ON CONFLICT DO NOTHING", "0A000")
	folder := strings.TrimPrefix(l.Exec("VACUUM kept"), "file://")

	restart := func(config string) {
		harness.Must(t, l.gateway.Stop(syscall.SIGTERM))
		harness.Must(t, os.WriteFile(filepath.Join(l.gateway.DataDir, "../gateway.toml"), []byte(config), 0o600))
		harness.Must(t, l.gateway.Start())
		l.Conn = l.gateway.Connect(t, "gateway")
	}
	restart(`extensions = ["catalogs"]`)
	for _, statement := range []string{
		"OPTIMIZE kept", "DESCRIBE HISTORY kept", "DESC DETAIL kept", "VACUUM kept DRY RUN", "VACUUM '/a'", "RESTORE kept VERSION AS OF 0",
		"GENERATE symlink_format_manifest FOR TABLE kept", `CONVERT TO DELTA parquet."/a"`, "SELECT * FROM plain VERSION AS OF 0",
	} {
		l.ExpectError(statement, "42601")
	}
	l.fails("TABLE kept", "42704", "delta")
	l.ExpectError("CREATE TABLE more (id int) USING delta", "42704")
	l.Exec("INSERT INTO plain VALUES (1)")
	restart(`extensions = ["delta", "catalogs"]`)
	l.Expect("TABLE kept", "1|a")
	l.expectColumn("DESCRIBE HISTORY kept", 0, "1,0")
	l.Exec("DROP TABLE kept")
	if _, err := os.Stat(folder); !os.IsNotExist(err) {
		t.Errorf("DROP left %s", folder)
	}
}

func TestDefaultCatalogCommitsAtomically(t *testing.T) {
	l := onDisk(t)
	l.Exec("USE gateway")
	l.Exec("CREATE TABLE plain (id int); CREATE TABLE t (id int) USING delta WITH (location = '" + l.root + "/t'); INSERT INTO t VALUES (1)")
	for _, inDelta := range []string{"INSERT INTO t VALUES (2)", "DELETE FROM delta.`" + l.root + "/t`", "TRUNCATE t", "ALTER TABLE t ADD s text"} {
		for _, ordinary := range []string{
			"INSERT INTO plain VALUES (2)", "TRUNCATE plain", "ALTER TABLE plain ADD s text", "DROP TABLE plain", "CREATE VIEW v AS SELECT 1", "CREATE SCHEMA s",
		} {
			l.fails(inDelta+";"+ordinary, "25000", "atomic")
			l.fails(ordinary+";"+inDelta, "25000", "atomic")
		}
	}
	l.fails("TRUNCATE t, plain", "25000", "atomic")
	l.fails("INSERT INTO t VALUES (2); ALTER TABLE t RENAME TO u", "25000", "atomic")
	l.Expect("TABLE t UNION ALL TABLE plain", "1")

	l.Exec("CREATE TEMP TABLE staged AS SELECT 2 AS id; INSERT INTO t TABLE staged UNION ALL TABLE plain; DELETE FROM staged; DROP TABLE staged")
	l.Exec("INSERT INTO plain VALUES (3); CREATE TABLE fresh USING delta AS TABLE t; DELETE FROM fresh WHERE id = 1; ALTER TABLE fresh RENAME TO kept")
	l.Expect("TABLE kept UNION ALL TABLE plain ORDER BY 1", "2\n3")

	// A change comes back when the DROP that voided it is undone.
	l.fails("BEGIN; DELETE FROM kept; SAVEPOINT s; DROP TABLE kept; ROLLBACK TO s; DELETE FROM plain", "25000", "atomic")
	l.Exec("ROLLBACK")
	l.Exec("DELETE FROM kept; DROP TABLE kept; DELETE FROM plain")
	l.ExpectError("TABLE kept", "42P01")
}

func TestNameWinsOverPath(t *testing.T) {
	l := onDisk(t)
	l.Exec("CREATE TABLE t AS SELECT 1 AS id")
	l.Exec("USE gateway")
	alike := `delta."` + l.root + `/public/t"`
	l.Exec("CREATE SCHEMA delta; CREATE TABLE " + alike + " AS SELECT 2 AS id")
	l.Exec("TRUNCATE " + alike + "; ALTER TABLE " + alike + " ADD s text")
	l.Expect("SELECT count(s) FROM "+alike, "0")
	l.Expect("TABLE d.t", "1")
}

func TestAlterByPath(t *testing.T) {
	l := onDisk(t)
	l.Exec(`CREATE TABLE t WITH ("delta.columnMapping.mode" = 'name') AS SELECT 1 AS id`)
	path := `delta."` + l.root + `/public/t"`
	l.Exec("ALTER TABLE IF EXISTS " + path + " ADD s text; ALTER TABLE " + path + " RENAME id TO renamed")
	l.Expect("SELECT renamed, s IS NULL FROM t", "1|t")
	l.Exec(`ALTER TABLE IF EXISTS delta."` + l.root + `/absent" ADD s text`)
	l.fails("ALTER TABLE IF EXISTS "+path+" RENAME TO other", "0A000", "folder")
}
