package modify

import (
	"errors"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// maxUpserts is how many rows are put aside in memory before they are updated.
const maxUpserts = 1 << 17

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
		if cond, err := r.Bind(where.SQL, columns); err != nil || !includes(conditions(conflict.Where), conditions(cond)) {
			return false
		}
	}
	return includes(named, indexed) && includes(indexed, named)
}

// conditions returns the conjuncts of cond, with x for x = true and NOT x for x = false.
func conditions(cond plan.Expr) []plan.Expr {
	all := slices.Clone(plan.Conjuncts(cond))
	for i, e := range all {
		if call, ok := e.(*plan.Call); ok && call.Func.Role == function.Equal {
			if other, ok := call.Args[1].(*plan.Const); ok && other.Value == true {
				all[i] = call.Args[0]
			} else if ok && other.Value == false {
				all[i] = &plan.Not{Arg: call.Args[0]}
			}
		}
	}
	return all
}

func includes(all, some []plan.Expr) bool {
	return !slices.ContainsFunc(some, func(e plan.Expr) bool {
		return !slices.ContainsFunc(all, func(other plan.Expr) bool { return plan.SameExpr(e, other) })
	})
}

// upsert inserts r.row, unless its key is taken.
func (r *run) upsert(source []types.Datum) error {
	at, found, fresh, err := r.writer.(catalog.KeyedWriter).FindConflict(r.row)
	switch {
	case err != nil || found && r.node.Conflict.Action.Verb == plan.DoNothing:
		return err
	case fresh:
		return affectedTwice()
	case found:
		r.upserts = append(r.upserts, upsert{at: at, row: append(make([]types.Datum, len(r.row), 2*len(r.row)), r.row...), slot: len(r.returned.entries)})
		if r.node.Returning != nil {
			r.returned.entries = append(r.returned.entries, nil)
		}
		if len(r.upserts) == maxUpserts && !r.upsertsNeedEngine() {
			return r.finishUpserts()
		}
		return nil
	}
	switch err = r.writer.Insert(r.row); {
	case err == nil:
		return r.count(r.row, source)
	case !sqlerr.Is(err, sqlerr.UniqueViolation) || len(r.upserts) == 0:
		return err
	case r.upsertsNeedEngine():
		return sqlerr.From(err).WithHint("With a subquery in ON CONFLICT DO UPDATE, the updates come after all the inserts.")
	}
	// An update that was put aside may free the key.
	row := slices.Clone(r.row)
	if err := r.finishUpserts(); err != nil {
		return err
	}
	copy(r.row, row)
	return r.upsert(source)
}

// upsertsNeedEngine reports whether the updates have to wait until the engine is done with the input.
func (r *run) upsertsNeedEngine() bool {
	action := r.node.Conflict.Action
	return plan.HasSubquery(action.Cond) || slices.ContainsFunc(action.Set, func(a plan.Assignment) bool { return plan.HasSubquery(a.Value) })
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
			if r.returned.entries[u.slot], err = r.returned.entry(slices.Clone(r.row)); err != nil {
				return err
			}
		}
	}
	r.upserts = nil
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
