package delta

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// partition is the values of a file's partition columns, as the log spells them.
type partition = map[string]*string

// output writes rows of stored values to new data files of a table.
type output struct {
	table *openTable
	files tablefile.Files[partition]
	// stored has the indexes of the fields that lie in files. The rest serve one row at a time.
	stored []int
	data   []any
	texts  []string
	key    []byte
}

func (t *openTable) newOutput() *output {
	o := &output{table: t}
	for i, f := range t.fields.Fields {
		if !slices.Contains(t.fields.Partition, i) {
			o.stored, o.files.Fields = append(o.stored, i), append(o.files.Fields, f)
		}
	}
	o.data, o.files.Name = make([]any, len(o.stored)), t.newFile
	return o
}

// newFile names a data file. Its folder is only a convention, and is left out where a file system might refuse it.
func (t *openTable) newFile(values partition) storage.Path {
	const longestName, longestPath = 200, 700
	folder, target := t.fields.DataFolder(&deltalog.File{PartitionValues: values}), t.tx.target
	if len(folder) > longestPath || slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return len(name) > longestName }) {
		folder = ""
	}
	path := t.log.Root.Join(folder).Join("part-" + target.newID().String() + ".snappy.parquet")
	target.written = append(target.written, path)
	return path
}

// putFile writes a small file that goes again unless the commit has it.
func (t *openTable) putFile(ctx context.Context, path storage.Path, data []byte) error {
	t.tx.target.written = append(t.tx.target.written, path)
	return path.Put(ctx, data)
}

func (o *output) append(ctx context.Context, row []any) error {
	schema := o.table.fields
	o.texts, o.key = o.texts[:0], o.key[:0]
	for _, i := range schema.Partition {
		text, err := deltalog.FormatPartition(&schema.Fields[i], row[i])
		if err != nil {
			return err
		}
		o.texts, o.key = append(o.texts, text), append(append(o.key, text...), 0)
	}
	for at, i := range o.stored {
		o.data[at] = row[i]
	}
	return o.files.Append(ctx, o.key, o.partition, o.data)
}

func (o *output) partition() partition {
	values := partition{}
	for at, i := range o.table.fields.Partition {
		name := o.table.fields.Fields[i].StoredName()
		if values[name] = nil; o.texts[at] != "" {
			values[name] = new(strings.Clone(o.texts[at]))
		}
	}
	return values
}

// finish ends the files, and returns the actions that add them.
func (o *output) finish() (adds []*deltalog.Add, _ error) {
	if err := o.files.Flush(); err != nil {
		return nil, err
	}
	for _, f := range o.files.Done {
		relative, _ := f.Path.Below(o.table.log.Root)
		adds = append(adds, &deltalog.Add{
			File:             deltalog.File{Path: deltalog.Escape(relative), PartitionValues: f.Partition, Size: f.Size, DataChange: true},
			ModificationTime: time.Now().UnixMilli(), Stats: deltalog.StatisticsOf(o.files.Fields, f.Rows, f.Columns),
		})
	}
	o.files.Done = nil
	return adds, nil
}

// eachRow visits the live rows of files. It reads the fields at ordinals, or all if that is nil.
func (t *openTable) eachRow(ctx context.Context, files []*deltalog.Add, ordinals []int, visit func([]any) error) error {
	for _, add := range files {
		described, err := t.fields.DataFile(ctx, t.log.Root, add)
		if err != nil {
			return err
		}
		fields := t.fields.FieldsIn(add)
		if ordinals != nil {
			fields = pick(fields, ordinals)
		}
		file, err := t.openFile(ctx, add)
		if err != nil {
			return err
		}
		err = file.EachLive(ctx, fields, described.Deleted, visit)
		if file.Close(); err != nil {
			return err
		}
	}
	return nil
}

func pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for at, i := range indexes {
		picked[at] = all[i]
	}
	return picked
}
