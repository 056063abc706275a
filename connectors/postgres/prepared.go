package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// preparedKey is where a connection remembers its prepared statements.
	preparedKey = "prepared"
	maxPrepared = 256
)

// prepared is the statements that one connection has prepared, by their SQL.
type prepared struct {
	bySQL map[string]*pgconn.StatementDescription
	named int
}

func preparedOn(conn *pgconn.PgConn) *prepared {
	p, _ := conn.CustomData()[preparedKey].(*prepared)
	if p == nil {
		p = &prepared{bySQL: map[string]*pgconn.StatementDescription{}}
		conn.CustomData()[preparedKey] = p
	}
	return p
}

// start sends a query. One that repeats is prepared once on each connection.
func start(ctx context.Context, conn *pgconn.PgConn, req request) (*pgconn.ResultReader, error) {
	if !req.repeats {
		return conn.ExecParams(ctx, req.sql, req.params, req.paramTypes, req.paramFormats, req.resultFormats), nil
	}
	p := preparedOn(conn)
	statement := p.bySQL[req.sql]
	if statement == nil || !slices.Equal(statement.ParamOIDs, req.paramTypes) {
		var err error
		if p.named++; p.named%maxPrepared == 0 {
			clear(p.bySQL)
			err = conn.Exec(ctx, "DEALLOCATE ALL").Close()
		}
		if err == nil {
			statement, err = conn.Prepare(ctx, fmt.Sprint("pgweir", p.named), req.sql, req.paramTypes)
		}
		if err != nil {
			return nil, err
		}
		p.bySQL[req.sql] = statement
	}
	return conn.ExecStatement(ctx, statement, req.params, req.paramFormats, req.resultFormats), nil
}

// outdated reports whether a query failed since its prepared statement no longer fits the table, or is gone.
func outdated(err error) bool {
	failure, ok := errors.AsType[*sqlerr.Error](err)
	return ok && (failure.Code == sqlerr.FeatureNotSupported || failure.Code == sqlerr.InvalidSQLStatementName)
}
