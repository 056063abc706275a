package delta_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

// TestScripts runs each line of a script on PostgreSQL and on Delta tables of several kinds, and requires the same answers.
// STORAGE stands for the clauses of CREATE TABLE that make the kind.
func TestScripts(t *testing.T) {
	files, err := filepath.Glob("scripts/*.sql")
	harness.Must(t, err)
	for _, kind := range []struct {
		name, catalog, storage string
		open                   func(*testing.T) *lake
	}{
		{"plain", "d", "", onDisk},
		{"partitioned in S3", "d", `WITH (partitioned_by = 'p', "delta.checkpointInterval" = 4)`, inS3},
		{"vectors and mapping", "d", `WITH ("delta.enableDeletionVectors" = true, "delta.columnMapping.mode" = 'id', partitioned_by = 'p')`, onDisk},
		{"default catalog", "gateway", "USING delta", onDisk},
	} {
		t.Run(kind.name, func(t *testing.T) {
			pg := harness.SharedPostgres(t)
			reference, conn := pg.Connect(t, pg.NewDatabase(t, "")), kind.open(t).gateway.Connect(t, kind.catalog)
			for _, file := range files {
				script, err := os.ReadFile(file)
				harness.Must(t, err)
				for i, line := range strings.Split(string(script), "\n") {
					if line == "" || strings.HasPrefix(line, "--") {
						continue
					}
					want, err := oracle.Ask(reference.PgConn, strings.ReplaceAll(line, "STORAGE", ""), oracle.Text)
					harness.Must(t, err)
					got, err := oracle.Ask(conn.PgConn, strings.ReplaceAll(line, "STORAGE", kind.storage), oracle.Text)
					harness.Must(t, err)
					if difference := oracle.Difference(line, want, got); difference != "" {
						t.Fatalf("%s:%d: %s\n%s", file, i+1, line, difference)
					}
				}
			}
		})
	}
}
