// Package oracle asks PostgreSQL and the gateway the same question, and says how their answers differ.
package oracle

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// Format is how result values travel. Text uses the simple protocol, and Binary the extended one.
type Format int16

// The formats, by their codes on the wire.
const (
	Text Format = iota
	Binary
)

// Answer is what a server made of a query.
type Answer struct {
	// Columns has the name, type and type modifier of each column.
	Columns []string
	// Rows has each row's values, quoted.
	Rows []string
	Err  *pgconn.PgError
}

// Ask runs a query. An error that the server reports is an answer; losing the server is not.
func Ask(conn *pgconn.PgConn, query string, format Format) (answer Answer, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	if format == Binary {
		err = answer.read(conn.ExecParams(ctx, query, nil, nil, nil, []int16{int16(format)}))
	} else {
		results := conn.Exec(ctx, query)
		for results.NextResult() {
			_ = answer.read(results.ResultReader()) // Close returns the same error
		}
		err = results.Close()
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return Answer{Err: failure}, nil
	}
	return answer, err
}

func (a *Answer) read(result *pgconn.ResultReader) error {
	fields := result.FieldDescriptions()
	a.Columns = columns(fields)
	for result.NextRow() {
		values := make([]string, len(result.Values()))
		for i, value := range result.Values() {
			values[i] = quote(fields[i], value)
		}
		a.Rows = append(a.Rows, strings.Join(values, " "))
	}
	_, err := result.Close()
	return err
}

func columns(fields []pgconn.FieldDescription) (described []string) {
	for _, f := range fields {
		described = append(described, fmt.Sprintf("%s:%d(%d)", f.Name, f.DataTypeOID, f.TypeModifier))
	}
	return described
}

// quote spells a value. The bits of a NaN depend on the processor, and so do not count.
func quote(field pgconn.FieldDescription, value []byte) string {
	switch raw := Format(field.Format) == Binary; {
	case value == nil:
		return "NULL"
	case raw && field.DataTypeOID == pgtype.Float8OID && math.IsNaN(math.Float64frombits(binary.BigEndian.Uint64(value))),
		raw && field.DataTypeOID == pgtype.Float4OID && math.IsNaN(float64(math.Float32frombits(binary.BigEndian.Uint32(value)))):
		return "NaN"
	case raw && isArray(field.DataTypeOID):
		value = withoutIdleNullFlag(value)
	}
	return strconv.Quote(string(value))
}

// Describe returns the columns of a prepared query. PostgreSQL may give others when it runs the query:
// if its planner reduces a CASE to one branch, it reports the type modifier of that branch.
func Describe(conn *pgconn.PgConn, query string) ([]string, error) {
	statement, err := conn.Prepare(context.Background(), "", query, nil)
	if err != nil {
		return nil, err
	}
	return columns(statement.Fields), nil
}

// Failed reports whether the answer is an error of a SQLSTATE, or of a class of them.
func (a Answer) Failed(code string) bool { return a.Err != nil && strings.HasPrefix(a.Err.Code, code) }

// Refused reports whether the server said that it does not support the query.
func (a Answer) Refused() bool { return a.Failed("0A000") }

// FailedOnData reports whether the answer is an error that a value caused.
func (a Answer) FailedOnData() bool { return a.Failed("22") || a.Failed("21000") }

// String sums the answer up.
func (a Answer) String() string {
	if a.Err != nil {
		return fmt.Sprintf("error %s at %d: %s", a.Err.Code, a.Err.Position, a.Err.Message)
	}
	return fmt.Sprintf("%d rows", len(a.Rows))
}
