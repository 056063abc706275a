package delta

import (
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// ConvertOptions says how Convert reads a folder.
type ConvertOptions struct {
	// Partition has the name and type of each level of column=value folders.
	Partition    []ddl.Column
	NoStatistics bool
}

// Convert makes a table of the Parquet files in a folder, and leaves them as they are. It does nothing to a table.
func (t *openTable) Convert(ctx context.Context, caller lake.Caller, o ConvertOptions) error {
	if t.Exists() {
		return nil
	} else if err := t.begin(ctx, caller, true); err != nil {
		return err
	}
	entries, err := t.log.Root.Walk(ctx)
	if err != nil {
		return err
	}
	v := &conversion{ConvertOptions: o, root: t.log.Root}
	for _, e := range entries {
		hidden := func(name string) bool { return lakepath.IsHidden(name) && !strings.Contains(name, "=") }
		if strings.Contains(e.Name, "/"+deltalog.Folder+"/") {
			return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "the folder %s holds other Delta tables", v.root)
		} else if !e.Folder && e.Size > 0 && !slices.ContainsFunc(strings.Split(e.Name, "/"), hidden) {
			if err := v.addFile(ctx, e); err != nil {
				return err
			}
		}
	}
	if len(v.adds) == 0 {
		return sqlerr.New(sqlerr.UndefinedFile, "there is no Parquet file in %s", v.root)
	}
	m, err := v.metadata()
	if err == nil {
		t.apply(caller, change{metadata: m, adds: v.adds, operation: operation{
			name: "CONVERT", parameters: map[string]string{"partitionedBy": string(deltalog.JSON(m.PartitionColumns))},
			metrics: map[string]int64{"numConvertedFiles": int64(len(v.adds))},
		}})
	}
	return err
}

type conversion struct {
	ConvertOptions
	root storage.Path
	// row is the merged type of the files so far.
	row  tablefile.Type
	adds []*deltalog.Add
}

func (v *conversion) addFile(ctx context.Context, e storage.Entry) error {
	values, err := v.partitionOf(e.Name)
	if err != nil {
		return err
	}
	add := &deltalog.Add{File: deltalog.File{Path: deltalog.Escape(e.Name), PartitionValues: values, Size: e.Size}, ModificationTime: e.Modified.UnixMilli()}
	file, err := tablefile.Open(ctx, v.root.Join(e.Name), add.Version())
	if err != nil {
		return err
	}
	defer file.Close()
	own, err := file.Infer()
	if err != nil {
		return err
	}
	own.Type.Fields = slices.DeleteFunc(own.Type.Fields, func(f tablefile.Field) bool {
		return slices.ContainsFunc(v.Partition, func(c ddl.Column) bool { return strings.EqualFold(c.Name, f.Name) })
	})
	if v.adds == nil {
		v.row = own.Type
	} else if clash := merge(&v.row, own.Type, ""); clash != "" {
		return sqlerr.New(sqlerr.DatatypeMismatch, "%s does not match the files before it: %s", v.root.Join(e.Name), clash)
	}
	if !v.NoStatistics {
		add.Stats = deltalog.StatisticsOf(v.row.Fields, file.Rows(), file.Summaries(v.row.Fields))
	}
	v.adds = append(v.adds, add)
	return nil
}

// merge adds to a type the fields that it lacks. It describes a difference that it cannot settle.
func merge(into *tablefile.Type, other tablefile.Type, name string) (clash string) {
	if into.Kind != other.Kind || into.Precision != other.Precision || into.Scale != other.Scale {
		return "column " + name + " is both " + into.String() + " and " + other.String()
	}
	for i, f := range other.Fields {
		if into.Kind == tablefile.Struct {
			i = slices.IndexFunc(into.Fields, func(known tablefile.Field) bool { return strings.EqualFold(known.Name, f.Name) })
		}
		if i < 0 {
			into.Fields = append(into.Fields, f)
		} else if clash = merge(&into.Fields[i].Type, f.Type, strings.TrimPrefix(name+"."+f.Name, ".")); clash != "" {
			return clash
		}
	}
	return ""
}

// partitionOf reads the folders of a file.
func (v *conversion) partitionOf(relative string) (partition, error) {
	values, folders := partition{}, strings.Split(relative, "/")
	folders = folders[:len(folders)-1]
	mismatch := sqlerr.New(sqlerr.InvalidTableDefinition, "the folders of %s do not match the partition columns", v.root.Join(relative)).
		WithHint("Name each level of column=value folders in PARTITIONED BY (column type, ...).")
	if len(folders) != len(v.Partition) {
		return nil, mismatch
	}
	for i, c := range v.Partition {
		name, text, ok := deltalog.ParseFolder(folders[i])
		if !ok || !strings.EqualFold(name, c.Name) {
			return nil, mismatch
		}
		field := &tablefile.Field{Name: c.Name}
		if field.Type, ok = tablefile.StoredAs(c.Type); !ok {
			return nil, sqlerr.Unsupported("a partition column of type %s", c.Type)
		}
		stored, err := deltalog.ParsePartition(&field.Type, text)
		if err == nil {
			text, err = deltalog.FormatPartition(field, stored)
		}
		if err != nil {
			return nil, sqlerr.From(err).WithDetail("It is the value of %q for %s.", c.Name, v.root.Join(relative))
		}
		if values[c.Name] = nil; text != "" {
			values[c.Name] = &text
		}
	}
	return values, nil
}

func (v *conversion) metadata() (*deltalog.Metadata, error) {
	m := newMetadata()
	for _, f := range v.row.Fields {
		if err := m.AddColumn(deltalog.ColumnOf(f)); err != nil {
			return nil, err
		}
	}
	for _, c := range v.Partition {
		column, err := deltalog.Declare(c.Name, c.Type, false)
		if err == nil {
			err = m.AddColumn(column)
		}
		if err != nil {
			return nil, err
		}
		m.PartitionColumns = append(m.PartitionColumns, c.Name)
	}
	// This refuses the types that Parquet has and Delta lacks.
	_, err := deltalog.Empty(v.root).With([]deltalog.Action{{Protocol: &deltalog.Protocol{}}, {Metadata: m}}).Schema()
	return m, err
}
