package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// vacuumTables has nothing to do for ANALYZE, since every segment is written with its statistics.
func (op *operation) vacuumTables(s *ddl.Vacuum) error {
	if s.OnlyAnalyze {
		return nil
	}
	var tables []*object
	for _, name := range s.Names {
		tables = append(tables, op.find(name).object)
	}
	if s.All {
		for _, schema := range op.members(0) {
			tables = append(tables, op.members(schema.OID)...)
		}
	}
	// Every lock comes first, so that no file is written for a statement that has to start again.
	// A wait for one would hold up the writers of all the others.
	held := op.tx.locks.Count()
	tables = slices.DeleteFunc(tables, func(o *object) bool {
		if !o.holdsRows() {
			return true
		}
		busy := !op.tx.locks.Try(o.key(), lock.KeepKeys)
		if busy {
			op.notice(sqlerr.LockNotAvailable, "skipping vacuum of %q --- lock not available", o.Name)
		}
		return busy
	})
	if op.tx.locks.Count() > held {
		if err := op.gainedLock(); err != nil {
			return err
		}
	}
	for _, table := range tables {
		if err := op.vacuum(table); err != nil {
			return err
		}
	}
	return nil
}

func (op *operation) lockTables(s *ddl.Lock) error {
	// Readers never wait, so the modes that keep writers out are all one.
	mode := lock.Exclusive
	if !s.BlocksWriters() {
		mode = lock.Use
	}
	for _, name := range s.Names {
		t := op.find(name)
		if t.kind() != ddl.Table && t.kind() != ddl.View {
			return t.unfit("cannot lock relation %q", name.Table)
		}
		if s.NoWait && !op.owns(t.object) && !op.tx.locks.Try(t.key(), mode) {
			return sqlerr.New(sqlerr.LockNotAvailable, "could not obtain lock on relation %q", t.Name)
		}
		if err := op.lock(t.object, mode); err != nil {
			return err
		}
	}
	return nil
}
