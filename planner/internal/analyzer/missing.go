package analyzer

import (
	"slices"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// missingColumn fails for a column that an item, or with nil any item, lacks.
func (s *scope) missingColumn(of *item, name string, at int32) {
	if slices.Contains([]string{"ctid", "xmin", "xmax", "cmin", "cmax", "tableoid"}, name) && len(s.items) > 0 {
		refuse(at, "the system column %s", name)
	}
	err, items := sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", name), s.allItems()
	if of != nil {
		err, items = sqlerr.New(sqlerr.UndefinedColumn, "column %s.%s does not exist", of.name, name), append([]*item{of}, items...)
	}
	var names, owners []string
	for _, it := range items {
		for _, f := range it.fields {
			if it.name != "" {
				names, owners = append(names, f.name), append(owners, it.name)
			}
		}
	}
	if meant, ok := sqlerr.Closest(name, names); ok {
		err = err.WithHint(`Perhaps you meant to reference the column "%s.%s".`, owners[slices.Index(names, meant)], meant)
	}
	raise(at, err)
}

func (s *scope) missingItem(name string, at int32) {
	err := sqlerr.New(sqlerr.UndefinedTable, "missing FROM-clause entry for table %q", name)
	var names []string
	for _, it := range s.allItems() {
		names = append(names, it.name)
		if it.aliasOf == name {
			raise(at, sqlerr.New(sqlerr.UndefinedTable, "invalid reference to FROM-clause entry for table %q", name).
				WithHint("Perhaps you meant to reference the table alias %q.", it.name))
		}
	}
	if meant, ok := sqlerr.Closest(name, names); ok {
		err = err.WithHint("Perhaps you meant to reference the table %q.", meant)
	}
	raise(at, err)
}

// refuseStandIns comes before an error about the types of some values: their source might have accepted them.
func (s *scope) refuseStandIns(at place, values ...plan.Expr) {
	for _, e := range values {
		if ref, ok := e.(*plan.ColumnRef); ok && s.standIns[ref.ID] != "" {
			raise(at, sqlerr.Unsupported("this use of column %q", s.standIns[ref.ID]).
				WithDetail("The column has a type of its source's own, and is read as text."))
		}
	}
}

func (s *scope) allItems() (items []*item) {
	for ; s != nil; s = s.outer {
		items = append(items, s.items...)
	}
	return items
}
