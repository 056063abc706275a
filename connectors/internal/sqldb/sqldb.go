// Package sqldb runs the planner's SQL through a driver of database/sql: snapshots, transactions, loads and DDL.
// A connector supplies the Engine.
package sqldb

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"

	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/types"
)

// Engine is what differs between databases.
type Engine interface {
	Dialect() *dialect.Dialect
	// Decoder returns what reads the driver's values, other than NULL, as a type. Its error names the column by origin,
	// which is empty for a computed one. A []byte is valid only during the call.
	Decoder(t types.Type, origin string) func(driver.Value) (types.Datum, error)
	// Translate turns a driver's error into what the client sees.
	Translate(err error) error
}

// Link is a driver's connection, reserved for one user.
type Link interface {
	driver.ExecerContext
	driver.QueryerContext
	// Watch stops the work at the source if ctx ends before done is called. The driver is to be given watched.
	Watch(ctx context.Context) (watched context.Context, done func())
	// Release gives the connection up. One that is not clean may be in any state.
	Release(clean bool)
}

// Conn runs one statement at a time on a Link.
type Conn struct {
	Engine
	Link
}

// Exec runs statements, and returns how many rows the last has changed.
func (c Conn) Exec(ctx context.Context, statements ...string) (changed int64, err error) {
	watched, done := c.Watch(ctx)
	defer done()
	for _, sql := range statements {
		if ctx.Err() != nil {
			return 0, context.Cause(ctx)
		}
		result, err := c.ExecContext(watched, sql, nil)
		if err == nil {
			changed, err = result.RowsAffected()
		}
		if err != nil {
			return 0, c.failure(ctx, err)
		}
	}
	return changed, nil
}

func (c Conn) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return c.Translate(err)
}

// ReadAll runs a query of the connector's own. Values are text, and NULL is empty.
func (c Conn) ReadAll(ctx context.Context, sql string, args ...string) (all [][]string, err error) {
	r, err := c.query(ctx, sql, args)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	for err = r.fetch(); err == nil; err = r.fetch() {
		row := make([]string, len(r.values))
		for i, value := range r.values {
			if bytes, ok := value.([]byte); ok {
				row[i] = string(bytes)
			} else if value != nil {
				row[i] = fmt.Sprint(value)
			}
		}
		all = append(all, row)
	}
	if errors.Is(err, io.EOF) {
		return all, nil
	}
	return nil, err
}

// Runs cuts rows before each one that starts a run.
func Runs(rows [][]string, starts func(previous, row []string) bool) (all [][][]string) {
	for i, row := range rows {
		if i == 0 || starts(rows[i-1], row) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], row)
	}
	return all
}
