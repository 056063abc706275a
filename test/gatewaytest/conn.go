package gatewaytest

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// Conn is a session whose methods fail its test. Rows are spelled a line each, with values joined by | and NULL as NULL.
// For more than it offers, give Gateway.URL to any driver.
type Conn struct {
	pg *pgconn.PgConn
	tb testing.TB
}

// Connect logs in as the superuser until the test ends.
func (g *Gateway) Connect(tb testing.TB) *Conn {
	tb.Helper()
	conn, err := pgconn.Connect(tb.Context(), g.URL("postgres"))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = conn.Close(context.Background()) })
	return &Conn{conn, tb}
}

// Try sends statements in one message, and returns the rows of the last.
func (c *Conn) Try(sql string) (string, error) {
	results, err := c.pg.Exec(context.Background(), sql).ReadAll()
	if err != nil || len(results) == 0 {
		return "", err
	}
	return spell(results[len(results)-1]), nil
}

// Exec is Try for statements that must succeed.
func (c *Conn) Exec(sql string) string {
	c.tb.Helper()
	rows, err := c.Try(sql)
	if err != nil {
		c.tb.Fatalf("%s: %v", sql, err)
	}
	return rows
}

// Extended runs one statement in the extended protocol, as drivers do, and returns its rows.
func (c *Conn) Extended(sql string, args ...string) string {
	c.tb.Helper()
	values := make([][]byte, len(args))
	for i, arg := range args {
		values[i] = []byte(arg)
	}
	if _, err := c.pg.Prepare(context.Background(), "", sql, nil); err != nil {
		c.tb.Fatalf("%s: %v", sql, err)
	}
	result := c.pg.ExecPrepared(context.Background(), "", values, nil, nil).Read()
	if result.Err != nil {
		c.tb.Fatalf("%s: %v", sql, result.Err)
	}
	return spell(result)
}

// Tag runs one statement that must succeed, and returns its command tag, such as "INSERT 0 2".
func (c *Conn) Tag(sql string) string {
	c.tb.Helper()
	result := c.pg.ExecParams(context.Background(), sql, nil, nil, nil, nil).Read()
	if result.Err != nil {
		c.tb.Fatalf("%s: %v", sql, result.Err)
	}
	return result.CommandTag.String()
}

// CopyFrom runs a COPY FROM STDIN that must succeed.
func (c *Conn) CopyFrom(sql, data string) {
	c.tb.Helper()
	if _, err := c.pg.CopyFrom(context.Background(), strings.NewReader(data), sql); err != nil {
		c.tb.Fatalf("%s: %v", sql, err)
	}
}

// CopyTo runs a COPY TO STDOUT that must succeed, and returns its data.
func (c *Conn) CopyTo(sql string) string {
	c.tb.Helper()
	var data strings.Builder
	if _, err := c.pg.CopyTo(context.Background(), &data, sql); err != nil {
		c.tb.Fatalf("%s: %v", sql, err)
	}
	return data.String()
}

// Expect checks the rows of Try.
func (c *Conn) Expect(sql, want string) {
	c.tb.Helper()
	if got, err := c.Try(sql); err != nil {
		c.tb.Errorf("%s: %v", sql, err)
	} else if got != want {
		c.tb.Errorf("%s:\ngot  %q\nwant %q", sql, got, want)
	}
}

// Failure is an error as the client was told it.
type Failure struct {
	Code, Message, Detail, Hint string
	// Position counts the characters of the message from 1, and is 0 if the error has none.
	Position int
}

// ExpectError checks that Try fails with a SQLSTATE, or one of a class such as "42", and returns the error.
func (c *Conn) ExpectError(sql, code string) Failure {
	c.tb.Helper()
	rows, err := c.Try(sql)
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || !strings.HasPrefix(failure.Code, code) {
		c.tb.Errorf("%s: got %q and the error %v, want the error %s", sql, rows, err, code)
		return Failure{}
	}
	return Failure{failure.Code, failure.Message, failure.Detail, failure.Hint, int(failure.Position)}
}

func spell(result *pgconn.Result) string {
	lines := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		values := make([]string, len(row))
		for j, value := range row {
			if values[j] = string(value); value == nil {
				values[j] = "NULL"
			}
		}
		lines[i] = strings.Join(values, "|")
	}
	return strings.Join(lines, "\n")
}
