package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/connectors/warehouse/internal/lock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (op *operation) drop(s *ddl.Drop) error {
	var targets []target
	for _, name := range s.Names {
		t, err := op.droppable(s, name)
		if err != nil {
			return err
		}
		if t.object != nil {
			targets = append(targets, t)
		}
	}
	var subject string
	var whole []*object
	for _, t := range targets {
		if subject = op.title(t.object); t.index != nil {
			subject = "index " + t.index.Name
		} else {
			whole = append(whole, t.object)
		}
	}
	if len(targets) > 1 {
		subject = ""
	}
	return op.removing(subject, s.Cascade, func(r *removal) {
		r.objects(whole...)
		for _, t := range targets {
			if t.index != nil {
				r.index(t.object, *t.index, "index "+t.index.Name)
			}
		}
	})
}

// droppable finds and locks one object of a DROP. With IF EXISTS it may return none.
func (op *operation) droppable(s *ddl.Drop, name plan.TableName) (target, error) {
	t := op.find(name)
	if t.object == nil {
		missing := sqlerr.New(sqlerr.UndefinedTable, "%s %q does not exist", noun(s.Kind), name.Table)
		if s.Kind == ddl.Index {
			missing.Code = sqlerr.UndefinedObject
		}
		if s.Kind == ddl.Schema {
			missing = missingSchema(name.Namespace)
		}
		if !s.IfExists {
			return t, missing
		}
		op.notice(sqlerr.SuccessfulCompletion, "%s, skipping", missing.Message)
		return t, nil
	}
	if err := t.must(s.Kind); err != nil {
		return t, err.WithHint("Use DROP %s to remove %s.", t.kind(), withArticle(t.kind()))
	}
	if t.index != nil && t.index.Constraint != "" {
		return t, required("index "+t.index.Name, "constraint "+t.index.Name+" on "+op.title(t.object))
	}
	if table, c := op.identityOf(t.object); c != nil {
		return t, required(op.title(t.object), "column "+c.Name+" of "+op.title(table))
	}
	return t, op.lock(t.object, lock.Exclusive)
}

func required(what, by string) error {
	return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop %s because %s requires it", what, by).WithHint("You can drop %s instead.", by)
}

func (op *operation) truncate(s *ddl.Truncate) error {
	var tables []*object
	for _, name := range s.Names {
		t, err := op.take(name, false)
		if err != nil {
			return err
		}
		if err := t.must(ddl.Table); err != nil {
			return err
		}
		tables = append(tables, t.object)
	}
	for i := 0; i < len(tables); i++ {
		for _, l := range op.referrers(tables[i]) {
			if slices.Contains(tables, l.child) {
				continue
			}
			if !s.Cascade {
				return sqlerr.New(sqlerr.FeatureNotSupported, "cannot truncate a table referenced in a foreign key constraint").
					WithDetail("Table %q references %q.", l.child.Name, tables[i].Name).
					WithHint("Truncate table %q at the same time, or use TRUNCATE ... CASCADE.", l.child.Name)
			}
			op.notice(sqlerr.SuccessfulCompletion, "truncate cascades to table %q", l.child.Name)
			tables = append(tables, l.child)
		}
	}
	if err := op.lockAll(tables, lock.Exclusive); err != nil {
		return err
	}
	for _, table := range tables {
		op.clear(table)
		for _, user := range op.users(table.OID) {
			if user.Sequence != nil && s.RestartIdentity {
				if err := op.changeSequence(user, ddl.SequenceOptions{Restart: true}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
