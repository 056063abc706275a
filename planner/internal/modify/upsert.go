package modify

import (
	"errors"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// upsert is a row that ON CONFLICT DO UPDATE has put aside, so that each file is read once for all of them.
type upsert struct {
	at plan.Position
	// row is the old row and then the excluded one.
	row []types.Datum
	// slot is its place among the rows of RETURNING.
	slot int
}

func (r *run) arbitrate() error {
	conflict := r.node.Conflict
	if conflict == nil {
		return nil
	}
	keyed, ok := r.writer.(catalog.KeyedWriter)
	if !ok {
		return sqlerr.Unsupported("ON CONFLICT in %s, which has no keys,", r.node.Target.Table.Name())
	}
	target := catalog.ConflictTarget{Constraint: conflict.Constraint}
	if len(conflict.Ordinals)+len(conflict.Expressions) > 0 {
		target.Matches = r.infers
	}
	return keyed.Arbitrate(target)
}

// infers reports whether the conflict target names just an index's keys, and implies its condition.
func (r *run) infers(keys []ddl.IndexKey, where *ddl.Expression) bool {
	conflict, columns := r.node.Conflict, r.node.Target.Cols
	named, indexed := slices.Clone(conflict.Expressions), make([]plan.Expr, len(keys))
	for _, ordinal := range conflict.Ordinals {
		named = append(named, columns[ordinal].Ref())
	}
	for i, key := range keys {
		var err error
		if key.Expression == nil {
			indexed[i] = columns[slices.IndexFunc(r.columns, func(c plan.TableColumn) bool { return c.Name == key.Column })].Ref()
		} else if indexed[i], err = r.Bind(key.Expression.SQL, columns); err != nil {
			return false
		}
	}
	if where != nil {
		if cond, err := r.Bind(where.SQL, columns); err != nil || !includes(plan.Conjuncts(conflict.Where), plan.Conjuncts(cond)) {
			return false
		}
	}
	return includes(named, indexed) && includes(indexed, named)
}

func includes(all, some []plan.Expr) bool {
	return !slices.ContainsFunc(some, func(e plan.Expr) bool {
		return !slices.ContainsFunc(all, func(other plan.Expr) bool { return plan.SameExpr(e, other) })
	})
}

// seekConflict reports whether r.row has a key that is taken.
func (r *run) seekConflict() (bool, error) {
	at, found, fresh, err := r.writer.(catalog.KeyedWriter).FindConflict(r.row)
	switch {
	case !found || err != nil || r.node.Conflict.Action.Verb == plan.DoNothing:
		return found, err
	case fresh:
		return true, affectedTwice()
	}
	r.upserts = append(r.upserts, upsert{at: at, row: append(make([]types.Datum, len(r.row), 2*len(r.row)), r.row...), slot: len(r.affected)})
	if r.node.Returning != nil {
		r.affected = append(r.affected, nil)
	}
	return true, nil
}

func affectedTwice() error {
	return sqlerr.New(sqlerr.CardinalityViolation, "ON CONFLICT DO UPDATE command cannot affect row a second time").
		WithHint("Ensure that no rows proposed for insertion within the same command have duplicate constrained values.")
}

func (r *run) finishUpserts() error {
	if len(r.upserts) == 0 {
		return nil
	}
	if err := r.readOldRows(); err != nil {
		return err
	}
	conflict := r.node.Conflict
	exprs := []plan.Expr{conflict.Action.Cond}
	step := r.stepOf(conflict.Action, func(e plan.Expr) int {
		exprs = append(exprs, onlyIf(conflict.Action.Cond, e))
		return len(exprs) - 1
	})
	rows := make([][]types.Datum, len(r.upserts))
	for i, u := range r.upserts {
		rows[i] = u.row
	}
	values, err := r.project(slices.Concat(r.node.Target.Cols, conflict.Excluded), rows, exprs)
	if err != nil {
		return err
	}
	for i, u := range r.upserts {
		if r.touched.Contains(uint64(u.at)) {
			return affectedTwice()
		}
		if values[i][0] != true {
			continue
		}
		r.touched.Add(uint64(u.at))
		old := u.row[:len(r.row)]
		copy(r.row, old)
		if err := r.assign(step, values[i]); err != nil {
			return err
		}
		if err := r.writer.Update(u.at, old, r.row); err != nil {
			return err
		}
		if r.changed++; r.node.Returning != nil {
			r.affected[u.slot] = slices.Clone(r.row)
		}
	}
	return nil
}

var errAllRead = errors.New("the file's other rows are not needed")

func (r *run) readOldRows() error {
	ctx, target := r.Scope.Context, r.node.Target
	table := target.Table.(catalog.FileTable)
	files, err := table.Files(ctx)
	if err != nil {
		return err
	}
	wanted := slices.SortedFunc(slices.Values(r.upserts), func(a, b upsert) int { return int(a.at - b.at) })
	for len(wanted) > 0 {
		file := wanted[0].at.File()
		reader, err := table.ReadFile(ctx, files[file], target.Ordinals)
		if err != nil {
			return err
		}
		at := plan.PositionOf(file, 0)
		err = batch.Each(reader, typesOf(target.Cols), func(row []types.Datum) error {
			for ; len(wanted) > 0 && wanted[0].at == at; wanted = wanted[1:] {
				copy(wanted[0].row, row)
			}
			if at++; len(wanted) == 0 || wanted[0].at.File() != file {
				return errAllRead
			}
			return nil
		})
		if err == nil {
			return sqlerr.New(sqlerr.DataCorrupted, "a file of %s has fewer rows than is recorded", table.Name())
		} else if !errors.Is(err, errAllRead) {
			return err
		}
	}
	return nil
}
