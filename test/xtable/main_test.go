// Package xtable_test tries secondary indexes on Iceberg and Delta tables, on disk and in S3.
package xtable_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// lake is a gateway with the catalog c, and a session in its schema s.
type lake struct {
	*harness.Conn
	t       testing.TB
	gateway *harness.Gateway
	// root is the catalog's folder, if that is on disk.
	format, root, connection string
	options                  harness.GatewayOptions
}

func onDisk(t testing.TB, format string) *lake {
	root := t.TempDir()
	return lake{t: t, format: format, root: root, connection: "URL = 'file://" + root + "'"}.start()
}

func inS3(t testing.TB, format string) *lake {
	server := harness.SharedS3(t)
	return lake{t: t, format: format, connection: server.Connection("s3://" + server.NewBucket(t) + "/lake")}.start()
}

// inEachFormat runs a test on a lake of each format.
func inEachFormat(t *testing.T, open func(testing.TB, string) *lake, test func(*testing.T, *lake)) {
	for _, format := range []string{"iceberg", "delta"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			test(t, open(t, format))
		})
	}
}

// start returns the same lake on a gateway of its own.
func (l lake) start() *lake {
	l.gateway = harness.StartGateway(l.t, l.options)
	l.gateway.Connect(l.t, "gateway").Exec("CREATE CATALOG c TYPE = " + l.format + " CONNECTION = (" + l.connection + "); CREATE SCHEMA IF NOT EXISTS c.s")
	l.Conn = l.session()
	return &l
}

func (l *lake) session() *harness.Conn {
	conn := l.gateway.Connect(l.t, "c")
	conn.Exec("SET search_path = s")
	return conn
}

// columns are those of the table t. Each is a function of id, except for v.
const columns = `id bigint, small smallint, "Name" text, code varchar(9), day date, uid uuid, v int`

// fill adds files to t. File f has the ids f, f + 100 … f + 900, so that no statistics rule it out for one between.
func (l *lake) fill(from, to int) {
	for f := from; f < to; f++ {
		l.Exec(fmt.Sprintf(`INSERT INTO t SELECT g, g, 'n' || g %% 1000 / 100 || '-' || g, lpad(g::text, 4, '0'), date '2000-01-01' + g - 500,
			(lpad(g::text, 8, '0') || '-0000-0000-0000-000000000000')::uuid, 0 FROM generate_series(%d, 999, 100) g UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL, 1`, f))
	}
}

// indexed makes t of ten files, with the index i of id.
func (l *lake) indexed(options string) {
	l.Exec("CREATE TABLE t (" + columns + ") " + options)
	l.fill(0, 10)
	l.Exec("CREATE INDEX i ON c.s.t USING xtable (id)")
}

var filesLine = regexp.MustCompile(`files: (\d+) of (\d+)`)

// filesRead returns how many files the scan of the most files reads. EXPLAIN does not run a change.
func (l *lake) filesRead(statement string) (read int) {
	l.t.Helper()
	explain, most := "EXPLAIN ", -1
	if strings.HasPrefix(statement, "SELECT") {
		explain += "ANALYZE "
	}
	for _, match := range filesLine.FindAllStringSubmatch(l.Exec(explain+statement), -1) {
		if all, _ := strconv.Atoi(match[2]); all > most {
			most = all
			read, _ = strconv.Atoi(match[1])
		}
	}
	return read
}

// reads checks how many files a query reads, and that the index changes none of its rows.
func (l *lake) reads(query string, files int) {
	l.t.Helper()
	l.Exec("SET xtable.use_index = off")
	want := l.Exec(query)
	l.Exec("RESET xtable.use_index")
	l.Expect(query, want)
	if got := l.filesRead(query); got != files {
		l.t.Errorf("%s: read %d files, want %d\n%s", query, got, files, l.Exec("EXPLAIN ANALYZE "+query))
	}
}

// notices checks the notices that a statement brings: one with some text, or for no text none.
func (l *lake) notices(statement, text string) {
	l.t.Helper()
	l.Notices = nil
	l.Exec(statement)
	if len(l.Notices) != min(len(text), 1) || text != "" && !strings.Contains(l.Notices[0].Message, text) {
		l.t.Errorf("%s: got the notices %+v, want %q", statement, l.Notices, text)
	}
}

// segments returns the files of t's indexes.
func (l *lake) segments() []string {
	files, err := filepath.Glob(l.root + "/s/t/_xtable/*/*")
	harness.Must(l.t, err)
	return files
}
