package sqldb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/spool"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// insertBytes is the size from which an INSERT is sent. It is well below any server's limit on a packet.
const insertBytes = 256 << 10

func (t *Transaction) Load(ctx context.Context, table plan.Table, ordinals []int, rows catalog.Load) (int64, error) {
	d, name := t.conn.Dialect(), table.Name()
	columns, names := make([]plan.TableColumn, len(ordinals)), make([]string, len(ordinals))
	for i, ordinal := range ordinals {
		columns[i] = table.Schema().Columns[ordinal]
		names[i] = d.QuoteName(columns[i].Name)
	}
	t.Changed = true
	count, err := t.insert(ctx, d.QuoteName(name.Namespace)+"."+d.QuoteName(name.Table)+" ("+strings.Join(names, ", ")+")", columns, rows)
	t.loaded += count
	return count, err
}

// Grown reports whether the transaction has loaded so many rows that the cached estimates are of no more use.
func (t *Transaction) Grown() bool { return t.loaded >= 100 }

func (t *Transaction) Stage(ctx context.Context, name string, rows catalog.Load) error {
	d := t.conn.Dialect()
	var statements, declared []string
	for i, column := range rows.Columns {
		if d.TypeName(column) == "" {
			return sqlerr.Unsupported(`copying values of type %s to catalog "%s"`, column, t.catalogName)
		}
		declared = append(declared, fmt.Sprintf("c%d %s", i+1, d.TypeName(column)))
	}
	if len(declared) == 0 {
		declared = []string{"c1 INT"}
	}
	if t.sql.Staging != nil {
		statements = append(statements, t.sql.Staging(rows.Target))
	}
	table := d.TemporaryTable(name)
	t.staged = append(t.staged, table)
	if _, err := t.Run(ctx, append(statements, "CREATE TEMPORARY TABLE "+table+" ("+strings.Join(declared, ", ")+")")...); err != nil {
		return err
	}
	t.locking.Store(rows.Locks)
	defer t.locking.Store(false)
	_, err := t.insert(ctx, table, make([]plan.TableColumn, len(rows.Columns)), rows)
	return err
}

// insert sends rows as literals, many to a statement.
func (t *Transaction) insert(ctx context.Context, target string, columns []plan.TableColumn, rows catalog.Load) (count int64, err error) {
	// Rows that are read from the source must not meet those that are written.
	held := spool.Rows{Spool: spool.New(ctx)}
	defer held.Close()
	var sql []byte
	send := func() (err error) {
		if len(sql) > 0 && rows.ReadsSource {
			_, err = held.Write(spool.AppendRow(nil, [][]byte{sql}))
		} else if len(sql) > 0 {
			_, err = t.Run(ctx, string(sql))
		}
		sql = sql[:0]
		return err
	}
	values := make([]string, len(columns))
	err = rows.Produce(func(row []types.Datum) (err error) {
		for i, column := range columns {
			if values[i], err = t.literal(column, rows.Columns[i], row[i]); err != nil {
				return err
			}
		}
		if count++; len(sql) == 0 {
			sql = append(sql, "INSERT INTO "+target+" VALUES ("...)
		} else {
			sql = append(sql, ", ("...)
		}
		if sql = append(append(sql, cmp.Or(strings.Join(values, ", "), "NULL")...), ')'); len(sql) >= insertBytes {
			return send()
		}
		return nil
	})
	if err == nil {
		err = send()
	}
	for err == nil {
		statement, readErr := held.Next()
		if errors.Is(readErr, io.EOF) {
			break
		} else if err = readErr; err == nil {
			_, err = t.Run(ctx, string(statement[0]))
		}
	}
	return count, err
}

// literal spells a value as an assignment to a column would leave it.
func (t *Transaction) literal(column plan.TableColumn, of types.Type, value types.Datum) (_ string, err error) {
	if value == nil {
		return "NULL", nil
	}
	if column.Type.OID == of.OID && column.Type.Mod != types.NoMod {
		if value, err = column.Type.Constrain(value, false); err != nil {
			return "", err
		}
	}
	sql := t.conn.Dialect().Literal(of, value)
	if sql == "" {
		code := sqlerr.DatetimeFieldOverflow
		switch value.(type) {
		case float64, numeric.Value:
			code = sqlerr.NumericValueOutOfRange
		}
		return "", sqlerr.New(code, `catalog "%s" cannot hold the %s %.80s`, t.catalogName, of.OID, of.Codec().AppendText(nil, value, types.DefaultFormat()))
	}
	return strings.ReplaceAll(cmp.Or(column.Forms.Store, "$1"), "$1", sql), nil
}
