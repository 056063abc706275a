package tablefile

import (
	"bytes"
	"math/big"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// node returns the field in Parquet's standard spelling.
func (f *Field) node(name string, required bool) (schema.Node, error) {
	repetition, id, t := parquet.Repetitions.Optional, int32(-1), &f.Type
	if required {
		repetition = parquet.Repetitions.Required
	}
	if f.ID > 0 {
		id = int32(f.ID)
	}
	if !t.Nested() {
		logical, physical, length := t.encoding()
		return schema.NewPrimitiveNodeLogical(name, repetition, logical, physical, length, id)
	}
	children := make(schema.FieldList, len(t.Fields))
	for i := range t.Fields {
		inner := &t.Fields[i]
		innerName := map[Kind]string{Struct: inner.StoredName(), List: "element", Map: [...]string{"key", "value"}[i%2]}[t.Kind]
		var err error
		if children[i], err = inner.node(innerName, inner.Required || t.Kind == Map && i == 0); err != nil {
			return nil, err
		}
	}
	if t.Kind == Struct {
		return schema.NewGroupNode(name, repetition, children, id)
	}
	entryName, logical := "list", schema.NewListLogicalType()
	if t.Kind == Map {
		entryName, logical = "key_value", schema.MapLogicalType{}
	}
	entry, err := schema.NewGroupNode(entryName, parquet.Repetitions.Repeated, children, -1)
	if err != nil {
		return nil, err
	}
	return schema.NewGroupNodeLogical(name, repetition, schema.FieldList{entry}, logical, id)
}

func (t *Type) encoding() (_ schema.LogicalType, _ parquet.Type, length int) {
	p := parquet.Types
	switch t.Kind {
	case Int8, Int16:
		return schema.NewIntLogicalType(8<<(t.Kind-Int8), true), p.Int32, -1
	case Decimal:
		logical := schema.NewDecimalLogicalType(int32(t.Precision), int32(t.Scale))
		if t.Precision <= 9 {
			return logical, p.Int32, -1
		} else if t.Precision <= 18 {
			return logical, p.Int64, -1
		}
		return logical, p.FixedLenByteArray, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(t.Precision)), nil).BitLen()/8 + 1
	case String:
		return schema.StringLogicalType{}, p.ByteArray, -1
	case Binary:
		if t.Length > 0 {
			return schema.NoLogicalType{}, p.FixedLenByteArray, t.Length
		}
	case UUID:
		return schema.UUIDLogicalType{}, p.FixedLenByteArray, 16
	case Date:
		return schema.DateLogicalType{}, p.Int32, -1
	case Time:
		return schema.NewTimeLogicalType(false, schema.TimeUnitMicros), p.Int64, -1
	case Timestamp, LocalTimestamp:
		return schema.NewTimestampLogicalType(t.Kind == Timestamp, schema.TimeUnitMicros), p.Int64, -1
	}
	return schema.NoLogicalType{}, map[Kind]parquet.Type{Bool: p.Boolean, Int32: p.Int32, Int64: p.Int64, Float32: p.Float, Float64: p.Double, Binary: p.ByteArray}[t.Kind], -1
}

// sink gathers the levels and values of a leaf for the next row group.
type sink struct {
	definitions, repetitions []int16
	// add takes a stored value, and returns the bytes that it now holds for that.
	add   func(stored any) int
	flush func(to file.ColumnChunkWriter) error
}

func newSink(c *schema.Column) *sink {
	s := &sink{}
	switch c.PhysicalType() {
	case parquet.Types.Boolean:
		gather(s, func(v any) (bool, int) { return v.(bool), 1 })
	case parquet.Types.Int32:
		gather(s, func(v any) (int32, int) { return int32(integerOf(v)), 4 })
	case parquet.Types.Int64:
		gather(s, func(v any) (int64, int) { return integerOf(v), 8 })
	case parquet.Types.Float:
		gather(s, func(v any) (float32, int) { return float32(v.(float64)), 4 })
	case parquet.Types.Double:
		gather(s, func(v any) (float64, int) { return v.(float64), 8 })
	case parquet.Types.ByteArray:
		gather(s, func(v any) (parquet.ByteArray, int) {
			text, _ := v.(string)
			data, _ := v.([]byte)
			value := append(append(make([]byte, 0, len(text)+len(data)), text...), data...)
			return value, len(value) + sliceBytes
		})
	default:
		gather(s, func(v any) (parquet.FixedLenByteArray, int) {
			return fixedBytes(v, c.TypeLength()), c.TypeLength() + sliceBytes
		})
	}
	return s
}

const sliceBytes = 24

func gather[T any](s *sink, physical func(any) (T, int)) {
	var values []T
	s.add = func(stored any) int {
		value, size := physical(stored)
		values = append(values, value)
		return size
	}
	s.flush = func(to file.ColumnChunkWriter) error {
		_, err := to.(interface {
			WriteBatch(values []T, definitions, repetitions []int16) (int64, error)
		}).WriteBatch(values, s.definitions, s.repetitions)
		clear(values)
		values, s.definitions, s.repetitions = values[:0], s.definitions[:0], s.repetitions[:0]
		return err
	}
}

func integerOf(stored any) int64 {
	switch v := stored.(type) {
	case numeric.Value:
		if n, ok := v.Unscaled(); ok {
			return n
		}
		return v.Coefficient().Int64()
	case datetime.Date:
		return int64(v - datetime.UnixEpoch)
	case datetime.Time:
		return int64(v)
	case datetime.Timestamp:
		return int64(v) - unixMicros
	}
	return stored.(int64)
}

// fixedBytes returns a uuid, or a decimal in two's complement.
func fixedBytes(stored any, length int) []byte {
	if id, ok := stored.([16]byte); ok {
		return id[:]
	} else if data, ok := stored.([]byte); ok {
		return bytes.Clone(data)
	}
	n := stored.(numeric.Value).Coefficient()
	if n.Sign() < 0 {
		n.Add(n, new(big.Int).Lsh(big.NewInt(1), uint(8*length)))
	}
	return n.FillBytes(make([]byte, length))
}

// shred adds a value to the sinks below a node. defined is the level of its parent, and repeats that of its first leaf value.
func (w *Writer) shred(n *node, stored any, defined, repeats int16) {
	parts, _ := stored.([]any)
	switch {
	case stored == nil:
		w.pad(n, defined, repeats)
	case n.kind == 0:
		w.pad(n, n.defined, repeats)
		w.buffered += w.sinks[n.column].add(stored)
	case n.kind == Struct:
		for i, child := range n.children {
			w.shred(child, parts[i], n.defined, repeats)
		}
	case len(parts) == 0:
		w.pad(n, n.defined, repeats)
	default:
		for _, entry := range parts {
			if n.kind == List {
				w.shred(n.children[0], entry, n.defined+1, repeats)
			} else {
				w.shred(n.children[0], entry.([]any)[0], n.defined+1, repeats)
				w.shred(n.children[1], entry.([]any)[1], n.defined+1, repeats)
			}
			repeats = n.repeats
		}
	}
}

// pad gives each leaf below a node one pair of levels.
func (w *Writer) pad(n *node, defined, repeats int16) {
	if n.kind == 0 {
		s := w.sinks[n.column]
		s.definitions, s.repetitions = append(s.definitions, defined), append(s.repetitions, repeats)
		w.buffered += 4
	}
	for _, child := range n.children {
		w.pad(child, defined, repeats)
	}
}
