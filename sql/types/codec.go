package types

import (
	"encoding/binary"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Codec reads, writes and orders the non-NULL values of one Type.
type Codec interface {
	codec()
	// Parse reads the text form and applies the modifier, as an assignment does.
	Parse(text string, f *Format) (Datum, error)
	AppendText(buf []byte, d Datum, f *Format) []byte
	// Decode reads the binary form, which may be hostile. The result does not alias data.
	Decode(data []byte) (Datum, error)
	AppendBinary(buf []byte, d Datum) []byte
	// Compare orders two values as PostgreSQL does under collation C.
	Compare(a, b Datum) int
	// AppendKey appends bytes that compare as the values do; no key is a prefix of another.
	AppendKey(buf []byte, d Datum) []byte
}

var scalarCodecs = map[OID]Codec{
	Bool:        boolCodec{},
	Int2:        intCodec{Int2, 2},
	Int4:        intCodec{Int4, 4},
	Int8:        intCodec{Int8, 8},
	ObjectID:    oidCodec{intCodec{ObjectID, 4}},
	Float4:      floatCodec{Float4, 32},
	Float8:      floatCodec{Float8, 64},
	Numeric:     numericCodec{},
	Text:        textCodec{},
	Varchar:     textCodec{},
	Unknown:     textCodec{},
	Bpchar:      paddedCodec{},
	Name:        nameCodec{},
	Void:        voidCodec{},
	JSON:        jsonCodec{},
	JSONB:       jsonbCodec{},
	JSONPath:    pathCodec{},
	Char:        charCodec{},
	Bytea:       byteaCodec{},
	UUID:        uuidCodec{},
	Date:        dateCodec{},
	Time:        timeCodec{},
	Timestamp:   timestampCodec{},
	Timestamptz: timestamptzCodec{},
	Interval:    intervalCodec{NoMod},
}

// Codec returns the codec of a supported type. That of any other type refuses every input.
func (t Type) Codec() Codec {
	codec, isScalar := scalarCodecs[t.OID]
	switch {
	case isScalar && t.Mod == NoMod:
		return codec
	case t.OID == Interval:
		return constrainedCodec{intervalCodec{t.Mod}, t}
	case isScalar:
		return constrainedCodec{codec, t}
	case t.OID == Record:
		return newRecordCodec(t.Fields)
	case systemCodecs[t.OID] != nil:
		return systemCodecs[t.OID]
	case t.IsArray():
		return arrayCodec{t.OID.Elem(), t.Elem().Codec()}
	}
	return unsupportedCodec{oid: t.OID}
}

// Supported reports whether values of the type can come from a source, or go to one. Those of the system catalogs
// cannot: only the server that made a regclass knows its name.
func (t Type) Supported() bool {
	return t.everyScalar(func(oid OID) bool { return scalarCodecs[oid] != nil })
}

// HasValues reports whether the gateway can compute, store and exchange with a client the values of the type.
func (t Type) HasValues() bool {
	return t.everyScalar(func(oid OID) bool { return scalarCodecs[oid] != nil || systemCodecs[oid] != nil })
}

// Ordered reports whether values of the type can be compared: all but json, jsonpath, void and what holds them.
func (t Type) Ordered() bool {
	return t.HasValues() && t.everyScalar(func(oid OID) bool { return oid != JSON && oid != JSONPath && oid != Void })
}

// everyScalar reports whether all the scalar types within t pass a test.
func (t Type) everyScalar(test func(OID) bool) bool {
	if t.OID.IsVector() {
		return test(t.OID)
	}
	if t = t.Scalar(); t.OID != Record {
		return test(t.OID)
	}
	for _, field := range t.Fields {
		if !field.Type.everyScalar(test) {
			return false
		}
	}
	return true
}

type unsupportedCodec struct {
	textCodec
	oid OID
}

func (c unsupportedCodec) Parse(string, *Format) (Datum, error) { return c.Decode(nil) }

func (c unsupportedCodec) Decode([]byte) (Datum, error) {
	return nil, sqlerr.Unsupported("type %s", c.oid)
}

func errSyntax(oid OID, text string) error {
	return sqlerr.New(sqlerr.InvalidTextRepresentation, `invalid input syntax for type %s: "%s"`, oid, text)
}

func errBinary(format string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidBinaryRepresentation, format, args...)
}

// checkSize checks the length of a binary form.
func checkSize(data []byte, size int) error {
	switch {
	case len(data) < size:
		return sqlerr.New(sqlerr.ProtocolViolation, "insufficient data left in message")
	case len(data) > size:
		return errBinary("incorrect binary data format")
	}
	return nil
}

// decodeInt reads a signed big-endian integer of so many bytes.
func decodeInt(data []byte, size int) (int64, error) {
	if err := checkSize(data, size); err != nil {
		return 0, err
	}
	n := int64(int8(data[0]))
	for _, b := range data[1:] {
		n = n<<8 | int64(b)
	}
	return n, nil
}

func appendInt32[T ~int | ~int32 | ~uint32](buf []byte, n T) []byte {
	return binary.BigEndian.AppendUint32(buf, uint32(n))
}

func appendInt64[T ~int64](buf []byte, n T) []byte {
	return binary.BigEndian.AppendUint64(buf, uint64(n))
}

// appendIntKey flips the sign bit, so that bytes order as signed numbers do.
func appendIntKey[T ~int | ~int32 | ~int64](buf []byte, n T) []byte {
	return binary.BigEndian.AppendUint64(buf, uint64(n)^1<<63)
}

// Every other codec embeds one of these.

func (arrayCodec) codec()    {}
func (boolCodec) codec()     {}
func (byteaCodec) codec()    {}
func (charCodec) codec()     {}
func (counted[T]) codec()    {}
func (floatCodec) codec()    {}
func (inetCodec) codec()     {}
func (intCodec) codec()      {}
func (intervalCodec) codec() {}
func (jsonbCodec) codec()    {}
func (numericCodec) codec()  {}
func (recordCodec) codec()   {}
func (textCodec) codec()     {}
func (uuidCodec) codec()     {}
