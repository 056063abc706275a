package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// childReaction gathers the keys that a parent loses, and then sees to the rows that refer to them.
type childReaction struct {
	reference
	keyOrdinals []int
	// lost has the new values of each key, or nil if its row is deleted.
	lost map[digest][]types.Datum
}

// see takes a parent's old row, and the one that replaces it or nil.
func (c *childReaction) see(old, row []types.Datum) {
	before, nulls := pick(old, c.keyOrdinals)
	if nulls > 0 {
		return
	}
	var after []types.Datum
	if row != nil {
		// A key that is equal but spelled otherwise, as 1.0 and 1.00 are, has changed for a cascade.
		if after, _ = pick(row, c.keyOrdinals); slices.Equal(c.spell(before), c.spell(after)) {
			return
		}
	}
	c.lost[c.parent.digest(before)] = after
}

func (c *childReaction) spell(values []types.Datum) (data []byte) {
	return appendInline(nil, c.parent.codecs, values)
}

func (c *childReaction) settle() error {
	if len(c.lost) == 0 {
		return nil
	}
	op, ordinals := c.parent.op, c.ordinals
	segments, parents := op.segments(c.child.OID), op.segments(c.Parent)
	var changes *cascade
	if c.changesChild() {
		var err error
		if changes, err = op.newCascade(c.link); err != nil {
			return err
		}
		defer changes.Close()
		ordinals = c.child.allOrdinals()
	}
	err := op.scan(c.child, segments, ordinals, func(segment int, number int64, row []types.Datum) error {
		values, nulls := pick(row, c.ordinals)
		after, lost := c.lost[c.parent.digest(values)]
		if nulls > 0 || !lost {
			return nil
		}
		reaction := c.OnUpdate
		if after == nil {
			reaction = c.OnDelete
		}
		if !refuses(reaction) {
			if err := changes.react(reaction, plan.PositionOf(segment, number), row, c.ordinals, after); err != nil || reaction != ddl.SetDefault {
				return err
			}
			// The default may be the very key that is gone.
			if now, _ := pick(changes.row, c.ordinals); c.parent.digest(now) != c.parent.digest(values) {
				return nil
			}
		}
		if _, _, back, err := c.parent.find(parents, values, nil); back && reaction != ddl.Restrict || err != nil {
			return err
		}
		return op.violation(c.child, c.Name, sqlerr.New(sqlerr.ForeignKeyViolation,
			"update or delete on table %q violates foreign key constraint %q on table %q", c.parent.table.Name, c.Name, c.child.Name).
			WithDetail("%s is still referenced from table %q.", c.describe(c.parent.columns(), values), c.child.Name))
	})
	if err != nil || changes == nil {
		return err
	}
	return changes.finish()
}

// cascade changes the rows of a child.
type cascade struct {
	*writer
	complete func(row []types.Datum) error
	defaults map[int]func([]types.Datum) (types.Datum, error)
	// row is the last one that was updated.
	row []types.Datum
}

func (op *operation) newCascade(l link) (_ *cascade, err error) {
	c := &cascade{defaults: map[int]func([]types.Datum) (types.Datum, error){}}
	if c.complete, err = op.work.Complete(op.describe(l.child)); err != nil {
		return nil, err
	}
	for _, ordinal := range l.child.ordinalsOf(l.Columns) {
		if column := l.child.Columns[ordinal]; column.Default != nil {
			if c.defaults[ordinal], _, err = op.work.Compile(column.Default.SQL, l.child.schema(), column.Type); err != nil {
				return nil, err
			}
		}
	}
	c.writer, err = op.newWriter(l.child, l.intent())
	return c, err
}

func (c *cascade) react(reaction ddl.Reaction, at plan.Position, old []types.Datum, ordinals []int, key []types.Datum) (err error) {
	if reaction == ddl.Cascade && key == nil {
		return c.Delete(at, old)
	}
	c.row = append(c.row[:0], old...)
	for i, ordinal := range ordinals {
		switch c.row[ordinal] = nil; {
		case reaction == ddl.Cascade && key[i] != nil:
			c.row[ordinal], err = fit(c.table.Columns[ordinal].Type, key[i])
		case reaction == ddl.SetDefault && c.defaults[ordinal] != nil:
			c.row[ordinal], err = c.defaults[ordinal](old)
		}
		if err != nil {
			return err
		}
	}
	if err := c.complete(c.row); err != nil {
		return err
	}
	return c.Update(at, old, c.row)
}

// fit assigns a parent's value to a child's column, which may be narrower.
func fit(t types.Type, value types.Datum) (types.Datum, error) {
	if low, high, integer := integerRange(t.OID); integer && (value.(int64) < low || value.(int64) > high) {
		return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", t.OID)
	}
	return t.Constrain(value, false)
}
