package types

import (
	"bytes"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

type recordCodec struct {
	fields []Field
	codecs []Codec
}

func newRecordCodec(fields []Field) recordCodec {
	codecs := make([]Codec, len(fields))
	for i, field := range fields {
		codecs[i] = field.Type.Codec()
	}
	return recordCodec{fields, codecs}
}

func (recordCodec) Parse(string, *Format) (Datum, error) {
	return nil, sqlerr.New(sqlerr.FeatureNotSupported, "input of anonymous composite types is not implemented")
}

func (c recordCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	buf = append(buf, '(')
	for i, value := range d.(Row) {
		if i > 0 {
			buf = append(buf, ',')
		}
		if value == nil {
			continue
		}
		start := len(buf)
		buf = c.codecs[i].AppendText(buf, value, f)
		if text := buf[start:]; len(text) == 0 || bytes.ContainsAny(text, `"\(),`+scan.Spaces) {
			buf = quoteTail(buf, start, '"')
		}
	}
	return append(buf, ')')
}

func (c recordCodec) Decode(data []byte) (Datum, error) {
	r := memberReader{data: data}
	if count := r.int(); count != len(c.fields) {
		r.fail(sqlerr.New(sqlerr.DatatypeMismatch, "wrong number of columns: %d, expected %d", count, len(c.fields)))
	}
	row := make(Row, len(c.fields))
	for i, field := range c.fields {
		if oid := OID(r.int()); !sameBinaryForm(oid, field.Type.OID) {
			r.fail(sqlerr.New(sqlerr.DatatypeMismatch, "binary data has type %d (%s) instead of expected %d (%s) in record column %d",
				oid, oid, field.Type.OID, field.Type.OID, i+1))
		}
		row[i] = r.member(c.codecs[i])
	}
	return row, r.finish()
}

func (c recordCodec) AppendBinary(buf []byte, d Datum) []byte {
	buf = appendInt32(buf, len(d.(Row)))
	for i, value := range d.(Row) {
		buf = appendMemberBinary(appendInt32(buf, c.fields[i].Type.OID), c.codecs[i], value)
	}
	return buf
}

func (c recordCodec) Compare(a, b Datum) int {
	for i, codec := range c.codecs {
		if order := compareMembers(codec, a.(Row)[i], b.(Row)[i]); order != 0 {
			return order
		}
	}
	return 0
}

func (c recordCodec) AppendKey(buf []byte, d Datum) []byte {
	for i, value := range d.(Row) {
		buf = appendMemberKey(buf, c.codecs[i], value)
	}
	return append(buf, keyEnd)
}
