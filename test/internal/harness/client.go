package harness

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Server is where a gateway or a PostgreSQL server listens. Its superuser is postgres.
type Server struct{ Address, Password string }

// URL returns the address of a database, for a client or for CREATE CATALOG.
func (s Server) URL(database string) string {
	u := url.URL{Scheme: "postgres", User: url.User("postgres"), Host: s.Address, Path: "/" + database, RawQuery: "sslmode=disable"}
	if s.Password != "" {
		u.User = url.UserPassword("postgres", s.Password)
	}
	return u.String()
}

// Conn is a session whose methods fail its test.
type Conn struct {
	*pgconn.PgConn
	// Notices has every notice and warning so far.
	Notices []*pgconn.Notice
	// Patience is how long a query may take.
	Patience time.Duration
	tb       testing.TB
}

// Connect logs in until the test ends.
func (s Server) Connect(tb testing.TB, database string) *Conn {
	tb.Helper()
	conn, err := Dial(tb, s.URL(database))
	Must(tb, err)
	return conn
}

// Dial logs in by a URL, which may have start-up parameters, until the test ends.
func Dial(tb testing.TB, url string) (*Conn, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	c := &Conn{Patience: patience, tb: tb}
	config.OnNotice = func(_ *pgconn.PgConn, notice *pgconn.Notice) { c.Notices = append(c.Notices, notice) }
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if c.PgConn, err = pgconn.ConnectConfig(ctx, config); err != nil {
		return nil, err
	}
	tb.Cleanup(c.Close)
	return c, nil
}

// Close logs out.
func (c *Conn) Close() { _ = c.PgConn.Close(context.Background()) }

// Try sends a simple query, and returns the rows of its last statement: a line each, values joined by |, NULL as NULL.
// Unlike the other methods, it may be called from any goroutine.
func (c *Conn) Try(query string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), c.Patience)
	defer cancel()
	results, err := c.PgConn.Exec(ctx, query).ReadAll()
	if err != nil || len(results) == 0 {
		return "", err
	}
	var lines []string
	for _, row := range results[len(results)-1].Rows {
		values := make([]string, len(row))
		for i, value := range row {
			if values[i] = string(value); value == nil {
				values[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(values, "|"))
	}
	return strings.Join(lines, "\n"), nil
}

// Exec is Try for a query that must succeed.
func (c *Conn) Exec(query string) string {
	c.tb.Helper()
	rows, err := c.Try(query)
	if err != nil {
		c.tb.Fatalf("%.200s: %v", query, err)
	}
	return rows
}

// Expect checks a query's rows, spelled as Try returns them.
func (c *Conn) Expect(query, want string) {
	c.tb.Helper()
	if got := c.Exec(query); got != want {
		c.tb.Errorf("%.200s:\ngot  %q\nwant %q", query, got, want)
	}
}

// ExpectError checks that a query fails with a SQLSTATE or a class of them, and returns the error.
func (c *Conn) ExpectError(query, code string) *pgconn.PgError {
	c.tb.Helper()
	_, err := c.Try(query)
	return RequireCode(c.tb, err, code)
}

// Fails is ExpectError that also looks for some text in the message, the detail or the hint.
func (c *Conn) Fails(query, code, text string) {
	c.tb.Helper()
	err := c.ExpectError(query, code)
	if said := err.Message + " " + err.Detail + " " + err.Hint; !strings.Contains(said, text) {
		c.tb.Errorf("%.200s: the error %q lacks %q", query, said, text)
	}
}

// RequireCode checks that an error is a server's, with a SQLSTATE or a class of them.
func RequireCode(tb testing.TB, err error, code string) *pgconn.PgError {
	tb.Helper()
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || !strings.HasPrefix(failure.Code, code) {
		tb.Fatalf("got the error %v, want SQLSTATE %s", err, code)
	}
	return failure
}
