package clients

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/jackc/pgx/v5/stdlib" // the driver of database/sql

	"github.com/pgweir/pgweir/test/internal/harness"
)

// pgxClient writes down what it sees.
type pgxClient struct {
	*pgx.Conn
	t    *testing.T
	ctx  context.Context
	seen strings.Builder
}

func TestPgx(t *testing.T) {
	compare(t, func(t *testing.T, to target) string {
		conn, err := pgx.Connect(t.Context(), to.URL(to.database))
		harness.Must(t, err)
		defer conn.Close(t.Context())
		c := &pgxClient{Conn: conn, t: t, ctx: t.Context()}
		harness.Must(t, c.Ping(c.ctx))
		c.queryModes()
		c.copyEveryType()
		c.batches()
		c.transactions()
		c.databaseSQL(to.URL(to.database))
		return c.seen.String()
	})
}

func (c *pgxClient) print(values ...any) { fmt.Fprintln(&c.seen, values...) }

// outcome prints a SQLSTATE, and fails the test on an error that has none.
func (c *pgxClient) outcome(result any, err error) {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		result, err = failure.Code, nil
	}
	harness.Must(c.t, err)
	c.print(result)
}

func (c *pgxClient) values(query string, args ...any) [][]any {
	rows, _ := c.Query(c.ctx, query, args...)
	values, err := pgx.CollectRows(rows, pgx.CollectableRow.Values)
	harness.Must(c.t, err)
	return values
}

func (c *pgxClient) queryModes() {
	c.print("== query modes")
	for mode := pgx.QueryExecModeCacheStatement; mode <= pgx.QueryExecModeSimpleProtocol; mode++ {
		for _, row := range c.values("select * from every_type where id = any($1) and coalesce(c_text, '') <> $2 order by id limit $3", mode, []int32{1, 2, 3}, "it's", 5) {
			c.print(row...)
		}
	}
}

func (c *pgxClient) copyEveryType() {
	c.print("== copy")
	c.outcome(c.Exec(c.ctx, "create table copied (like every_type)"))
	statement, err := c.Prepare(c.ctx, "all", "select * from every_type")
	harness.Must(c.t, err)
	var columns []string
	for _, field := range statement.Fields {
		columns = append(columns, field.Name)
	}
	c.outcome(c.CopyFrom(c.ctx, pgx.Identifier{"public", "copied"}, columns, pgx.CopyFromRows(c.values("all"))))
	c.print(c.values("select copied::text from copied order by id"))
}

func (c *pgxClient) batches() {
	c.print("== batches")
	for _, keys := range [][]int{{1, 2, 3}, {4, 5, 1, 6}} {
		var batch pgx.Batch
		for _, key := range keys {
			batch.Queue(`insert into shop."Mixed Case" values ($1, $2)`, key, fmt.Sprint("w", key))
		}
		c.outcome("sent", c.SendBatch(c.ctx, &batch).Close())
		c.print(c.values(`select * from shop."Mixed Case" order by 1`))
	}
}

func (c *pgxClient) transactions() {
	c.print("== transactions")
	c.outcome("committed", pgx.BeginTxFunc(c.ctx, c.Conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted, AccessMode: pgx.ReadWrite}, func(tx pgx.Tx) error {
		c.outcome(tx.Exec(c.ctx, "delete from shop.customers where id = $1", 1))
		c.outcome("released", pgx.BeginFunc(c.ctx, tx, func(nested pgx.Tx) error {
			_, err := nested.Exec(c.ctx, "update shop.orders set total = $1", -1)
			return err
		}))
		return nil
	}))
	c.print(c.values("select id, total::text from shop.orders"))

	// The driver forgets a statement that has gone stale.
	c.outcome(c.Exec(c.ctx, "select * from numbers where n = $1", 1))
	c.outcome(c.Exec(c.ctx, "alter table numbers drop label"))
	for range 2 {
		c.outcome(c.Exec(c.ctx, "select * from numbers where n = $1", 1))
	}
}

func (c *pgxClient) databaseSQL(url string) {
	c.print("== database/sql")
	db, err := sql.Open("pgx", url)
	harness.Must(c.t, err)
	defer db.Close()
	rows, err := db.QueryContext(c.ctx, "select * from every_type where id = $1", 1)
	harness.Must(c.t, err)
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	harness.Must(c.t, err)
	for _, column := range columns {
		length, _ := column.Length()
		precision, scale, _ := column.DecimalSize()
		c.print(column.Name(), column.DatabaseTypeName(), length, precision, scale)
	}
}
