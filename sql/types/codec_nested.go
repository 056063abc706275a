package types

import (
	"bytes"
	"encoding/binary"
)

// This file has what arrays and records share: members that may be NULL.

// The marks of a key. NULL sorts after every value, and a list before any that extends it.
const (
	keyEnd byte = iota
	keyValue
	keyNull
)

func compareMembers(c Codec, a, b Datum) int {
	if a == nil || b == nil {
		return int(bit(a == nil)) - int(bit(b == nil))
	}
	return c.Compare(a, b)
}

func appendMemberKey(buf []byte, c Codec, d Datum) []byte {
	if d == nil {
		return append(buf, keyNull)
	}
	return c.AppendKey(append(buf, keyValue), d)
}

// appendMemberBinary appends a length, which is -1 for NULL, and the binary form.
func appendMemberBinary(buf []byte, c Codec, d Datum) []byte {
	if buf = appendInt32(buf, -1); d == nil {
		return buf
	}
	start := len(buf)
	buf = c.AppendBinary(buf, d)
	binary.BigEndian.PutUint32(buf[start-4:], uint32(len(buf)-start))
	return buf
}

// checkGrowth ends a value that began at start and has become too large. Its elements may share one long
// string, or be numbers whose text is far longer than they are. As in quoteTail, sqlerr.Recover takes the error.
func checkGrowth(buf []byte, start int) {
	if len(buf)-start > MaxValueBytes {
		panic(ValueTooLarge())
	}
}

// quoteTail puts buf[start:] in double quotes, with an escape before each quote and backslash.
func quoteTail(buf []byte, start int, quoteEscape byte) []byte {
	// Each level of nesting doubles the quotes. AppendText has no error to return, so sqlerr.Recover takes this one.
	if tail := buf[start:]; len(tail) > MaxValueBytes/2 && len(tail)+bytes.Count(tail, []byte(`"`))+bytes.Count(tail, []byte(`\`)) > MaxValueBytes {
		panic(ValueTooLarge())
	}
	text := bytes.Clone(buf[start:])
	buf = append(buf[:start], '"')
	for _, c := range text {
		switch c {
		case '"':
			buf = append(buf, quoteEscape)
		case '\\':
			buf = append(buf, c)
		}
		buf = append(buf, c)
	}
	return append(buf, '"')
}

// memberReader reads the binary form of an array or a record. After an error it reads only zeros.
type memberReader struct {
	data []byte
	err  error
}

func (r *memberReader) fail(err error) {
	if r.data = nil; r.err == nil {
		r.err = err
	}
}

func (r *memberReader) int() int {
	if len(r.data) < 4 {
		r.fail(checkSize(r.data, 4))
		return 0
	}
	n := int32(binary.BigEndian.Uint32(r.data))
	r.data = r.data[4:]
	return int(n)
}

func (r *memberReader) member(c Codec) Datum {
	size := r.int()
	if size < -1 || size > len(r.data) {
		r.fail(errBinary("insufficient data left in message"))
	}
	if size == -1 || r.err != nil {
		return nil
	}
	d, err := c.Decode(r.data[:size])
	if r.data = r.data[size:]; err != nil {
		r.fail(err)
	}
	return d
}

// finish returns the first error, or one for data that is left over.
func (r *memberReader) finish() error {
	r.fail(checkSize(r.data, 0))
	return r.err
}

// sameBinaryForm reports whether a member that is labelled as one type may be read as another.
// The string types stand in for each other, since a cast between them leaves a value as it is.
func sameBinaryForm(a, b OID) bool {
	isString := func(oid OID) bool { return oid == Unknown || oid.Category() == CategoryString }
	return a == b || isString(a) && isString(b)
}
