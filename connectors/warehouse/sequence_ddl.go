package warehouse

import (
	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (op *operation) newSequence(name plan.TableName, options ddl.SequenceOptions) (*object, error) {
	s, err := sequence{}.with(options)
	if err != nil {
		return nil, err
	}
	o, err := op.newRelation(ddl.Sequence, name)
	if err == nil {
		o.Columns, o.Sequence = sequenceColumns(), s
	}
	return o, err
}

func (op *operation) createSequence(s *ddl.CreateSequence) error {
	if s.IfNotExists && op.find(s.Name).object != nil {
		op.notice(sqlerr.DuplicateTable, "relation %q already exists, skipping", s.Name.Table)
		return nil
	}
	o, err := op.newSequence(s.Name, s.Options)
	if err != nil {
		return err
	}
	return op.saveSequence(o, s.Options.OwnedBy)
}

func (op *operation) alterSequence(s *ddl.AlterSequence) error {
	t, err := op.take(s.Name, s.IfExists)
	if t.object == nil || err != nil {
		return err
	}
	if err := t.must(ddl.Sequence); err != nil {
		return err
	}
	return op.changeSequence(t.object, s.Options)
}

func (op *operation) changeSequence(o *object, options ddl.SequenceOptions) (err error) {
	if err := op.lock(o, lock.Exclusive); err != nil {
		return err
	}
	o = o.edit()
	if o.Sequence, err = o.Sequence.with(options); err != nil {
		return err
	}
	return op.saveSequence(o, options.OwnedBy)
}

// identityOf returns the identity column that a sequence numbers, or nil.
func (s state) identityOf(o *object) (*object, *column) {
	if o.Sequence == nil {
		return nil, nil
	}
	if table := s.object(o.Sequence.Table); table != nil {
		if i := table.numbered(o.Sequence.Column); i >= 0 && table.Columns[i].Identity != "" && table.Columns[i].Default.Sequences[0] == o.OID {
			return table, &table.Columns[i]
		}
	}
	return nil, nil
}

func (op *operation) saveSequence(o *object, owner *ddl.ColumnName) error {
	if owner == nil {
		return op.save(o)
	}
	if table, _ := op.identityOf(o); table != nil {
		return sqlerr.New(sqlerr.FeatureNotSupported, "cannot change ownership of identity sequence").
			WithDetail("Sequence %q is linked to table %q.", o.Name, table.Name)
	}
	if o.Sequence.Table, o.Sequence.Column = 0, 0; owner.Column == "" {
		return op.save(o)
	}
	t := op.find(owner.Table)
	switch {
	case t.object == nil || owner.Table.Catalog != op.nameOf(o).Catalog || t.Schema != o.Schema:
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "sequence must be in same schema as table it is linked to")
	case t.kind() != ddl.Table && t.kind() != ddl.View:
		return t.unfit("sequence cannot be owned by relation %q", owner.Table.Table)
	}
	c, err := t.column(owner.Column)
	if err != nil {
		return err
	}
	o.Sequence.Table, o.Sequence.Column = t.OID, c.Number
	return op.save(o)
}
