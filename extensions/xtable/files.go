package xtable

import (
	"context"
	"net/url"
	"slices"

	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/extensions/xtable/internal/index"
	"github.com/pgweir/pgweir/extensions/xtable/internal/segment"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// hiddenFolder lies in the table's own. Engines and their clean-ups skip a name that starts so.
const hiddenFolder = "_xtable"

func indexesOf(table lake.Table) []lake.Index {
	return slices.DeleteFunc(lake.Indexes(table), func(x lake.Index) bool { return x.Method != method })
}

// folderOf gives any name, even "..", a folder of its own.
func folderOf(table lake.Table, x lake.Index) storage.Path {
	return table.Folder().Join(hiddenFolder).Join("index-" + url.PathEscape(x.Name))
}

func placeOf(table lake.Table, x lake.Index) index.Place {
	return index.Place{Folder: folderOf(table, x), Column: string(kindOf(table.Schema().Columns[x.Ordinal].Type)) + ":" + table.ColumnKey(x.Ordinal)}
}

// build brings an index up to the files that the table has.
func build(ctx context.Context, table lake.Table, x lake.Index) error {
	files, err := table.Files(ctx)
	if err != nil {
		return err
	}
	column := []types.Type{table.Schema().Columns[x.Ordinal].Type}
	source := index.Source{Read: func(ctx context.Context, i int, emit func(int64, []uint64) error) error {
		reader, err := table.ReadFile(ctx, files[i], []int{x.Ordinal})
		if err != nil {
			return err
		}
		return readKeys(reader, column, emit)
	}}
	for _, file := range files {
		source.Files = append(source.Files, segment.FileID(table.Identify(file)))
	}
	return placeOf(table, x).Refresh(ctx, source)
}

func readKeys(reader batch.Reader, column []types.Type, emit func(rows int64, keys []uint64) error) error {
	var rows int64
	keys := make([]uint64, 0, batch.Rows)
	if err := batch.Each(reader, column, func(row []types.Datum) (err error) {
		if rows++; row[0] != nil {
			keys = append(keys, keyOf(row[0]))
		}
		if len(keys) == cap(keys) {
			rows, keys, err = 0, keys[:0], emit(rows, keys)
		}
		return err
	}); err != nil {
		return err
	}
	return emit(rows, keys)
}

func removeFiles(ctx context.Context, table lake.Table, x lake.Index) error {
	folder := folderOf(table, x)
	if exists, err := folder.Holds(ctx, ""); !exists || err != nil {
		return err
	}
	defer folder.Parent().RemoveIfEmpty(ctx)
	return folder.RemoveAll(ctx)
}
