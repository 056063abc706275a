package hive

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	hms "github.com/beltran/gohive/hive_metastore"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (t *table) refuse(what string, arguments ...any) error {
	return sqlerr.Unsupported("reading the Hive table %s, which %s,", t.name, fmt.Sprintf(what, arguments...)).
		WithHint("Tables of Parquet and text files can be read, and Delta and Iceberg tables.")
}

// check says why the table's files would not give its rows.
func (t *table) check() error {
	parameters := t.source.Parameters
	switch provider := strings.ToLower(parameters[providerKey]); {
	case t.schema.Kind != "":
		return t.refuse("is a view in Hive's SQL")
	case strings.EqualFold(parameters["transactional"], "true"):
		return t.refuse("is transactional")
	case parameters[handlerKey] != "":
		return t.refuse("has the storage handler %s", parameters[handlerKey])
	case provider != "" && provider != "parquet" && provider != "hive":
		return t.refuse("has the format %s", strings.ToUpper(provider))
	case provider == "parquet" && !strings.Contains(t.source.Sd.InputFormat, "Parquet"),
		provider == "parquet" && parameters["spark.sql.sources.schema.numPartCols"] != "" && parameters["spark.sql.partitionProvider"] != "catalog":
		return t.refuse("has columns or partitions that only Spark knows")
	}
	_, err := t.formatOf(t.source.Sd)
	return err
}

// format opens a file. fields has constants for the partition keys.
type format func(ctx context.Context, file dataFile, fields []tablefile.Field, ordinals []int, wanted func([]plan.Bounds) bool) (batch.Reader, error)

func readParquet(ctx context.Context, file dataFile, fields []tablefile.Field, ordinals []int, wanted func([]plan.Bounds) bool) (batch.Reader, error) {
	opened, err := tablefile.Open(ctx, file.path, file.version)
	if err != nil {
		return nil, err
	}
	return opened.Batches(ctx, fields, ordinals, wanted), nil
}

// formatOf returns the reader of a table's or a partition's files.
func (t *table) formatOf(sd *hms.StorageDescriptor) (format, error) {
	class := func(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
	serde := cmp.Or(sd.SerdeInfo, &hms.SerDeInfo{})
	properties := map[string]string{}
	maps.Copy(properties, serde.Parameters)
	maps.Copy(properties, t.source.Parameters)
	switch input := class(sd.InputFormat); {
	case input == "MapredParquetInputFormat" || input == "DeprecatedParquetInputFormat":
		if strings.EqualFold(properties["parquet.column.index.access"], "true") {
			return nil, t.refuse("finds Parquet's columns by their position")
		}
		return readParquet, nil
	case input != "TextInputFormat":
		return nil, t.refuse("has the format %s (%s)", strings.ToUpper(strings.TrimSuffix(input, "InputFormat")), input)
	case class(serde.SerializationLib) != "LazySimpleSerDe":
		return nil, t.refuse("has the format %s", class(serde.SerializationLib))
	}
	for key, usual := range map[string]string{"serialization.encoding": "UTF-8", "timestamp.formats": "", "textinputformat.record.delimiter": "\n"} {
		if value := properties[key]; value != "" && !strings.EqualFold(value, usual) {
			return nil, t.refuse("has the property %s = %q", key, value)
		}
	}
	return newTextFormat(properties, t.stored).open, nil
}
