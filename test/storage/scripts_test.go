// Package storage_test checks the tables that the gateway stores, and DDL and transactions wherever they run.
package storage_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A script has one message on each line, and is run on PostgreSQL and on the gateway side by side.
// What follows <<< is COPY data, with Go's escapes. Scripts in shared also run in a mounted PostgreSQL.
const (
	copyData = " <<< "
	// refused marks a line that only the gateway gets, and must answer with 0A000.
	refused = "refused: "
	// codeOnly marks a line whose error and notices may be worded otherwise.
	codeOnly = "code: "
)

func TestScriptsInTheWarehouse(t *testing.T) {
	eachScript(t, "scripts/*/*.sql", func(t *testing.T, lines []string) {
		compare(t, lines, newReference(t), harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway"), unchanged)
	})
}

// This script takes other roles, which neither outlive a restart nor may VACUUM.
func TestRights(t *testing.T) {
	conn := harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	compare(t, readLines(t, "scripts/rights.sql"), newReference(t), conn, unchanged)
}

// VACUUM rewrites the rows, and a restart leaves only what was stored. A start takes a tenth of a second,
// so only the long form restarts after every line.
func TestScriptsOverRestarts(t *testing.T) {
	eachScript(t, "scripts/*/*.sql", func(t *testing.T, lines []string) {
		g := harness.StartGateway(t, harness.GatewayOptions{})
		chances := 0
		inSession := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "-- needs one session") })
		compare(t, lines, newReference(t), g.Connect(t, "gateway"), func(conn *harness.Conn) *harness.Conn {
			if conn.TxStatus() != 'I' {
				return conn
			}
			chances++
			if conn.Exec("vacuum"); !inSession && (harness.Soak() || chances%4 == 0) {
				return restart(t, g)
			}
			return conn
		})
	})
}

func TestScriptsInAMountedPostgres(t *testing.T) {
	g, pg := harness.StartGateway(t, harness.GatewayOptions{}), harness.SharedPostgres(t)
	eachScript(t, "scripts/shared/*.sql", func(t *testing.T, lines []string) {
		name := pg.NewDatabase(t, "")
		g.Mount(t, name, "POSTGRES", pg.URL(name))
		compare(t, lines, newReference(t), g.Connect(t, name), unchanged)
	})
}

// Nothing needs to happen after a query, unless it makes a table, moves a sequence or has more statements.
var onlyReads, changesAnyway = regexp.MustCompile(`(?i)^(select|table) `), regexp.MustCompile(`(?i)\binto\b|val\(|;.`)

func unchanged(conn *harness.Conn) *harness.Conn { return conn }

func eachScript(t *testing.T, pattern string, run func(t *testing.T, lines []string)) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("no scripts match", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { run(t, readLines(t, path)) })
	}
}

func readLines(t *testing.T, path string) []string {
	script, err := os.ReadFile(path)
	harness.Must(t, err)
	return strings.Split(string(script), "\n")
}

func newReference(t *testing.T) *harness.Conn {
	pg := harness.SharedPostgres(t)
	return pg.Connect(t, pg.NewDatabase(t, ""))
}

func compare(t *testing.T, lines []string, reference, conn *harness.Conn, between func(*harness.Conn) *harness.Conn) {
	differences := 0
	for i, line := range lines {
		if line == "" || strings.HasPrefix(line, "--") {
			continue
		}
		if sql, ok := strings.CutPrefix(line, refused); ok {
			conn.ExpectError(sql, "0A000")
			continue
		}
		sql, loosely := strings.CutPrefix(line, codeOnly)
		if want, got := outcome(t, reference, sql, loosely), outcome(t, conn, sql, loosely); got != want {
			t.Errorf("line %d: %s\nwant %s\ngot  %s", i+1, sql, want, got)
			if differences++; differences == 12 {
				t.FailNow()
			}
		}
		if !onlyReads.MatchString(sql) || changesAnyway.MatchString(sql) {
			conn = between(conn)
		}
	}
}

// outcome spells all that a client learns from a message. Rows are sorted unless it has ORDER BY.
func outcome(t *testing.T, conn *harness.Conn, line string, loosely bool) string {
	conn.Notices = nil
	said, err := send(t, conn, line)
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		if said = append(said, "ERROR "+failure.Code); !loosely {
			said = append(said, failure.Message, failure.Detail, failure.ConstraintName)
		}
		if strings.HasPrefix(failure.Where, "COPY") && !loosely {
			said = append(said, failure.Where)
		}
	} else {
		harness.Must(t, err)
	}
	for _, notice := range conn.Notices {
		if !loosely {
			said = append(said, notice.Severity, notice.Message, notice.Detail)
		}
	}
	return fmt.Sprintf("%q in state %c", said, conn.TxStatus())
}

func send(t *testing.T, conn *harness.Conn, line string) (said []string, err error) {
	if statement, escaped, copiesIn := strings.Cut(line, copyData); copiesIn {
		data, err := strconv.Unquote(`"` + escaped + `"`)
		harness.Must(t, err)
		tag, err := conn.CopyFrom(t.Context(), strings.NewReader(data), statement)
		return []string{tag.String()}, err
	}
	if strings.HasPrefix(line, "copy") {
		var out strings.Builder
		tag, err := conn.CopyTo(t.Context(), &out, line)
		return []string{out.String(), tag.String()}, err
	}
	for results := conn.PgConn.Exec(t.Context(), line); ; {
		if !results.NextResult() {
			return said, results.Close()
		}
		result := results.ResultReader().Read()
		if result.Err != nil {
			continue
		}
		for _, f := range result.FieldDescriptions {
			said = append(said, fmt.Sprintf("%s:%d(%d)", f.Name, f.DataTypeOID, f.TypeModifier))
		}
		rows := make([]string, len(result.Rows))
		for i, row := range result.Rows {
			for _, value := range row {
				if rows[i] += string(value) + "|"; value == nil {
					rows[i] += "∅"
				}
			}
		}
		if !strings.Contains(line, "order by") {
			slices.Sort(rows)
		}
		said = append(append(said, rows...), result.CommandTag.String())
	}
}
