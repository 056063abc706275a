package postgres

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/spool"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// copyHeader starts binary COPY data: a signature, no flags and no extension.
const copyHeader = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"

func (t *transaction) Load(ctx context.Context, table plan.Table, ordinals []int, rows catalog.Load) (int64, error) {
	names := make([]string, len(ordinals))
	for i, ordinal := range ordinals {
		names[i] = sqlsource.QuoteName(table.Schema().Columns[ordinal].Name)
	}
	name := table.Name()
	return t.copyInto(ctx, sqlsource.QuoteName(name.Namespace)+"."+sqlsource.QuoteName(name.Table)+" ("+strings.Join(names, ", ")+")", rows)
}

func (t *transaction) Stage(ctx context.Context, name string, rows catalog.Load) error {
	d := t.source.Dialect()
	columns := make([]string, len(rows.Columns))
	for i, column := range rows.Columns {
		columns[i] = fmt.Sprintf("c%d %s", i+1, d.TypeName(column))
	}
	table := d.TemporaryTable(name)
	run := func(sql string) error {
		return t.use(ctx, nil, func() error {
			if err := t.wire().Exec(ctx, sql).Close(); err != nil {
				return t.source.translate(ctx, err)
			}
			return nil
		})
	}
	if err := run("CREATE TABLE " + table + " (" + strings.Join(columns, ", ") + ")"); err != nil {
		return err
	}
	t.staged = append(t.staged, table)
	if _, err := t.copyInto(ctx, table, rows); err != nil {
		return err
	}
	return run("ANALYZE " + table)
}

// copyInto streams rows by one binary COPY.
func (t *transaction) copyInto(ctx context.Context, target string, rows catalog.Load) (loaded int64, err error) {
	send := func(data io.Reader) error {
		return t.use(ctx, rows.Format, func() error {
			tag, err := t.wire().CopyFrom(ctx, data, "COPY "+target+" FROM STDIN (FORMAT binary)")
			if loaded = tag.RowsAffected(); err != nil {
				return t.source.translate(ctx, err)
			}
			return nil
		})
	}
	if rows.ReadsSource {
		spool := spool.New(ctx)
		defer spool.Close()
		if err = encode(spool, rows); err == nil {
			err = send(spool.Reader())
		}
		return loaded, err
	}
	// The rows are produced on this goroutine, which may be the only one allowed to read them from the client.
	in, out := io.Pipe()
	sent := make(chan error, 1)
	go func() {
		err := send(in)
		in.CloseWithError(err)
		sent <- err
	}()
	defer func() {
		out.CloseWithError(io.ErrUnexpectedEOF) // after a panic; the source must not take that for the end of the rows
		if sendErr := <-sent; err == nil {
			err = sendErr
		}
	}()
	err = encode(out, rows)
	out.CloseWithError(err)
	return loaded, err
}

func encode(to io.Writer, rows catalog.Load) error {
	out := bufio.NewWriterSize(to, readBuffer)
	encoder := spool.NewEncoder(rows.Columns, nil, nil)
	_, _ = out.WriteString(copyHeader) // a failure sticks
	err := rows.Produce(func(row []types.Datum) error {
		_, err := out.Write(encoder.AppendRow(out.AvailableBuffer(), row))
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
