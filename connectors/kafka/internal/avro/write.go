package avro

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strings"
	"time"

	lib "github.com/twmb/avro"

	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/jsonb"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// Writer turns rows into records of one schema.
type Writer struct {
	schema  *Schema
	columns []jsonrow.Field
	// targets has each column's field, or nil.
	targets []*lib.SchemaField
	format  *types.Format
}

// NewWriter matches columns with a schema's fields, by their names in any case.
func NewWriter(s *Schema, columns []jsonrow.Field) *Writer {
	w := &Writer{schema: s, columns: columns, targets: make([]*lib.SchemaField, len(columns)), format: types.DefaultFormat()}
	for i, c := range columns {
		exact := fieldIn(s.fields, c.Key) != nil
		if at := slices.IndexFunc(s.fields, func(f lib.SchemaField) bool { return f.Name == c.Key || !exact && strings.EqualFold(f.Name, c.Key) }); at >= 0 {
			w.targets[i] = &s.fields[at]
		}
	}
	return w
}

// Append appends a record. A field without a column gets its default.
func (w *Writer) Append(out []byte, row []types.Datum) (_ []byte, err error) {
	record := make(map[string]any, len(row))
	for i, c := range w.columns {
		if target := w.targets[i]; target != nil {
			record[target.Name], err = w.native(row[i], c.Type, &target.Type)
		} else if row[i] != nil {
			err = errors.New("the schema has no such field")
		}
		if err != nil {
			return nil, sqlerr.New(sqlerr.DataException, "column %q does not fit the Avro schema %d: %v", c.Name, w.schema.ID, err)
		}
	}
	var value any = record
	if w.schema.bare {
		value = record[bareField]
	}
	if out, err = w.schema.codec.AppendEncode(binary.BigEndian.AppendUint32(append(out, 0), w.schema.ID), value); err != nil {
		return nil, sqlerr.New(sqlerr.DataException, "the row does not fit the Avro schema %d: %v", w.schema.ID, err)
	}
	return out, nil
}

var errInexact = errors.New("its type cannot hold the value exactly")

// native returns what the library encodes for a value.
func (w *Writer) native(value types.Datum, t types.Type, n *lib.SchemaNode) (any, error) {
	n = w.schema.plain(n)
	text := func() string { return string(t.Codec().AppendText(nil, value, w.format)) }
	if value == nil {
		return nil, nil
	} else if n.Type == "string" || n.Type == "enum" {
		if document, ok := value.(jsonb.Value); ok && document.Kind() == jsonb.String {
			return document.Str(), nil
		}
		return text(), nil
	}
	switch v := value.(type) {
	case numeric.Value:
		if !v.IsFinite() || n.LogicalType == "decimal" && v.MinScale() > n.Scale {
			return nil, errInexact
		} else if rational, _ := new(big.Rat).SetString(v.String()); strings.HasSuffix(n.LogicalType, "decimal") {
			return rational, nil
		}
		return json.Number(v.String()), nil
	case datetime.Date:
		return int64(v) - int64(datetime.UnixEpoch), exactly(v.IsFinite())
	case datetime.Time:
		return time.Duration(v) * time.Microsecond, exactly(n.LogicalType != "time-millis" || v%1000 == 0)
	case datetime.Timestamp:
		return v.Time(), exactly(v.IsFinite() && (!strings.HasSuffix(n.LogicalType, "millis") || v%1000 == 0))
	case datetime.Interval:
		return lib.Duration{Months: uint32(v.Months), Days: uint32(v.Days), Milliseconds: uint32(v.Micros / 1000)},
			exactly(v.Months >= 0 && v.Days >= 0 && int64(uint32(v.Micros/1000))*1000 == v.Micros)
	case jsonb.Value:
		var document any
		decoder := json.NewDecoder(bytes.NewReader(v.AppendText(nil)))
		decoder.UseNumber()
		err := decoder.Decode(&document)
		return document, err
	case *types.Array:
		elems, err := make([]any, len(v.Elems)), exactly(len(v.Dims) == 0 || len(v.Dims) == 1 && v.Dims[0].Lower == 1)
		for i := 0; i < len(elems) && err == nil; i++ {
			elems[i], err = w.native(v.Elems[i], t.Elem(), n.Items)
		}
		return elems, err
	}
	return value, nil
}

func exactly(fits bool) error {
	if !fits {
		return errInexact
	}
	return nil
}
