package trino

import (
	"errors"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/pgweir/pgweir/connectors/internal/stall"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// codes goes by the names of Trino's errors, which have no SQLSTATEs.
var codes = map[string]sqlerr.Code{
	"DIVISION_BY_ZERO": sqlerr.DivisionByZero, "NUMERIC_VALUE_OUT_OF_RANGE": sqlerr.NumericValueOutOfRange,
	"SUBQUERY_MULTIPLE_ROWS": sqlerr.CardinalityViolation, "INVALID_CAST_ARGUMENT": sqlerr.DataException,

	"CATALOG_NOT_FOUND": sqlerr.InvalidCatalogName, "SCHEMA_NOT_FOUND": sqlerr.InvalidSchemaName,
	"TABLE_NOT_FOUND": sqlerr.UndefinedTable, "COLUMN_NOT_FOUND": sqlerr.UndefinedColumn, "PERMISSION_DENIED": sqlerr.InsufficientPrivilege,

	"USER_CANCELED": sqlerr.QueryCanceled, "ADMINISTRATIVELY_KILLED": sqlerr.QueryCanceled, "ADMINISTRATIVELY_PREEMPTED": sqlerr.QueryCanceled,
	"ABANDONED_QUERY": sqlerr.QueryCanceled, "EXCEEDED_TIME_LIMIT": sqlerr.QueryCanceled,
	"EXCEEDED_GLOBAL_MEMORY_LIMIT": sqlerr.OutOfMemory, "EXCEEDED_LOCAL_MEMORY_LIMIT": sqlerr.OutOfMemory, "CLUSTER_OUT_OF_MEMORY": sqlerr.OutOfMemory,
	"SERVER_STARTING_UP": sqlerr.CannotConnectNow, "SERVER_SHUTTING_DOWN": sqlerr.CannotConnectNow,

	"REMOTE_TASK_ERROR": sqlerr.ConnectionFailure, "REMOTE_TASK_MISMATCH": sqlerr.ConnectionFailure, "REMOTE_HOST_GONE": sqlerr.ConnectionFailure,
	"TOO_MANY_REQUESTS_FAILED": sqlerr.ConnectionFailure, "PAGE_TRANSPORT_ERROR": sqlerr.ConnectionFailure,
	"PAGE_TRANSPORT_TIMEOUT": sqlerr.ConnectionFailure, "NO_NODES_AVAILABLE": sqlerr.ConnectionFailure,

	// After one of these a query starts again, with less for the cluster to do.
	"NOT_SUPPORTED": sqlerr.StatementTooComplex, "COMPILER_ERROR": sqlerr.StatementTooComplex, "OPTIMIZER_TIMEOUT": sqlerr.StatementTooComplex,
	"QUERY_TEXT_TOO_LARGE": sqlerr.StatementTooComplex, "QUERY_HAS_TOO_MANY_STAGES": sqlerr.StatementTooComplex,
	"TOO_MANY_ARGUMENTS": sqlerr.StatementTooComplex, "TOO_MANY_GROUPING_SETS": sqlerr.StatementTooComplex,
	"QUERY_EXCEEDED_COMPILER_LIMIT": sqlerr.StatementTooComplex, "INVALID_WINDOW_FRAME": sqlerr.StatementTooComplex,
}

var (
	// raised is an error of our own SQL.
	raised = regexp.MustCompile(`^(\d{5}): (.*)`)
	// beyondLimits are the errors of values that PostgreSQL has room for, such as long numbers, NaN and infinite dates.
	beyondLimits = regexp.MustCompile(`(?i)decimal overflow|cannot cast .* to decimal|value is out of range|string is too large|` +
		`too large \(stack overflow|bad value for type BigDecimal|millis overflow|exceeds MAX_INT|is less than MIN_INT`)
)

// translate turns the driver's error into what the client sees. started says that the cluster had taken the query.
func (s *source) translate(err error, started bool) error {
	if remote, ok := errors.AsType[*trino.ErrTrino](err); ok {
		return s.reported(remote)
	}
	if errors.Is(err, trino.ErrQueryCancelled) {
		return sqlerr.New(sqlerr.QueryCanceled, `the query was cancelled in catalog "%s"`, s.name)
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok || strings.HasPrefix(err.Error(), "cannot load timezone") {
		return sqlerr.New(sqlerr.DatetimeFieldOverflow, `catalog "%s" returned a date or a time that cannot be read: %v`, s.name, err).
			WithDetail("Only the years from 1 BC to 9999 are read from Trino.")
	}
	if failed, ok := errors.AsType[*trino.ErrQueryFailed](err); ok && (failed.StatusCode == http.StatusUnauthorized || failed.StatusCode == http.StatusForbidden) {
		return sqlerr.New(sqlerr.SqlclientUnableToEstablishSqlconnection, `could not log in to catalog "%s": %.200v`, s.name, failed.Reason)
	}
	if request, ok := errors.AsType[*url.Error](err); ok { // its address would let anyone read the query's results
		err = request.Err
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = stall.ErrStalled
	}
	if started {
		return sqlsource.Lost(s.name, err)
	}
	return sqlsource.Unreachable(s.name, err)
}

func (s *source) reported(remote *trino.ErrTrino) error {
	code, known := codes[remote.ErrorName]
	own := raised.FindStringSubmatch(remote.Message)
	switch {
	case own != nil && remote.ErrorName == "GENERIC_USER_ERROR" && sqlerr.Code(own[1]) != sqlerr.StatementTooComplex:
		return sqlerr.New(sqlerr.Code(own[1]), "%s", own[2])
	case own != nil && remote.ErrorName == "GENERIC_USER_ERROR":
		code, remote.Message = sqlerr.StatementTooComplex, own[2]
	case beyondLimits.MatchString(remote.Message):
		code = sqlerr.StatementTooComplex
	case strings.Contains(remote.Message, "snapshot ID does not exist"):
		code = sqlerr.TRSerializationFailure
	case code == sqlerr.DivisionByZero:
		return sqlerr.New(code, "division by zero")
	case code == sqlerr.DataException && strings.HasPrefix(remote.Message, "Cannot cast '") && strings.Contains(remote.Message, "INT"):
		code = sqlerr.NumericValueOutOfRange
	case code == sqlerr.UndefinedTable || code == sqlerr.UndefinedColumn:
		s.Refresh() // The planner's SQL fitted the cached tables.
	case !known && remote.ErrorType == "INSUFFICIENT_RESOURCES":
		code = sqlerr.InsufficientResources
	case !known:
		code = sqlerr.SystemError
	}
	failure := sqlerr.New(code, `in catalog "%s": %s`, s.name, remote.Message).WithDetail("Trino's error is %s.", remote.ErrorName)
	switch code {
	case sqlerr.ConnectionFailure:
		return failure.WithHint("The cluster has lost a worker, or has none. The statement can be run again.")
	case sqlerr.StatementTooComplex:
		return failure.WithHint("SET gateway.pushdown = off leaves the computing to the gateway.")
	}
	return failure
}
