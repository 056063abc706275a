package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Stored is a relation of the built-in catalog, which keeps its oid through renames.
type Stored interface {
	seal.Interface
	plan.Table
	OID() uint32
	Kind() ddl.Kind
	// ColumnNumbers returns the number of each column, which it keeps while others are added and dropped.
	ColumnNumbers() []int
	// Declaration returns the statement that would make the table anew, for LIKE.
	Declaration() *ddl.CreateTable
}

// StoredView is a view whose query the gateway runs. A materialized one is also a FileTable.
type StoredView interface {
	Stored
	Query() *ddl.StoredQuery
}

// Sequence hands out numbers. No rollback takes them back.
type Sequence interface {
	Stored
	Next() (int64, error)
	// Current returns what Next last gave this session.
	Current() (int64, error)
	Set(value int64, called bool) error
}

// ByOID finds a relation of the built-in catalog, or fails with 42P01.
func (s *Scope) ByOID(_ context.Context, oid uint32) (Stored, error) {
	builtin, err := s.Catalog(BuiltinName)
	if err != nil {
		return nil, err
	}
	if lookup, ok := builtin.lookup.(oidLookup); ok {
		if stored := lookup.ByOID(oid); stored != nil {
			return stored, nil
		}
	}
	return nil, sqlerr.New(sqlerr.UndefinedTable, "could not open relation with OID %d", oid)
}

// LastSequence returns the sequence that last gave the session a number, or nil.
func (s *Scope) LastSequence() (Sequence, error) {
	builtin, err := s.Catalog(BuiltinName)
	if err != nil {
		return nil, err
	}
	if lookup, ok := builtin.lookup.(oidLookup); ok {
		return lookup.LastSequence(), nil
	}
	return nil, nil
}
