package mysql

import (
	"errors"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// codes goes by the server's error numbers, since its own SQLSTATEs are mostly HY000 or 42000.
var codes = map[uint16]sqlerr.Code{
	1062: sqlerr.UniqueViolation, 1586: sqlerr.UniqueViolation, 1048: sqlerr.NotNullViolation, 1364: sqlerr.NotNullViolation,
	1216: sqlerr.ForeignKeyViolation, 1217: sqlerr.ForeignKeyViolation, 1451: sqlerr.ForeignKeyViolation, 1452: sqlerr.ForeignKeyViolation,
	3819: sqlerr.CheckViolation, 4025: sqlerr.CheckViolation, 1369: sqlerr.WithCheckOptionViolation,

	1264: sqlerr.NumericValueOutOfRange, 1690: sqlerr.NumericValueOutOfRange, 1916: sqlerr.NumericValueOutOfRange,
	167: sqlerr.NumericValueOutOfRange, 1406: sqlerr.StringDataRightTruncation, 1265: sqlerr.InvalidTextRepresentation,
	1292: sqlerr.DatetimeFieldOverflow, 1366: sqlerr.UntranslatableCharacter, 1977: sqlerr.UntranslatableCharacter,
	3140: sqlerr.InvalidTextRepresentation, 1365: sqlerr.DivisionByZero, 1242: sqlerr.CardinalityViolation,

	1146: sqlerr.UndefinedTable, 1051: sqlerr.UndefinedTable, 4092: sqlerr.UndefinedTable, 1054: sqlerr.UndefinedColumn,
	1091: sqlerr.UndefinedColumn, 1049: sqlerr.InvalidSchemaName, 1008: sqlerr.InvalidSchemaName,
	1050: sqlerr.DuplicateTable, 1061: sqlerr.DuplicateTable, 1060: sqlerr.DuplicateColumn, 1007: sqlerr.DuplicateSchema,
	1347: sqlerr.WrongObjectType, 1965: sqlerr.WrongObjectType, 3105: sqlerr.GeneratedAlways, 1906: sqlerr.GeneratedAlways,
	1102: sqlerr.InvalidName, 1103: sqlerr.InvalidName, 1166: sqlerr.InvalidName, 1300: sqlerr.InvalidName, 1059: sqlerr.NameTooLong,
	1288: sqlerr.ObjectNotInPrerequisiteState, 1471: sqlerr.ObjectNotInPrerequisiteState, 1356: sqlerr.ObjectNotInPrerequisiteState,
	3730: sqlerr.DependentObjectsStillExist, 1701: sqlerr.FeatureNotSupported, 1235: sqlerr.FeatureNotSupported,
	1093: sqlerr.FeatureNotSupported, 1443: sqlerr.FeatureNotSupported, 1137: sqlerr.FeatureNotSupported,
	1005: sqlerr.InvalidTableDefinition, 1075: sqlerr.InvalidTableDefinition, 1170: sqlerr.InvalidTableDefinition,
	1044: sqlerr.InsufficientPrivilege, 1142: sqlerr.InsufficientPrivilege, 1143: sqlerr.InsufficientPrivilege, 1227: sqlerr.InsufficientPrivilege,

	1290: sqlerr.ReadOnlySQLTransaction, 1792: sqlerr.ReadOnlySQLTransaction, 1036: sqlerr.ReadOnlySQLTransaction,
	1213: sqlerr.TRDeadlockDetected, 1020: sqlerr.TRSerializationFailure, 1412: sqlerr.TRSerializationFailure, 1205: sqlerr.LockNotAvailable,
	1317: sqlerr.QueryCanceled, 1969: sqlerr.QueryCanceled, 3024: sqlerr.QueryCanceled, 1021: sqlerr.DiskFull, 1114: sqlerr.DiskFull,
	1071: sqlerr.ProgramLimitExceeded, 1118: sqlerr.ProgramLimitExceeded, 1301: sqlerr.ProgramLimitExceeded,
	// After one of these a query starts again with plain scans.
	1116: sqlerr.StatementTooComplex, 1117: sqlerr.TooManyColumns, 1436: sqlerr.StatementTooComplex, 1473: sqlerr.StatementTooComplex,
	1038: sqlerr.StatementTooComplex, 1153: sqlerr.StatementTooComplex,
}

// The numbers of errors that end a connection, and of the overflow by which our own SQL raises one.
const serverShutdown, connectionKilled, overflow = 1053, 1927, 1690

// failWhere is a template for a column that raises an error where a condition holds. MySQL has no function that does,
// but EXP overflows, and that error quotes its argument.
func failWhere(cond, value, label string) string {
	return "IF(EXP(SIGN(LENGTH('unreadable " + label + "')) * 1000 * (" + cond + ")), " + value + ", NULL)"
}

var raised = regexp.MustCompile(`^DOUBLE value is out of range in 'exp\([^']*'(?:(division by zero|long text)|unreadable (\w+) ([^']*))`)

func (s *source) Translate(err error) error {
	remote, ok := errors.AsType[*mysql.MySQLError](err)
	if errors.Is(err, mysql.ErrPktTooLarge) {
		return sqlerr.New(sqlerr.StatementTooComplex, `the statement is too long for catalog "%s"`, s.name)
	} else if !ok || remote.Number == serverShutdown || remote.Number == connectionKilled {
		return sqlsource.Lost(s.name, err)
	}
	if own := raised.FindStringSubmatch(remote.Message); remote.Number == overflow && own != nil {
		switch own[1] {
		case "division by zero":
			return sqlerr.New(sqlerr.DivisionByZero, "division by zero")
		case "long text":
			return sqlerr.New(sqlerr.ProgramLimitExceeded, `a result of || is longer than the max_allowed_packet of catalog "%s"`, s.name).
				WithHint("Raise that limit, or SET gateway.pushdown = off.")
		}
		return s.unreadable(fault(own[2]), sqldb.Unlabel(own[3]))
	}
	code, known := codes[remote.Number]
	if !known {
		code = sqlerr.SystemError
	}
	if code == sqlerr.UndefinedTable || code == sqlerr.UndefinedColumn {
		s.Refresh() // The planner's SQL fitted the cached tables.
	}
	if remote.Number == overflow { // the message would quote the planner's SQL
		return sqlerr.New(code, "integer out of range")
	}
	return sqlerr.New(code, `in catalog "%s": %s`, s.name, strings.ToValidUTF8(remote.Message, "?")).WithDetail("The source's error number is %d.", remote.Number)
}

// fault is a way in which a stored value is none of its column's type.
type fault string

const (
	zeroDate   fault = "date"
	longTime   fault = "time"
	notBoolean fault = "boolean"
	notText    fault = "text"
)

func (s *source) unreadable(f fault, origin string) *sqlerr.Error {
	holds := func(code sqlerr.Code, what string) *sqlerr.Error {
		return sqlerr.New(code, `%s of catalog "%s" holds %s`, sqldb.ColumnCalled(origin), s.name, what)
	}
	switch f {
	case zeroDate:
		return holds(sqlerr.DatetimeFieldOverflow, "a zero date, or another that no calendar has").
			WithHint("To read such dates as NULL, give the catalog the option ZERO_DATES = 'null'.")
	case longTime:
		return holds(sqlerr.DatetimeFieldOverflow, "a time that is negative or beyond 24:00").WithHint("Read it through a view that casts it to CHAR.")
	case notBoolean:
		return holds(sqlerr.DataException, "a number other than 0 and 1, which is no boolean").
			WithHint("To read TINYINT(1) as a number, give the catalog the option TINYINT1 = 'smallint'.")
	case notText:
		return holds(sqlerr.CharacterNotInRepertoire, "text with a NUL character or with invalid UTF-8")
	}
	s.Refresh()
	return holds(sqlerr.DataException, "a value that does not fit its type").WithHint("The table may have just changed. Run the statement again.")
}
