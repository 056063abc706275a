package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/plan"
)

// Sequencer is a Plugin, or its View in a transaction, whose source has sequences. Table finds those with the Kind "sequence".
// Several goroutines may call it, and no rollback undoes a call.
type Sequencer interface {
	NextValue(ctx context.Context, namespace, name string) (int64, error)
	SetValue(ctx context.Context, namespace, name string, value int64, called bool) error
}

// NextValue is nextval for a sequence of a mounted catalog.
func (s *Scope) NextValue(ctx context.Context, name plan.TableName) (value int64, err error) {
	err = s.moveSequence(name, "nextval()", func(source Sequencer) (err error) {
		value, err = source.NextValue(ctx, name.Namespace, name.Table)
		return err
	})
	return value, err
}

// SetValue is setval for a sequence of a mounted catalog.
func (s *Scope) SetValue(ctx context.Context, name plan.TableName, value int64, called bool) error {
	return s.moveSequence(name, "setval()", func(source Sequencer) error { return source.SetValue(ctx, name.Namespace, name.Table, value, called) })
}

// moveSequence does not claim the catalog, since there is nothing to commit there.
func (s *Scope) moveSequence(name plan.TableName, statement string, move func(Sequencer) error) error {
	c, err := s.Catalog(name.Catalog)
	if err != nil {
		return err
	}
	source, ok := c.lookup.(Sequencer)
	if !ok {
		return c.refuse(statement)
	}
	if err := c.definition.requireWritable(statement); err != nil {
		return err
	}
	return s.manager.redact(c.definition, move(source))
}
