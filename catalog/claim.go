package catalog

import (
	"cmp"
	"context"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// IsTemporary reports whether a name is that of a session's own object.
func IsTemporary(name plan.TableName) bool {
	return name.Catalog == BuiltinName && name.Namespace == ddl.TemporarySchema
}

// Claim makes the catalog of an object the one that the transaction writes to, or says why a statement may not.
func (s *Scope) Claim(name plan.TableName, statement string) error {
	if IsSystemSchema(name.Namespace) && statement != "CREATE SCHEMA" {
		return sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied: "%s" is a system catalog`, cmp.Or(name.Table, name.Namespace))
	}
	if name.Catalog == BuiltinName {
		s.tx.claimedBuiltin.Store(true)
	}
	mounted, err := s.pin(name.Catalog)
	if err != nil || IsTemporary(name) {
		return err
	}
	t, d := s.tx, mounted.definition
	if err := d.requireWritable(statement); err != nil {
		return err
	}
	if t.written == nil {
		t.written = s.manager.retain(mounted)
	}
	if t.written != mounted {
		return sqlerr.New(sqlerr.InvalidTransactionState, `cannot write to catalog "%s" in a transaction that has written to catalog "%s"`,
			d.Name, t.written.definition.Name).WithHint("A commit over two catalogs could not be atomic. Write to each in a transaction of its own.")
	}
	return t.claim(name, statement)
}

// claim asks the extensions that have a part in the transaction.
func (t *Transaction) claim(name plan.TableName, statement string) (err error) {
	t.find(func(p *part) bool {
		if claimer, ok := p.Participant.(Claimer); ok && p.extension > 0 && p.mounted == t.written {
			err = claimer.Claim(name, statement)
		}
		return err != nil
	})
	return err
}

// Write returns the transaction at the SQL source of a claimed catalog, and starts it if need be.
func (s *Scope) Write(ctx context.Context, catalogName, statement string) (SQLTransaction, error) {
	c, err := s.Catalog(catalogName)
	if err != nil {
		return nil, err
	}
	writer, writable := c.plugin.(SQLWriter)
	if !writable {
		return nil, c.refuse(statement)
	}
	if remote := s.tx.partIn(c.mounted); remote != nil {
		return remote.(SQLTransaction), nil
	}
	remote, err := writer.BeginWrite(ctx)
	if err != nil {
		return nil, s.manager.redact(c.definition, err)
	}
	return remote, s.tx.join(ctx, &part{Participant: remote, mounted: c.mounted, source: writer})
}

// Definer returns what takes DDL for a claimed catalog.
func (s *Scope) Definer(ctx context.Context, catalogName, statement string) (Definer, error) {
	c, err := s.Catalog(catalogName)
	if err != nil {
		return nil, err
	}
	var candidate any = c.names()
	if _, remote := c.plugin.(SQLWriter); remote {
		if candidate, err = s.Write(ctx, catalogName, statement); err != nil {
			return nil, err
		}
	}
	if definer, ok := candidate.(Definer); ok {
		return definer, nil
	}
	return nil, c.refuse(statement)
}

// Written reports whether the scope's transaction has written to a catalog, and so may see more of it than others do.
func (s *Scope) Written(c *Catalog) bool { return s.tx != nil && s.tx.written == c.mounted }
