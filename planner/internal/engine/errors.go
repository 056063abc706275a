package engine

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/engine/lower"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func failureNumber(err error) (n int, ok bool) {
	_, message, _ := strings.Cut(err.Error(), "Error: ")
	_, err = fmt.Sscanf(message, failureFormat, &n)
	return n, err == nil
}

// errUnfit marks a failure after which an instance is not trusted with another query.
var errUnfit = errors.New("the local engine failed")

// translate words an error of DuckDB's as PostgreSQL would. Its own wording goes only to the log.
func translate(err error) error {
	outOfMemory := sqlerr.New(sqlerr.OutOfMemory, "out of memory").WithHint("Start the gateway with a higher --memory-limit.")
	if errors.Is(err, duck.ErrOutOfMemory) {
		return outOfMemory
	}
	failure, ok := errors.AsType[*duck.Error](err)
	if !ok {
		return err
	}
	// Only the first line is DuckDB's own; the rest may quote the query.
	message, _, _ := strings.Cut(failure.Message, "\n")
	outOfRange := func(what string) error { return sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", what) }
	unplannable := sqlerr.Unsupported("this use of a correlated subquery or lateral join across sources")
	for _, known := range []struct {
		kind, detail string
		err          error
	}{
		{"Out of Memory", "", outOfMemory},
		{"Out of Range", "INT16", outOfRange("smallint")},
		{"Out of Range", "INT32", outOfRange("integer")},
		{"Out of Range", "INT64", outOfRange("bigint")},
		{"Out of Range", "HUGEINT", kernel.ErrOverflow},
		{"Conversion", "INT128", outOfRange("bigint")},
		{"Conversion", "", sqlerr.New(sqlerr.DatetimeFieldOverflow, "timestamp out of range")},
		{"Invalid Input", "More than one row", lower.TooManyRows()},
		{"IO", "", sqlerr.New(sqlerr.DiskFull, "could not write the query's temporary files")},
		{"", "expression depth", sqlerr.New(sqlerr.StatementTooComplex, "statement is too complex for the local engine")},
		{"Not implemented", "", unplannable},
		{"Binder", "orrelated", unplannable},
		{"Binder", "LATERAL", unplannable},
	} {
		if strings.HasPrefix(message, known.kind) && strings.Contains(message, known.detail) {
			slog.Debug("local engine error", "error", message)
			return known.err
		}
	}
	slog.Error("local engine failed", "error", message)
	return sqlerr.New(sqlerr.InternalError, "%w; the gateway's log has the cause", errUnfit)
}
