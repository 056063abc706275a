package warehouse

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (w *writer) Arbitrate(target catalog.ConflictTarget) error {
	if target.Constraint != "" && w.table.constraint(target.Constraint) == nil {
		return sqlerr.New(sqlerr.UndefinedObject, "constraint %q for table %q does not exist", target.Constraint, w.table.Name)
	}
	w.arbiters = slices.DeleteFunc(slices.Clone(w.keys), func(key *writtenKey) bool {
		if target.Constraint != "" {
			return key.Name != target.Constraint
		}
		return target.Matches != nil && !target.Matches(key.Keys, key.Where)
	})
	switch {
	case len(w.arbiters) == 0 && target.Constraint != "":
		return sqlerr.New(sqlerr.WrongObjectType, "constraint in ON CONFLICT clause has no associated index")
	case len(w.arbiters) == 0 && target.Matches != nil:
		return sqlerr.New(sqlerr.InvalidColumnReference, "there is no unique or exclusion constraint matching the ON CONFLICT specification")
	}
	return nil
}

func (w *writer) FindConflict(row []types.Datum) (at plan.Position, found, fresh bool, err error) {
	for _, key := range w.arbiters {
		var values []types.Datum
		if values, err = key.of(row); values != nil {
			at, found, fresh, err = w.find(key, values, key.digest(values))
		}
		if found || err != nil {
			break
		}
	}
	return at, found, fresh, err
}
