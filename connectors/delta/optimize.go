package delta

import (
	"context"
	"maps"
	"slices"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// smallFile is the size below which a file is worth packing with others.
const smallFile = 64 << 20

// OptimizeOptions says what Optimize rewrites.
type OptimizeOptions struct {
	// Where is empty, or a condition in SQL on the partition columns.
	Where string
	// ZOrder names the columns by which rows are clustered.
	ZOrder []string
}

// Optimization is what Optimize has done.
type Optimization struct {
	Added, Removed         FileCount
	Considered, Partitions int64
}

// Optimize packs the small files of each partition, and rewrites those with a deletion vector. With ZOrder it rewrites all.
func (t *openTable) Optimize(ctx context.Context, caller lake.Caller, run plan.Runner, o OptimizeOptions) (*Optimization, error) {
	ordinals, err := t.zOrderColumns(o.ZOrder)
	if err != nil {
		return nil, err
	}
	partitions, err := t.partitions(ctx, run, o.Where)
	if err == nil {
		err = t.begin(ctx, caller, true)
	}
	if err != nil {
		return nil, err
	}
	result, out := &Optimization{}, t.newOutput()
	defer out.files.Abort()
	c := change{operation: operation{name: optimizeOperation, parameters: map[string]string{
		"predicate": o.Where, "zOrderBy": string(deltalog.JSON(pick(columnNames(t.fields), ordinals))),
	}}}
	for _, key := range slices.Sorted(maps.Keys(partitions)) {
		files, write := partitions[key], func(row []any) error { return out.append(ctx, row) }
		if result.Considered += int64(len(files)); len(ordinals) > 0 {
			err = t.eachInZOrder(ctx, files, ordinals, write)
		} else if files = worthPacking(files); len(files) > 0 {
			err = t.eachRow(ctx, files, nil, write)
		} else {
			continue
		}
		if err != nil {
			return nil, err
		}
		adds, err := out.finish()
		if err != nil {
			return nil, err
		}
		c.adds, c.removes = append(c.adds, adds...), append(c.removes, files...)
		result.Partitions++
	}
	result.Added, result.Removed = countOf(c.adds), countOf(c.removes)
	c.metrics = map[string]int64{
		"numAddedFiles": result.Added.Files, "numRemovedFiles": result.Removed.Files, "numAddedBytes": result.Added.Bytes, "numRemovedBytes": result.Removed.Bytes,
	}
	return result, t.applyIfCurrent(ctx, caller, c)
}

func worthPacking(files []*deltalog.Add) []*deltalog.Add {
	files = slices.DeleteFunc(files, func(f *deltalog.Add) bool { return f.Size >= smallFile && f.Vector == nil })
	if len(files) == 1 && files[0].Vector == nil {
		return nil
	}
	return files
}

func (t *openTable) zOrderColumns(names []string) (ordinals []int, _ error) {
	if len(names) > maxZOrderColumns {
		return nil, sqlerr.New(sqlerr.TooManyColumns, "ZORDER BY takes at most %d columns", maxZOrderColumns)
	}
	for _, name := range names {
		i := t.fields.Find(name)
		if i < 0 {
			return nil, sqlerr.New(sqlerr.UndefinedColumn, "column %q does not exist", name)
		} else if slices.Contains(t.fields.Partition, i) || t.fields.Fields[i].Type.Nested() {
			return nil, sqlerr.New(sqlerr.InvalidColumnReference, "cannot ZORDER BY %q, which is a partition column or a nested one", name)
		}
		ordinals = append(ordinals, i)
	}
	return ordinals, nil
}

// partitions groups the files whose partition values meet a condition.
func (t *openTable) partitions(ctx context.Context, run plan.Runner, where string) (map[string][]*deltalog.Add, error) {
	columns := pick(t.Schema().Columns, t.fields.Partition)
	if where == "" {
		where = "true"
	}
	holds, _, err := run.Compile(where, &plan.Schema{Columns: columns}, types.Of(types.Bool))
	if err != nil {
		failure := *sqlerr.From(err)
		if failure.Position = 0; failure.Code == sqlerr.UndefinedColumn {
			failure.Hint = "The WHERE of OPTIMIZE can read only partition columns."
		}
		return nil, &failure
	}
	files, err := t.Files(ctx)
	if err != nil {
		return nil, err
	}
	groups := map[string][]*deltalog.Add{}
	for _, f := range files {
		row, key := make([]types.Datum, len(columns)), []byte(nil)
		for at, i := range t.fields.Partition {
			if row[at], key = f.Bounds[i].Min, append(key, 0); row[at] != nil {
				key = columns[at].Type.Codec().AppendKey(append(key, 1), row[at])
			}
		}
		if verdict, err := holds(row); err != nil {
			return nil, err
		} else if verdict == true {
			groups[string(key)] = append(groups[string(key)], f.Detail.(*deltalog.Add))
		}
	}
	return groups, nil
}
