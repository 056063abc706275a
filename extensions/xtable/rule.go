package xtable

import (
	"context"
	"maps"
	"slices"

	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/xtable/internal/index"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// fewFiles is the number of files that are as quickly read as looked up.
const fewFiles = 4

// rule drops from a scan the files in which no row passes the filter above it, and leaves the index on the scan for the
// keys of joins. The filter stays: the files that are left have other rows too.
type rule struct{ cache *index.Cache }

func (r rule) apply(ctx context.Context, s extensions.Session, root plan.Node) (plan.Node, error) {
	if setting, _ := s.Setting(useIndex); setting == "off" {
		return root, nil
	}
	var rewrite func(n plan.Node) plan.Node
	rewrite = func(n plan.Node) plan.Node {
		if filter, ok := n.(*plan.Filter); ok {
			if scan, f := r.attach(s, filter.Input); f != nil {
				n = &plan.Filter{Cond: filter.Cond, Input: keeping(scan, search{f, scan}.mayPass(ctx, filter.Cond))}
			}
		} else if scan, f := r.attach(s, n); f != nil {
			return scan
		}
		return plan.MapInputs(n, rewrite)
	}
	return rewrite(root), nil
}

// attach gives a finder to a scan that reads an indexed column of many files, unless it has had one.
func (r rule) attach(s extensions.Session, n plan.Node) (*plan.Scan, *finder) {
	scan, ok := n.(*plan.Scan)
	if !ok || scan.Files == nil || scan.Files.Index != nil || len(scan.Files.Kept) <= fewFiles {
		return nil, nil
	}
	table, ok := scan.Table.(lake.Table)
	if !ok {
		return nil, nil
	}
	f := &finder{cache: r.cache, session: s, table: table, columns: map[int]*indexed{}}
	for _, x := range indexesOf(table) {
		if x.Ordinal >= 0 && slices.Contains(scan.Ordinals, x.Ordinal) && f.columns[x.Ordinal] == nil {
			f.columns[x.Ordinal] = &indexed{Index: x}
		}
	}
	if len(f.columns) == 0 {
		return nil, nil
	}
	return scan.WithIndex(f), f
}

// search asks the indexes of a scan about conditions on its rows.
type search struct {
	*finder
	scan *plan.Scan
}

// mayPass returns the files in which cond may be true.
func (s search) mayPass(ctx context.Context, cond plan.Expr) fileSet {
	if conjuncts := plan.Conjuncts(cond); len(conjuncts) != 1 {
		var files fileSet
		for _, conjunct := range conjuncts {
			files = files.and(s.mayPass(ctx, conjunct))
		}
		return files
	}
	files, wanted := fileSet{}, map[int][]types.Datum{}
	for _, arm := range plan.Disjuncts(cond) {
		if ordinal, values, ok := s.equality(arm); ok {
			wanted[ordinal] = append(wanted[ordinal], values...)
		} else if len(plan.Conjuncts(arm)) < 2 {
			return nil
		} else if files = files.or(s.mayPass(ctx, arm)); files == nil {
			return nil
		}
	}
	for _, ordinal := range slices.Sorted(maps.Keys(wanted)) {
		files = files.or(s.holding(ctx, s.scan, ordinal, wanted[ordinal]))
	}
	return files
}

// equality recognises =, IN and = ANY between an indexed column and constants.
func (s search) equality(cond plan.Expr) (ordinal int, values []types.Datum, ok bool) {
	if in, ok := cond.(*plan.Quantified); ok && !in.All && in.Op.Role == function.Equal {
		if values, fixed := in.InList(); fixed {
			ordinal, ok := s.column(in.Left, in.Array.Type().Elem())
			return ordinal, values, ok
		}
	} else if column, other, ok := plan.Equality(cond); ok {
		if _, mirrored := column.(*plan.Const); mirrored {
			column, other = other, column
		}
		if constant, fixed := other.(*plan.Const); fixed {
			ordinal, ok := s.column(column, constant.T)
			return ordinal, []types.Datum{constant.Value}, ok
		}
	}
	return 0, nil, false
}

// column returns the indexed column that e is, or widens, if values of a type can be looked up in it.
func (s search) column(e plan.Expr, t types.Type) (ordinal int, ok bool) {
	if kindOf(e.Type()) != kindOf(t) {
		return 0, false
	}
	switch e := e.(type) {
	case *plan.Call:
		if e.Func.Role == function.Widen {
			return s.column(e.Args[0], t)
		}
	case *plan.ColumnRef:
		if i := slices.IndexFunc(s.scan.Cols, func(c plan.Column) bool { return c.ID == e.ID }); i >= 0 {
			return s.scan.Ordinals[i], s.Covers(s.scan.Ordinals[i], t)
		}
	}
	return 0, false
}
