package spool

import "github.com/pgweir/pgweir/sql/types"

// Encoder turns values into rows for a Spool or for binary COPY.
type Encoder struct {
	codecs  []types.Codec
	format  *types.Format
	binary  []bool
	values  [][]byte
	scratch []byte
}

// NewEncoder writes each column in text, or in binary where binary says so. Without a format all are in binary.
func NewEncoder(columns []types.Type, format *types.Format, binary []bool) *Encoder {
	// The scratch is never nil, so that an empty value differs from NULL.
	e := &Encoder{format: format, binary: binary, values: make([][]byte, len(columns)), scratch: []byte{}}
	for _, t := range columns {
		e.codecs = append(e.codecs, t.Codec())
	}
	return e
}

// AppendRow appends a row as the function AppendRow does.
func (e *Encoder) AppendRow(buf []byte, row []types.Datum) []byte {
	e.scratch = e.scratch[:0]
	for i, codec := range e.codecs {
		start := len(e.scratch)
		switch {
		case row[i] == nil:
			e.values[i] = nil
			continue
		case e.format == nil || e.binary != nil && e.binary[i]:
			e.scratch = codec.AppendBinary(e.scratch, row[i])
		default:
			e.scratch = codec.AppendText(e.scratch, row[i], e.format)
		}
		e.values[i] = e.scratch[start:]
	}
	return AppendRow(buf, e.values)
}
