package types

// Codec reads, writes and orders the non-NULL values of one Type.
type Codec interface {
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

// Codec returns the codec of a supported type.
func (t Type) Codec() Codec { panic("pending") }

// Supported reports whether values of the type exist here.
func (t Type) Supported() bool { panic("pending") }

// Ordered reports whether values of the type can be compared: all but json, void and what holds them.
func (t Type) Ordered() bool { panic("pending") }

// Constrain applies the modifier to a non-NULL value. An explicit cast cuts a string that an assignment refuses.
func (t Type) Constrain(d Datum, explicit bool) (Datum, error) { panic("pending") }

// WithModifiers returns the type that SQL spells name(args…). For interval, args are the grammar's: fields, precision.
func WithModifiers(oid OID, args []int) (Type, error) { panic("pending") }
