package sqlite

import (
	"errors"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

var (
	codes = map[sqlite3.ErrNo]sqlerr.Code{
		sqlite3.ErrBusy: sqlerr.LockNotAvailable, sqlite3.ErrLocked: sqlerr.LockNotAvailable, sqlite3.ErrCorrupt: sqlerr.DataCorrupted,
		sqlite3.ErrReadonly: sqlerr.ReadOnlySQLTransaction, sqlite3.ErrFull: sqlerr.DiskFull, sqlite3.ErrNomem: sqlerr.OutOfMemory,
		sqlite3.ErrTooBig: sqlerr.ProgramLimitExceeded, sqlite3.ErrMismatch: sqlerr.DatatypeMismatch,
		sqlite3.ErrConstraint: sqlerr.IntegrityConstraintViolation,
	}
	// SQLite has one code for every fault in a statement, so these go by the message. The first that it has counts.
	phrases = []struct {
		text string
		code sqlerr.Code
	}{
		{"UNIQUE constraint", sqlerr.UniqueViolation}, {"NOT NULL constraint", sqlerr.NotNullViolation},
		{"FOREIGN KEY constraint", sqlerr.ForeignKeyViolation}, {"CHECK constraint", sqlerr.CheckViolation},
		{"no such table", sqlerr.UndefinedTable}, {"no such view", sqlerr.UndefinedTable}, {"no such index", sqlerr.UndefinedObject},
		{"no such column", sqlerr.UndefinedColumn}, {"has no column named", sqlerr.UndefinedColumn},
		{"already exists", sqlerr.DuplicateTable}, {"already another table", sqlerr.DuplicateTable}, {"duplicate column", sqlerr.DuplicateColumn},
		{"generated column", sqlerr.GeneratedAlways}, {"because it is a view", sqlerr.ObjectNotInPrerequisiteState},
		{"use DROP ", sqlerr.WrongObjectType}, {"ON CONFLICT clause does not match", sqlerr.InvalidColumnReference},
		{"Cannot add a", sqlerr.FeatureNotSupported}, {"cannot drop", sqlerr.FeatureNotSupported},
		{"integer overflow", sqlerr.NumericValueOutOfRange},
		{"Expression tree is too large", sqlerr.StatementTooComplex}, {"at most ", sqlerr.StatementTooComplex},
		{"too many ", sqlerr.StatementTooComplex}, {"parser stack overflow", sqlerr.StatementTooComplex},
		{"Recursion limit", sqlerr.StatementTooComplex}, {"pattern too complex", sqlerr.StatementTooComplex},
	}
)

func (s *source) Translate(err error) error {
	failure, _ := errors.AsType[sqlite3.Error](err)
	switch failure.Code {
	case sqlite3.ErrCantOpen, sqlite3.ErrNotADB, sqlite3.ErrPerm:
		return sqlsource.Unreachable(s.name, err)
	case sqlite3.ErrIoErr:
		return sqlsource.Lost(s.name, err)
	}
	if own := raisedHere(err.Error()); own != nil {
		return own
	}
	code, known := codes[failure.Code]
	if !known {
		code = sqlerr.SystemError
	}
	if failure.Code == sqlite3.ErrError || failure.Code == sqlite3.ErrConstraint {
		for _, phrase := range phrases {
			if strings.Contains(err.Error(), phrase.text) {
				code = phrase.code
				break
			}
		}
	}
	if failure.Code == sqlite3.ErrError && code != sqlerr.StatementTooComplex {
		s.Refresh() // Most likely a table or a column is gone.
	}
	return sqlerr.New(code, `in catalog "%s": %v`, s.name, err)
}

// raisedPrefix starts the message in which SQLite carries an error of one of our functions. A SQLSTATE follows.
const raisedPrefix = "pgweir "

func raise(err error) error {
	e := sqlerr.From(err)
	return errors.New(raisedPrefix + string(e.Code) + " " + e.Message + "\n" + e.Hint)
}

func raisedHere(message string) *sqlerr.Error {
	rest, ours := strings.CutPrefix(message, raisedPrefix)
	code, rest, _ := strings.Cut(rest, " ")
	end := strings.LastIndexByte(rest, '\n')
	if !ours || len(code) != len(sqlerr.DataException) || end < 0 {
		return nil
	}
	return &sqlerr.Error{Code: sqlerr.Code(code), Message: rest[:end], Hint: rest[end+1:]}
}
