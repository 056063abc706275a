package files_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

var arrowTypes = map[string]arrow.DataType{
	"boolean": arrow.FixedWidthTypes.Boolean, "smallint": arrow.PrimitiveTypes.Int16, "integer": arrow.PrimitiveTypes.Int32,
	"bigint": arrow.PrimitiveTypes.Int64, "real": arrow.PrimitiveTypes.Float32, "double precision": arrow.PrimitiveTypes.Float64,
	"text": arrow.BinaryTypes.String, "bytea": arrow.BinaryTypes.Binary, "uuid": extensions.NewUUIDType(), "date": arrow.FixedWidthTypes.Date32,
	"timestamp without time zone": &arrow.TimestampType{Unit: arrow.Microsecond}, "timestamp with time zone": arrow.FixedWidthTypes.Timestamp_us,
}

// parquet returns a file that Arrow writes, with columns such as "id bigint", and rows of PostgreSQL's texts.
func parquet(t *testing.T, columns []string, rows ...[]string) string {
	var fields []arrow.Field
	for _, column := range columns {
		name, typeName, _ := strings.Cut(column, " ")
		stored, decimal := arrowTypes[typeName], &arrow.Decimal128Type{}
		if _, err := fmt.Sscanf(typeName, "numeric(%d,%d)", &decimal.Precision, &decimal.Scale); err == nil {
			stored = decimal
		}
		fields = append(fields, arrow.Field{Name: name, Type: stored, Nullable: true})
	}
	builder := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema(fields, nil))
	for _, row := range rows {
		for i, text := range row {
			if text == catalogtest.Null {
				builder.Field(i).AppendNull()
			} else if binary, ok := builder.Field(i).(*array.BinaryBuilder); ok {
				value, err := hex.DecodeString(text[2:])
				harness.Must(t, err)
				binary.Append(value)
			} else {
				harness.Must(t, builder.Field(i).AppendValueFromString(text))
			}
		}
	}
	var content bytes.Buffer
	w, err := pqarrow.NewFileWriter(builder.Schema(), &content, nil, pqarrow.DefaultWriterProps())
	harness.Must(t, err)
	harness.Must(t, w.Write(builder.NewRecordBatch()))
	harness.Must(t, w.Close())
	return content.String()
}
