package tablemeta

import (
	"context"
	"net/url"
	"strings"

	ice "github.com/apache/iceberg-go"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// partition has the values of a file's partition, by the ids of the spec's fields.
type partition = map[int]any

// Output writes rows of stored values to new data files, under the table's default spec.
type Output struct {
	snapshot *Snapshot
	spec     ice.PartitionSpec
	files    tablefile.Files[partition]
	parts    []part
	key      []byte
}

// part is a field of the spec, with its value for the current row. One whose source was dropped has no route.
type part struct {
	ice.PartitionField
	route  Route
	source ice.Type
	value  any
}

// NewOutput starts with no files. name chooses the path of a new one in a partition's folder.
func (s *Snapshot) NewOutput(name func(folder string) storage.Path) (*Output, error) {
	o := &Output{snapshot: s, spec: s.State.PartitionSpec()}
	o.files.Fields, o.files.Name = Written(s.Schema.Fields), func(partition) storage.Path { return name(o.folder()) }
	for _, field := range o.spec.Fields() {
		route := RouteTo(o.files.Fields, field.SourceID())
		if _, unknown := field.Transform.(ice.UnknownTransform); unknown || route == nil && field.Transform != (ice.VoidTransform{}) {
			return nil, sqlerr.Unsupported("writing to an Iceberg table that is partitioned by %s", &field)
		}
		source, _ := s.Schema.Source.FindTypeByID(field.SourceID())
		o.parts = append(o.parts, part{PartitionField: field, route: route, source: source})
	}
	return o, s.State.CheckSpec()
}

// Append adds a row.
func (o *Output) Append(ctx context.Context, row []any) (err error) {
	o.key = o.key[:0]
	for i := range o.parts {
		if p := &o.parts[i]; p.route != nil {
			if p.value, err = Transform(p.Transform, &p.route.Field(o.files.Fields).Type, p.route.Value(row)); err != nil {
				return err
			}
			o.key = AppendKey(o.key, p.value)
		}
	}
	return o.files.Append(ctx, o.key, o.partition, row)
}

func (o *Output) partition() partition {
	values := partition{}
	for _, p := range o.parts {
		if values[p.FieldID] = p.value; p.value != nil {
			if text, ok := p.value.(string); ok { // it may be a part of a whole batch's text
				values[p.FieldID] = strings.Clone(text)
			}
		}
	}
	return values
}

// folder spells the current row's partition. It is only a convention, and is left out where a file system might refuse it.
func (o *Output) folder() (folder string) {
	const longestName, longestPath = 200, 600
	for _, p := range o.parts {
		name := url.QueryEscape(p.Name) + "=" + url.QueryEscape(p.Transform.ToHumanStrType(p.source, p.value))
		if folder += name + "/"; len(name) > longestName || len(folder) > longestPath {
			return ""
		}
	}
	return folder
}

// Finish ends the files.
func (o *Output) Finish() (adds []*Entry, _ error) {
	if err := o.files.Flush(); err != nil {
		return nil, err
	}
	state := o.snapshot.State
	properties := state.Properties()
	for _, f := range o.files.Done {
		b, err := ice.NewDataFileBuilder(o.spec, ice.EntryContentData, state.Record(f.Path), ice.ParquetFile, f.Partition, nil, nil, f.Rows, f.Size)
		if err != nil {
			return nil, err
		}
		addStatistics(b, o.files.Fields, f.Rows, f.Columns, properties)
		adds = append(adds, newEntry(b.Build(), pending))
	}
	return adds, nil
}

// Abort removes the files that have not ended.
func (o *Output) Abort() { o.files.Abort() }
