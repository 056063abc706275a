package operations_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// fieldsOf decodes each line of JSON, and returns some of its fields in a line.
func fieldsOf(t *testing.T, lines string, keys ...string) (picked string) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var entry map[string]any
		harness.Must(t, json.Unmarshal([]byte(line), &entry))
		var values []string
		for _, key := range keys {
			if value, found := entry[key]; found {
				values = append(values, fmt.Sprint(value))
			}
		}
		picked += strings.Join(values, "|") + "\n"
	}
	return picked
}

func read(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	harness.Must(t, err)
	return string(content)
}

func TestAuditLog(t *testing.T) {
	file := filepath.Join(t.TempDir(), "audit.log")
	g, conn := start(t, "--audit-log", file)
	mountShop(t, g, "create table t (a int unique deferrable initially deferred)")
	conn.Exec("create user ann")

	harness.Must(t, os.Rename(file, file+".1"))
	harness.Must(t, syscall.Kill(g.PID(), syscall.SIGHUP))
	harness.Eventually(t, "the log is opened anew", func() bool {
		conn.Exec("select")
		content, _ := os.ReadFile(file)
		return len(content) > 0
	})
	conn.ExpectError("insert into shop.t values (1), (1)", "23505")
	conn.ExpectError("begin;select 1 / 0", "22012")
	conn.ExpectError("table shop.t", "25P02")
	conn.Exec("end;select/*s3://a:b*/1/*@*/")
	conn.Exec("set role ann;select '\"}\n{'")
	conn.ExpectError("table shop.t", "42501")
	harness.Must(t, conn.ExecParams(t.Context(), "select $1::text", [][]byte{[]byte("argument")}, nil, nil, nil).Read().Err)

	const want = `postgres|postgres|select|SELECT 1
postgres|postgres|insert into shop.t values (1), (1)|INSERT 0 2
postgres|postgres|COMMIT|23505
postgres|postgres|begin;|BEGIN
postgres|postgres|select 1 / 0|22012
postgres|postgres|table shop.t|25P02
postgres|postgres|end;|ROLLBACK
postgres|postgres|select/*s3://a:*********/1/*@*/|SELECT 1
postgres|ann|set role ann;|SET
postgres|ann|select '"}
{'|SELECT 1
postgres|ann|table shop.t|42501
postgres|ann|select $1::text|SELECT 1
`
	if got := fieldsOf(t, read(t, file), "user", "role", "statement", "tag", "sqlstate"); got != want {
		t.Errorf("the audit log has\n%s\nwant\n%s", got, want)
	}
	if got := fieldsOf(t, read(t, file+".1"), "client", "tag"); !strings.Contains(got, conn.Conn().LocalAddr().String()+"|CREATE ROLE") {
		t.Errorf("the rotated log has\n%s", got)
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the audit log is not private: %v", err)
	}
}

func TestLogLevelsAndFormats(t *testing.T) {
	for level, want := range map[string]string{
		"debug": "DEBUG|statement ended|select 1\nWARN|statement failed|table gone.t|08001\n",
		"info":  "WARN|statement failed|08001\n",
		"error": "",
	} {
		g, conn := start(t, "--log-format", "json", "--log-level", level)
		g.Mount(t, "gone", "postgres", harness.SharedPostgres(t).URL("none"))
		conn.Exec("select 1")
		conn.ExpectError("table gone.t", "08001")
		harness.Must(t, g.Stop(syscall.SIGTERM))
		got := ""
		for line := range strings.Lines(g.Log()) {
			if strings.HasPrefix(line, "Connect with") || strings.Contains(line, "psql -h") { // these are on standard output
				continue
			}
			if entry := fieldsOf(t, line, "level", "msg", "statement", "sqlstate"); strings.Contains(entry, "|statement ") && !strings.Contains(entry, "CATALOG") {
				got += entry
			}
		}
		if got != want {
			t.Errorf("at level %s the log has\n%s\nwant\n%s", level, got, want)
		}
	}
}

func TestBadFlagsStopTheStart(t *testing.T) {
	running, _ := start(t)
	for want, flags := range map[string][]string{
		"debug, info, warn or error":  {"--log-level", "loud"},
		"text or json":                {"--log-format", "xml"},
		"such as 30s":                 {"--drain-timeout", "30"},
		"cannot open the audit log":   {"--audit-log", filepath.Join(t.TempDir(), "none", "audit.log")},
		"--http: listen":              {"--http", running.Address},
		`"msg":"the gateway failed",`: {"--http", running.Address, "--log-format", "json"},
	} {
		fails(t, want, append([]string{"serve", "--listen", "127.0.0.1:0", "--data-dir", t.TempDir()}, flags...)...)
	}
}

func run(t *testing.T, args ...string) (code int, said string) {
	t.Helper()
	return harness.ExitCode(t, harness.Command(harness.Binary(t), args...))
}

func TestMetrics(t *testing.T) {
	g, conn := start(t)
	mountShop(t, g, orders)
	conn.Exec("table shop.orders")
	conn.ExpectError("table nothing", "42P01")
	conn.Exec("begin")
	harness.Eventually(t, "the catalog has been checked", func() bool { return g.Metrics(t)[`pgweir_catalog_up{catalog="shop",type="postgres"}`] == 1 })
	got := g.Metrics(t)
	for name, want := range map[string]float64{
		"pgweir_statement_duration_seconds_count": 4, "pgweir_rows_sent_total": 5000, `pgweir_statement_errors_total{class="42"}`: 1,
		`pgweir_sessions{state="idle in transaction"}`: 1, `pgweir_catalog_rows_read_total{catalog="shop",type="postgres"}`: 5000,
	} {
		if got[name] != want {
			t.Errorf("%s is %v, want %v", name, got[name], want)
		}
	}
	if status, _ := g.Get(t, "/other"); status != http.StatusNotFound {
		t.Errorf("another path gives %d", status)
	}
}
