package xtable

import (
	"context"
	"maps"

	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/xtable/internal/index"
	"github.com/pgweir/pgweir/extensions/xtable/internal/segment"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// finder is the indexes of one scan, and its plan.FileIndex. It never fails: where it cannot tell, it keeps a file.
type finder struct {
	cache   *index.Cache
	session extensions.Session
	table   lake.Table
	// columns has an index for each ordinal that it covers.
	columns map[int]*indexed
}

// indexed is an index, which is opened when it is first asked.
type indexed struct {
	lake.Index
	opened *index.Index
	// noticed says that the client has been told what is wrong with it.
	noticed bool
}

func (f *finder) Covers(ordinal int, as types.Type) bool {
	return f.columns[ordinal] != nil && kindOf(as) != "" && kindOf(as) == kindOf(f.table.Schema().Columns[ordinal].Type)
}

func (f *finder) Narrow(ctx context.Context, scan *plan.Scan, ordinal int, values []types.Datum) *plan.Scan {
	return keeping(scan, f.holding(ctx, scan, ordinal, values))
}

// holding returns those of a scan's files in which a column may have one of some values.
func (f *finder) holding(ctx context.Context, scan *plan.Scan, ordinal int, values []types.Datum) fileSet {
	x := f.columns[ordinal]
	place := placeOf(f.table, x.Index)
	if x.opened == nil && !x.noticed {
		f.open(ctx, x, place)
	}
	if x.opened == nil {
		return nil
	}
	list := scan.Files
	ids := make([]segment.FileID, len(list.Kept))
	for i, kept := range list.Kept {
		ids[i] = segment.FileID(f.table.Identify(list.All[kept]))
	}
	may, problem := x.opened.Holding(ctx, place, ids, keysOf(values))
	if problem != nil {
		f.notice(ctx, x, "could not be read in full", problem.Error())
	}
	files := fileSet{}
	for i, kept := range list.Kept {
		if may[i] {
			files[list.All[kept]] = true
		}
	}
	return files
}

func (f *finder) open(ctx context.Context, x *indexed, place index.Place) {
	var err error
	switch x.opened, err = f.cache.Open(ctx, place); {
	case err != nil:
		f.notice(ctx, x, "could not be read", err.Error())
	case x.opened.Missing():
		f.notice(ctx, x, "is missing", "The folder "+place.Folder.String()+" has none of its files.")
	case len(x.opened.Problems) > 0:
		f.notice(ctx, x, "could not be read in full", x.opened.Problems[0].Error())
	}
}

func (f *finder) notice(ctx context.Context, x *indexed, problem, detail string) {
	if name := f.table.Name(); !x.noticed && ctx.Err() == nil {
		f.session.Notice(sqlerr.New(sqlerr.Warning, "index %q of table %q %s, so more files are read", x.Name, name.Table, problem).
			WithDetail("%s", detail).
			WithHint("REFRESH INDEX %s ON %s.%s.%s rebuilds it.",
				parser.QuoteName(x.Name), parser.QuoteName(name.Catalog), parser.QuoteName(name.Namespace), parser.QuoteName(name.Table)))
	}
	x.noticed = true
}

// fileSet is some of a scan's files. Nil is all of them. Its methods may change it.
type fileSet map[*plan.DataFile]bool

func (s fileSet) and(other fileSet) fileSet {
	if s == nil {
		return other
	} else if other != nil {
		maps.DeleteFunc(s, func(file *plan.DataFile, _ bool) bool { return !other[file] })
	}
	return s
}

func (s fileSet) or(other fileSet) fileSet {
	if s == nil || other == nil {
		return nil
	}
	maps.Copy(s, other)
	return s
}

func keeping(scan *plan.Scan, files fileSet) *plan.Scan {
	return scan.Keeping(func(file *plan.DataFile) bool { return files == nil || files[file] })
}
