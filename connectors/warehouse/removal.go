package warehouse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// removal takes objects and their parts out of a draft, with all that depends on them.
// Whether the statement allowed that is settled afterwards, from the casualties.
type removal struct {
	*draft
	title      func(*object) string
	casualties []casualty
	// touched has each object that was changed or removed, as it was before.
	touched []*object
}

// casualty is something that went only because what it depends on did.
type casualty struct{ what, on string }

func (r *removal) lose(what, on string) { r.casualties = append(r.casualties, casualty{what, on}) }

// change edits the latest form of an object, if it is still there.
func (r *removal) change(oid uint32, edit func(o *object)) {
	if o := r.object(oid); o != nil {
		r.touched, o = append(r.touched, o), o.edit()
		edit(o)
		r.put(o)
	}
}

// objects removes objects together, so that none is a casualty of another.
func (r *removal) objects(doomed ...*object) {
	for _, o := range doomed {
		if o = r.object(o.OID); o != nil {
			r.touched = append(r.touched, o)
			r.erase(o)
		}
	}
	for _, o := range doomed {
		dependents := r.users(o.OID)
		if o.Kind == ddl.Schema {
			dependents = r.members(o.OID)
			// A sequence that a table owns goes with that, in silence.
			dependents = slices.DeleteFunc(dependents, func(m *object) bool { return m.Sequence != nil && m.Sequence.Table != 0 })
		}
		for _, user := range dependents {
			if user = r.object(user.OID); user != nil {
				r.dependent(user, o)
			}
		}
	}
}

func (r *removal) dependent(user, gone *object) {
	if user.Kind != ddl.Table || gone.Kind == ddl.Schema {
		if user.Sequence == nil || gone.Kind == ddl.Schema {
			r.lose(r.title(user), r.title(gone))
		}
		r.objects(user)
		return
	}
	r.change(user.OID, func(table *object) {
		for i, c := range table.Columns {
			if c.Default != nil && slices.Contains(c.Default.Sequences, gone.OID) {
				r.lose(fmt.Sprintf("default value for column %s of %s", c.Name, r.title(table)), r.title(gone))
				table.Columns[i].Default = nil
			}
		}
		table.Checks = slices.DeleteFunc(table.Checks, func(c check) bool {
			return r.loseConstraint(slices.Contains(c.Condition.Sequences, gone.OID), c.label, table, r.title(gone))
		})
		table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys, func(key foreignKey) bool {
			return r.loseConstraint(key.Parent == gone.OID, key.label, table, r.title(gone))
		})
	})
}

func (r *removal) loseConstraint(lost bool, constraint label, table *object, on string) bool {
	if lost {
		r.lose(fmt.Sprintf("constraint %s on %s", constraint.Name, r.title(table)), on)
	}
	return lost
}

// index removes an index, and what relies on its keys. on describes the cause.
func (r *removal) index(table *object, x index, on string) {
	r.change(table.OID, func(table *object) {
		table.Indexes = slices.DeleteFunc(table.Indexes, func(other index) bool { return other.OID == x.OID })
	})
	for _, l := range r.referrers(table) {
		if l.Index == x.OID {
			r.change(l.child.OID, func(child *object) {
				child.ForeignKeys = slices.DeleteFunc(child.ForeignKeys, func(key foreignKey) bool { return r.loseConstraint(key.OID == l.OID, key.label, child, on) })
			})
		}
	}
	if x.Constraint == ddl.PrimaryKey {
		for _, user := range r.viewsOf(table, func(reference ddl.Reference) bool { return reference.UsesKey }) {
			r.loseObject(user, "constraint "+x.Name+" on "+r.title(table))
		}
	}
}

func (r *removal) loseObject(o *object, on string) {
	if r.object(o.OID) != nil {
		r.lose(r.title(o), on)
		r.objects(o)
	}
}

// viewsOf returns the views that refer to a table in some way.
func (s state) viewsOf(table *object, matches func(ddl.Reference) bool) (views []*object) {
	for _, user := range s.users(table.OID) {
		if user.Query == nil {
			continue
		}
		for _, reference := range user.Query.Relations {
			if reference.OID == table.OID && matches(reference) {
				views = append(views, user)
				break
			}
		}
	}
	return views
}

// viewsOfColumn returns the views that read a column.
func (s state) viewsOfColumn(table *object, number int) []*object {
	return s.viewsOf(table, func(reference ddl.Reference) bool {
		return slices.ContainsFunc(reference.Columns, func(c ddl.ReferencedColumn) bool { return c.Used && c.Number == number })
	})
}

func (c column) generatedFrom(name string) bool {
	return c.Generated && slices.Contains(c.Default.Reads, name)
}

// column removes a column, with the table's constraints and indexes that involve it.
func (r *removal) column(table *object, c column) {
	on := fmt.Sprintf("column %s of %s", c.Name, r.title(table))
	r.change(table.OID, func(table *object) {
		table.Columns = slices.DeleteFunc(table.Columns, func(other column) bool { return other.Number == c.Number })
		table.Checks = slices.DeleteFunc(table.Checks, func(check check) bool { return slices.Contains(check.Condition.Reads, c.Name) })
		table.ForeignKeys = slices.DeleteFunc(table.ForeignKeys, func(key foreignKey) bool { return slices.Contains(key.Columns, c.Number) })
	})
	for _, x := range r.object(table.OID).Indexes {
		if slices.Contains(append(x.reads(), x.Include...), c.Name) {
			r.index(table, x, on)
		}
	}
	for _, other := range r.object(table.OID).Columns {
		if other.generatedFrom(c.Name) {
			r.lose(fmt.Sprintf("column %s of %s", other.Name, r.title(table)), on)
			r.column(table, other)
		}
	}
	for _, view := range r.viewsOfColumn(table, c.Number) {
		r.loseObject(view, on)
	}
	for owned := r.ownedSequence(table, c.Number); owned != nil; owned = r.ownedSequence(table, c.Number) {
		r.objects(owned)
	}
}

// dropWithDependents needs no locks where all that it removes is the session's own.
func (d *draft) dropWithDependents(oid uint32) {
	if o := d.object(oid); o != nil {
		(&removal{draft: d, title: func(o *object) string { return o.Name }}).objects(o)
	}
}

// removing runs a removal of what subject describes, or of several objects if that is empty, and takes its locks.
func (op *operation) removing(subject string, cascade bool, do func(*removal)) error {
	r := &removal{draft: &op.draft, title: op.title}
	do(r)
	lines := make([]string, len(r.casualties))
	for i, c := range r.casualties {
		if lines[i] = "drop cascades to " + c.what; !cascade {
			lines[i] = c.what + " depends on " + c.on
		}
	}
	detail := strings.Join(lines, "\n")
	switch {
	case len(lines) > 0 && !cascade:
		err := sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop %s because other objects depend on it", subject)
		if subject == "" {
			err = sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop desired object(s) because other objects depend on them")
		}
		return err.WithDetail("%s", detail).WithHint("Use DROP ... CASCADE to drop the dependent objects too.")
	case len(lines) == 1:
		op.notice(sqlerr.SuccessfulCompletion, "%s", detail)
	case len(lines) > 1:
		op.notices = append(op.notices, sqlerr.New(sqlerr.SuccessfulCompletion, "drop cascades to %d other objects", len(lines)).WithDetail("%s", detail))
	}
	return op.lockAll(r.touched, lock.Exclusive)
}
