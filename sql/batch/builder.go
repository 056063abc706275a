package batch

import (
	"encoding/binary"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// fullBytes is the size of strings and binaries at which a batch is full.
const fullBytes = 16 << 20

// Builder gathers rows into batches. After an error it must not be used again.
type Builder struct {
	schema      *arrow.Schema
	columns     []column
	rows, bytes int
}

type column struct {
	layout   layout
	wireSize int
	scale    int
	// values has a byte for each Boolean until finish packs them.
	values []byte
	// offsets is nil for values of a fixed size.
	offsets []int32
	nulls   []int32
	typ     types.Type
	codec   types.Codec
}

// NewBuilder returns a builder for rows of these types.
func NewBuilder(columns []types.Type) *Builder {
	b := &Builder{columns: make([]column, len(columns))}
	fields := make([]arrow.Field, len(columns))
	for i, t := range columns {
		fields[i] = arrow.Field{Name: "c" + strconv.Itoa(i), Type: ArrowType(t), Nullable: true}
		c := &b.columns[i]
		c.layout, c.scale = layoutOf(t)
		c.typ, c.wireSize = t, layouts[c.layout].wireSize
		if layouts[c.layout].size == 0 {
			c.offsets = []int32{0}
		}
	}
	b.schema = arrow.NewSchema(fields, nil)
	return b
}

// Len returns the number of rows since the last Finish.
func (b *Builder) Len() int { return b.rows }

// Full reports whether it is time to call Finish.
func (b *Builder) Full() bool { return b.rows >= Rows || b.bytes >= fullBytes }

// Append adds a row of values.
func (b *Builder) Append(row []types.Datum) error {
	if len(row) != len(b.columns) {
		return b.wrongWidth(len(row))
	}
	for i, d := range row {
		c := &b.columns[i]
		if d == nil {
			c.appendNull(b.rows)
			continue
		}
		before := len(c.values)
		if err := c.appendDatum(d); err != nil {
			return err
		}
		b.bytes += len(c.values) - before
	}
	b.rows++
	return nil
}

// AppendWire adds a row in PostgreSQL's binary format, in which nil is NULL. It does not keep row.
func (b *Builder) AppendWire(row [][]byte) error {
	if len(row) != len(b.columns) {
		return b.wrongWidth(len(row))
	}
	in, out := binary.BigEndian, binary.NativeEndian
	for i, v := range row {
		c := &b.columns[i]
		if v == nil {
			c.appendNull(b.rows)
			continue
		}
		if c.wireSize != 0 && len(v) != c.wireSize {
			return malformed(c.typ)
		}
		switch c.layout {
		case asInt32, asFloat32:
			c.values = out.AppendUint32(c.values, in.Uint32(v))
		case asInt64, asFloat64, asTime, asTimestamp:
			c.values = out.AppendUint64(c.values, in.Uint64(v))
		case asInt16:
			c.values = out.AppendUint16(c.values, in.Uint16(v))
		case asObjectID:
			c.values = out.AppendUint64(c.values, uint64(in.Uint32(v)))
		case asBool:
			c.values = append(c.values, v[0])
		case asDate:
			c.values = out.AppendUint32(c.values, uint32(toDate32(datetime.Date(in.Uint32(v)))))
		case asDecimal64, asDecimal128:
			if err := c.appendWireDecimal(v); err != nil {
				return err
			}
		default:
			if c.layout == asString && !utf8.Valid(v) {
				return invalidUTF8()
			}
			c.values = append(c.values, v...)
			c.endValue()
			b.bytes += len(v)
		}
	}
	b.rows++
	return nil
}

// Finish returns the rows as a batch, and starts the next. The garbage collector owns the batch's memory.
func (b *Builder) Finish() arrow.RecordBatch {
	arrays := make([]arrow.Array, len(b.columns))
	for i := range b.columns {
		c := &b.columns[i]
		arrays[i] = c.finish(b.schema.Field(i).Type, b.rows)
		c.reset(b.rows >= Rows)
	}
	record := array.NewRecordBatch(b.schema, arrays, int64(b.rows))
	b.rows, b.bytes = 0, 0
	return record
}

func (c *column) appendNull(row int) {
	c.nulls = append(c.nulls, int32(row))
	if c.offsets != nil {
		c.endValue()
	}
	c.values = append(c.values, make([]byte, layouts[c.layout].size)...)
}

func (c *column) endValue() { c.offsets = append(c.offsets, int32(len(c.values))) }

func (c *column) appendDatum(d types.Datum) error {
	out := binary.NativeEndian
	switch c.layout {
	case asBool:
		var b byte
		if d.(bool) {
			b = 1
		}
		c.values = append(c.values, b)
	case asInt16:
		c.values = out.AppendUint16(c.values, uint16(d.(int64)))
	case asInt32:
		c.values = out.AppendUint32(c.values, uint32(d.(int64)))
	case asInt64, asObjectID:
		c.values = out.AppendUint64(c.values, uint64(d.(int64)))
	case asFloat32:
		c.values = out.AppendUint32(c.values, math.Float32bits(float32(d.(float64))))
	case asFloat64:
		c.values = out.AppendUint64(c.values, math.Float64bits(d.(float64)))
	case asDate:
		c.values = out.AppendUint32(c.values, uint32(toDate32(d.(datetime.Date))))
	case asTime:
		c.values = out.AppendUint64(c.values, uint64(d.(datetime.Time)))
	case asTimestamp:
		c.values = out.AppendUint64(c.values, uint64(d.(datetime.Timestamp)))
	case asDecimal64, asDecimal128:
		return c.appendNumeric(d.(numeric.Value))
	case asString:
		if !utf8.ValidString(d.(string)) {
			return invalidUTF8()
		}
		c.values = append(c.values, d.(string)...)
		c.endValue()
	case asBinary:
		if c.codec == nil {
			c.codec = c.typ.Codec()
		}
		c.values = c.codec.AppendBinary(c.values, d)
		c.endValue()
	}
	return nil
}

func (c *column) appendNumeric(v numeric.Value) error {
	if v.IsNaN() {
		c.appendNaN()
		return nil
	}
	n, ok := ToDecimal(v, c.scale)
	if !ok || c.layout == asDecimal64 && !n.FitsInPrecision(Digits64) {
		return doesNotFit(c.typ)
	}
	c.appendDecimal(n)
	return nil
}

func (c *column) appendNaN() {
	if c.layout == asDecimal64 {
		c.appendDecimal(decimal128.FromI64(NaN64))
	} else {
		c.appendDecimal(NaN128())
	}
}

func (c *column) appendDecimal(n decimal128.Num) {
	c.values = binary.NativeEndian.AppendUint64(c.values, n.LowBits())
	if c.layout == asDecimal128 {
		c.values = binary.NativeEndian.AppendUint64(c.values, uint64(n.HighBits()))
	}
}

func (c *column) finish(arrowType arrow.DataType, rows int) arrow.Array {
	buffers := make([]*memory.Buffer, 1, 3)
	if len(c.nulls) > 0 {
		valid := make([]byte, bitmapSize(rows))
		bitutil.SetBitsTo(valid, 0, int64(rows), true)
		for _, row := range c.nulls {
			bitutil.ClearBit(valid, int(row))
		}
		buffers[0] = memory.NewBufferBytes(valid)
	}
	if c.offsets != nil {
		buffers = append(buffers, memory.NewBufferBytes(arrow.Int32Traits.CastToBytes(c.offsets)))
	}
	values := c.values
	if c.layout == asBool {
		values = make([]byte, bitmapSize(rows))
		for row, b := range c.values {
			bitutil.SetBitTo(values, row, b != 0)
		}
	}
	buffers = append(buffers, memory.NewBufferBytes(values))
	return array.MakeFromData(array.NewData(arrowType, rows, buffers, nil, len(c.nulls), 0))
}

// bitmapSize rounds up to whole words, so that a reader may copy words.
func bitmapSize(rows int) int { return (rows + 63) / 64 * 8 }

// reset leaves the buffers to the finished batch. If another is likely, it gets room for as much again.
func (c *column) reset(more bool) {
	values, rows := 0, 0
	if more {
		values, rows = len(c.values), Rows
	}
	if c.offsets != nil {
		c.offsets = make([]int32, 1, rows+1)
		values += values / 8
	}
	c.values, c.nulls = make([]byte, 0, values), c.nulls[:0]
}

func (b *Builder) wrongWidth(n int) error {
	return sqlerr.New(sqlerr.InternalError, "row has %d columns instead of %d", n, len(b.columns))
}

func malformed(t types.Type) error {
	return sqlerr.New(sqlerr.InvalidBinaryRepresentation, "incorrect binary data format for type %s", t)
}

func doesNotFit(t types.Type) error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, "numeric value does not fit type %s", t)
}

func invalidUTF8() error {
	return sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
}
