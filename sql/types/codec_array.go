package types

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// maxDims is PostgreSQL's limit on the dimensions of an array.
const maxDims = 6

// longText is the size from which printing an array may take noticeable time.
const longText = 1 << 20

type arrayCodec struct {
	elemOID OID
	elem    Codec
}

func (c arrayCodec) Parse(text string, f *Format) (Datum, error) {
	array, err := parseArrayLiteral(text)
	if err != nil {
		return nil, err
	}
	for i, elem := range array.Elems {
		if elem == nil {
			continue
		}
		if err := f.interruption(); err != nil {
			return nil, err
		}
		if array.Elems[i], err = c.elem.Parse(elem.(string), f); err != nil {
			return nil, err
		}
	}
	return array, nil
}

func (c arrayCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	array := d.(*Array)
	if len(array.Elems) == 0 {
		return append(buf, "{}"...)
	}
	if slices.ContainsFunc(array.Dims, func(dim Dim) bool { return dim.Lower != 1 }) {
		for _, dim := range array.Dims {
			buf = fmt.Appendf(buf, "[%d:%d]", dim.Lower, dim.Lower+dim.Len-1)
		}
		buf = append(buf, '=')
	}
	return c.appendLevel(buf, array.Dims, array.Elems, f)
}

func (c arrayCodec) appendLevel(buf []byte, dims []Dim, elems []Datum, f *Format) []byte {
	if len(dims) == 0 {
		return c.appendElem(buf, elems[0], f)
	}
	start, separator := len(buf), byte('{')
	for part := range slices.Chunk(elems, len(elems)/dims[0].Len) {
		buf, separator = c.appendLevel(append(buf, separator), dims[1:], part, f), ','
		if checkGrowth(buf, start); len(buf)-start > longText && f.interruption() != nil {
			panic(sqlerr.From(f.interruption())) // as checkGrowth does
		}
	}
	return append(buf, '}')
}

func (c arrayCodec) appendElem(buf []byte, elem Datum, f *Format) []byte {
	if elem == nil {
		return append(buf, "NULL"...)
	}
	start := len(buf)
	buf = c.elem.AppendText(buf, elem, f)
	if text := buf[start:]; len(text) == 0 || bytes.EqualFold(text, []byte("NULL")) || bytes.ContainsAny(text, `"\{},`+scan.Spaces) {
		return quoteTail(buf, start, '\\')
	}
	return buf
}

func (c arrayCodec) Decode(data []byte) (Datum, error) {
	r := memberReader{data: data}
	dimCount, flags, oid := r.int(), r.int(), OID(r.int())
	switch {
	case r.err != nil:
		return nil, r.err
	case dimCount < 0:
		return nil, errBinary("invalid number of dimensions: %d", dimCount)
	case dimCount > maxDims:
		return nil, errTooManyDims(dimCount)
	case flags != 0 && flags != 1:
		return nil, errBinary("invalid array flags")
	case !sameBinaryForm(oid, c.elemOID):
		return nil, sqlerr.New(sqlerr.DatatypeMismatch, "binary data has array element type %d (%s) instead of expected %d (%s)",
			oid, oid, c.elemOID, c.elemOID)
	}
	dims, count := make([]Dim, dimCount), min(dimCount, 1)
	for i := range dims {
		if dims[i] = (Dim{Len: r.int(), Lower: r.int()}); dims[i].Len < 0 {
			r.fail(errBinary("invalid array dimension: %d", dims[i].Len))
		}
		if err := dims[i].checkBounds(); err != nil {
			r.fail(err)
		}
		count = min(count*max(dims[i].Len, 0), len(data))
	}
	// Every element takes at least its length word, which bounds what a header can make us allocate.
	if count > len(r.data)/4 {
		r.fail(errBinary("insufficient data left in message"))
	}
	if count == 0 || r.err != nil {
		return &Array{}, r.finish()
	}
	elems := make([]Datum, count)
	for i := range elems {
		elems[i] = r.member(c.elem)
	}
	return &Array{Dims: dims, Elems: elems}, r.finish()
}

func errTooManyDims(count int) error {
	return sqlerr.New(sqlerr.ProgramLimitExceeded, "number of array dimensions (%d) exceeds the maximum allowed (%d)", count, maxDims)
}

func (d Dim) checkBounds() error {
	if d.Lower+d.Len > math.MaxInt32 {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "array lower bound is too large: %d", d.Lower)
	}
	return nil
}

func (c arrayCodec) AppendBinary(buf []byte, d Datum) []byte {
	array := d.(*Array)
	hasNull := slices.ContainsFunc(array.Elems, func(elem Datum) bool { return elem == nil })
	buf = appendInt32(appendInt32(appendInt32(buf, len(array.Dims)), int(bit(hasNull))), c.elemOID)
	for _, dim := range array.Dims {
		buf = appendInt32(appendInt32(buf, dim.Len), dim.Lower)
	}
	start := len(buf)
	for _, elem := range array.Elems {
		buf = appendMemberBinary(buf, c.elem, elem)
		checkGrowth(buf, start)
	}
	return buf
}

// Compare orders by the elements, and only then by the shape.
func (c arrayCodec) Compare(a, b Datum) int {
	x, y := a.(*Array), b.(*Array)
	return cmp.Or(
		slices.CompareFunc(x.Elems, y.Elems, func(a, b Datum) int { return compareMembers(c.elem, a, b) }),
		cmp.Compare(len(x.Dims), len(y.Dims)),
		slices.CompareFunc(x.Dims, y.Dims, func(a, b Dim) int { return cmp.Compare(a.Len, b.Len) }),
		slices.CompareFunc(x.Dims, y.Dims, func(a, b Dim) int { return cmp.Compare(a.Lower, b.Lower) }),
	)
}

func (c arrayCodec) AppendKey(buf []byte, d Datum) []byte {
	array := d.(*Array)
	start := len(buf)
	for _, elem := range array.Elems {
		buf = appendMemberKey(buf, c.elem, elem)
		checkGrowth(buf, start)
	}
	buf = append(buf, keyEnd, byte(len(array.Dims)))
	for _, dim := range array.Dims {
		buf = appendInt32(buf, dim.Len)
	}
	for _, dim := range array.Dims {
		buf = appendIntKey(buf, dim.Lower)
	}
	return buf
}
