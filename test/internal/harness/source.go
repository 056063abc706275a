package harness

import (
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	_ "github.com/mattn/go-sqlite3" // the driver of OpenSQLite
)

// NewSQLite makes a SQLite file from a script, and returns its URL.
func NewSQLite(tb testing.TB, script string) string {
	tb.Helper()
	file := (&url.URL{Scheme: "file", Path: filepath.Join(tb.TempDir(), "source.db")}).String()
	conn := OpenSQLite(tb, file)
	defer conn.Close()
	conn.Exec(script)
	return file
}

// OpenSQLite opens the file at a URL until the test ends.
func OpenSQLite(tb testing.TB, url string) *SourceConn {
	tb.Helper()
	db, err := sql.Open("sqlite3", url)
	Must(tb, err)
	return newSourceConn(tb, db)
}

// SourceConn is a session on a MariaDB server or a SQLite file, whose methods fail its test.
type SourceConn struct {
	DB *sql.DB
	tb testing.TB
}

func newSourceConn(tb testing.TB, db *sql.DB) *SourceConn {
	db.SetMaxOpenConns(1)
	c := &SourceConn{DB: db, tb: tb}
	tb.Cleanup(c.Close)
	return c
}

// Close logs out.
func (c *SourceConn) Close() { _ = c.DB.Close() }

// Exec runs statements, which must succeed.
func (c *SourceConn) Exec(script string, args ...any) {
	c.tb.Helper()
	if _, err := c.DB.Exec(script, args...); err != nil {
		c.tb.Fatalf("%.200s: %v", script, err)
	}
}

// Query returns a query's rows, spelled as Conn.Try does.
func (c *SourceConn) Query(query string) string {
	c.tb.Helper()
	rows, err := c.DB.Query(query)
	Must(c.tb, err)
	defer rows.Close()
	columns, err := rows.Columns()
	var lines []string
	for err == nil && rows.Next() {
		values, targets, texts := make([]sql.NullString, len(columns)), make([]any, len(columns)), make([]string, len(columns))
		for i := range values {
			targets[i] = &values[i]
		}
		err = rows.Scan(targets...)
		for i, value := range values {
			if texts[i] = value.String; !value.Valid {
				texts[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	Must(c.tb, errors.Join(err, rows.Err()))
	return strings.Join(lines, "\n")
}

var fetchedRows = regexp.MustCompile(`Source \S+: rows=(\d+)`)

// FetchedOnly reports whether EXPLAIN ANALYZE shows one query to a source, which gave as many rows as an answer has.
func FetchedOnly(explained, answer string) bool {
	found, rows := fetchedRows.FindAllStringSubmatch(explained, -1), strings.Count(answer, "\n")+min(len(answer), 1)
	return len(found) == 1 && found[0][1] == strconv.Itoa(rows)
}

// SentSQL returns the first query that EXPLAIN shows for a source.
func SentSQL(explained string) string {
	_, sent, _ := strings.Cut(explained, "SQL: ")
	sent, _, _ = strings.Cut(sent, "\n")
	return sent
}
