package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// link is a foreign key with the table that has it.
type link struct {
	foreignKey
	child *object
}

// referrers returns the foreign keys that refer to a table, oldest first.
func (s state) referrers(table *object) (links []link) {
	for _, user := range s.users(table.OID) {
		for _, key := range user.ForeignKeys {
			if key.Parent == table.OID {
				links = append(links, link{key, user})
			}
		}
	}
	slices.SortFunc(links, func(a, b link) int { return int(a.OID) - int(b.OID) })
	return links
}

func (l link) affectedBy(parent *object, intent catalog.Intent) bool {
	return intent.Deletes || parent.assigns(intent, parent.ordinals(parent.indexOf(l.Index).columns()))
}

func refuses(r ddl.Reaction) bool { return r == ddl.NoAction || r == ddl.Restrict }

func (l link) changesChild() bool { return !refuses(l.OnDelete) || !refuses(l.OnUpdate) }

// intent is what the key's reactions may do to the child.
func (l link) intent() catalog.Intent {
	return catalog.Intent{Updates: true, Deletes: l.OnDelete == ddl.Cascade, Assigned: l.child.ordinalsOf(l.Columns)}
}

// reference is a foreign key in use.
type reference struct {
	link
	parent   *uniqueKey
	ordinals []int
}

func (op *operation) reference(l link) (reference, error) {
	parent := op.object(l.Parent)
	key, err := op.uniqueKey(parent, parent.indexOf(l.Index))
	return reference{link: l, parent: key, ordinals: l.child.ordinalsOf(l.Columns)}, err
}

func pick(row []types.Datum, ordinals []int) (values []types.Datum, nulls int) {
	values = make([]types.Datum, len(ordinals))
	for i, ordinal := range ordinals {
		if values[i] = row[ordinal]; values[i] == nil {
			nulls++
		}
	}
	return values, nulls
}

// describe spells a key in the order in which the constraint was written.
func (r reference) describe(names []string, values []types.Datum) string {
	written := *r.parent
	written.codecs = permute(r.parent.codecs, r.Written)
	return written.describe(permute(names, r.Written), permute(values, r.Written))
}

func permute[T any](items []T, order []int) []T {
	permuted := make([]T, len(order))
	for i, from := range order {
		permuted[i] = items[from]
	}
	return permuted
}

// parentCheck makes sure that the rows that a child gets have a parent.
type parentCheck struct {
	reference
	segments []*segment
	// missing has the keys that were not there at first. The statement may yet add them, if the table is its own parent.
	missing [][]types.Datum
}

func (op *operation) parentCheck(l link) (*parentCheck, error) {
	r, err := op.reference(l)
	return &parentCheck{reference: r, segments: op.segments(l.Parent)}, err
}

// see takes a new row, and the one that it replaces or nil.
func (c *parentCheck) see(old, row []types.Datum) error {
	values, nulls := pick(row, c.ordinals)
	switch {
	case nulls == len(values), nulls > 0 && !c.MatchFull, len(c.missing) > 0 && c.Parent != c.child.OID:
		return nil
	case nulls > 0:
		c.missing = append(c.missing, values)
		return nil
	}
	if old != nil {
		if before, _ := pick(old, c.ordinals); c.parent.digest(before) == c.parent.digest(values) {
			return nil
		}
	}
	_, _, found, err := c.parent.find(c.segments, values, nil)
	if !found {
		c.missing = append(c.missing, values)
	}
	return err
}

func (c *parentCheck) settle() error {
	op := c.parent.op
	segments := op.segments(c.Parent)
	for _, values := range c.missing {
		failure := sqlerr.New(sqlerr.ForeignKeyViolation, "insert or update on table %q violates foreign key constraint %q", c.child.Name, c.Name)
		if slices.ContainsFunc(values, func(d types.Datum) bool { return d == nil }) {
			return op.violation(c.child, c.Name, failure.WithDetail("MATCH FULL does not allow mixing of null and nonnull key values."))
		}
		if _, _, found, err := c.parent.find(segments, values, nil); err != nil {
			return err
		} else if !found {
			return op.violation(c.child, c.Name,
				failure.WithDetail("%s is not present in table %q.", c.describe(c.child.namesOf(c.ordinals), values), c.parent.table.Name))
		}
	}
	return nil
}

func (w *writer) watchForeignKeys(intent catalog.Intent) error {
	for _, key := range w.table.ForeignKeys {
		if intent.Inserts || w.table.assigns(intent, w.table.ordinalsOf(key.Columns)) {
			check, err := w.op.parentCheck(link{key, w.table})
			if err != nil {
				return err
			}
			w.parents = append(w.parents, check)
		}
	}
	for _, l := range w.op.referrers(w.table) {
		if l.affectedBy(w.table, intent) {
			r, err := w.op.reference(l)
			if err != nil {
				return err
			}
			w.children = append(w.children, &childReaction{reference: r, keyOrdinals: w.table.ordinals(r.parent.columns()), lost: map[digest][]types.Datum{}})
		}
	}
	return nil
}

// settleForeignKeys runs the checks and reactions, or leaves that to the writer whose cascade this is. As in PostgreSQL,
// those that a cascade causes wait for all earlier ones, which may remove the rows that they would object to.
func (w *writer) settleForeignKeys() error {
	op := w.op
	cascading := len(op.unsettled) > 0
	for _, child := range w.children {
		op.unsettled = append(op.unsettled, child.settle)
	}
	for _, parent := range w.parents {
		op.unsettled = append(op.unsettled, parent.settle)
	}
	for ; !cascading && len(op.unsettled) > 0; op.unsettled = op.unsettled[1:] {
		if err := op.unsettled[0](); err != nil {
			return err
		}
	}
	return nil
}
