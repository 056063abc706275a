package differential_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// lakeOptions has those of CREATE TABLE for the placements in table formats, whose tables have no primary keys.
var lakeOptions = map[string]string{
	"delta": `"delta.enableDeletionVectors" = true`, "iceberg": `"write.delete.mode" = 'merge-on-read', partitioned_by = 'bucket(5, id)'`,
}

func deltaTables(t *testing.T, g *harness.Gateway) *harness.Conn { return lakeTables(t, g, "delta") }
func icebergTables(t *testing.T, g *harness.Gateway) *harness.Conn {
	return lakeTables(t, g, "iceberg")
}

// lakeTables copies the tables to a catalog of a format, in several files, with deleted rows and with indexes.
func lakeTables(t *testing.T, g *harness.Gateway, format string) *harness.Conn {
	g.Mount(t, "lake", format, "file://"+t.TempDir())
	return copied(t, g, "lake", lakeHolds, func(conn *harness.Conn, stored, columns, source string) {
		twice := "SELECT " + columns + ", unnest('{0,1}'::int[]) AS copy FROM " + source
		conn.Exec("CREATE TABLE " + stored + " WITH (" + lakeOptions[format] + ") AS " + twice + " WHERE id <= 3")
		conn.Exec("INSERT INTO " + stored + " " + twice + " WHERE id > 3")
		conn.Exec("DELETE FROM " + stored + " WHERE copy = 1")
		for column := range strings.SplitSeq(strings.ReplaceAll(columns, "::text", ""), ", ") {
			if _, err := conn.Try("CREATE INDEX ON " + stored + " USING xtable (" + column + ")"); err != nil {
				harness.RequireCode(t, err, "42704") // no index takes its type
			}
		}
	})
}

// copied has store copy each table to a catalog, whose tables have no primary keys. A column with a value that the catalog
// cannot hold, such as a NaN decimal, is stored as text. Views give the tables their names and types.
func copied(t *testing.T, g *harness.Gateway, catalog string, holds func(conn *harness.Conn, table, column, columnType string) bool,
	store func(conn *harness.Conn, stored, columns, source string),
) *harness.Conn {
	source, conn := oneSource(t, g), g.Connect(t, "gateway")
	for _, schema := range []string{"a", "b"} {
		conn.Exec("CREATE SCHEMA " + schema)
		for row := range strings.SplitSeq(source.Exec("SHOW TABLES FROM whole."+schema), "\n") {
			name, _, _ := strings.Cut(row, "|")
			table, stored := schema+"."+name, catalog+".public."+schema+"_"+name
			var written, read []string
			for column := range strings.SplitSeq(source.Exec("DESCRIBE "+table), "\n") {
				parts := strings.Split(column, "|")
				c := `"` + parts[0] + `"`
				if holds(conn, table, c, parts[1]) {
					written, read = append(written, c), append(read, c)
				} else {
					written, read = append(written, c+"::text"), append(read, c+"::"+parts[1])
				}
			}
			store(conn, stored, strings.Join(written, ", "), "whole."+table)
			conn.Exec(fmt.Sprintf("CREATE VIEW %s AS SELECT %s FROM %s", table, strings.Join(read, ", "), stored))
		}
	}
	return conn
}

func lakeHolds(conn *harness.Conn, table, column, columnType string) bool {
	defer conn.Exec("ROLLBACK")
	_, err := conn.Try("BEGIN; CREATE TABLE lake.public.trial AS SELECT " + column + " FROM whole." + table)
	return err == nil && columnType != "numeric" // which loses its display scale
}
