// Package copyformat reads and writes COPY's text, CSV and binary formats.
package copyformat

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
)

const (
	signature = "PGCOPY\n\xff\r\n\x00"
	// endMarker, alone on a line, ends the data.
	endMarker = `\.`
	// controls are the characters that the text format writes as a backslash and the letter at the same index.
	controls, controlLetters = "\b\f\n\r\t\v", "bfnrtv"
)

// Writer formats the rows of a COPY … TO.
type Writer struct {
	plan.CopyFormat
	Columns []plan.Column
}

// AppendHeader appends what precedes the rows.
func (w Writer) AppendHeader(buf []byte) []byte {
	if w.Binary {
		return append(append(buf, signature...), make([]byte, 8)...) // no flags, and no extension
	}
	if !w.Header {
		return buf
	}
	names := make([][]byte, len(w.Columns))
	for i, c := range w.Columns {
		names[i] = []byte(c.Name)
	}
	w.ForceQuote = nil
	return w.AppendRow(buf, names)
}

// AppendTrailer appends what follows the rows.
func (w Writer) AppendTrailer(buf []byte) []byte {
	if w.Binary {
		return append(buf, 0xff, 0xff)
	}
	return buf
}

// AppendRow appends a row of values in their text or binary form, where nil is NULL.
func (w Writer) AppendRow(buf []byte, row [][]byte) []byte {
	if w.Binary {
		buf = binary.BigEndian.AppendUint16(buf, uint16(len(row)))
		for _, value := range row {
			length := int32(len(value))
			if value == nil {
				length = -1
			}
			buf = append(binary.BigEndian.AppendUint32(buf, uint32(length)), value...)
		}
		return buf
	}
	for i, value := range row {
		if i > 0 {
			buf = append(buf, w.Delimiter)
		}
		switch {
		case value == nil:
			buf = append(buf, w.Null...)
		case w.CSV:
			buf = w.appendCSV(buf, value, w.ForceQuote[w.Columns[i].ID])
		default:
			buf = w.appendText(buf, value)
		}
	}
	return append(buf, '\n')
}

func (w Writer) appendText(buf, value []byte) []byte {
	for _, b := range value {
		if b < ' ' && strings.IndexByte(controls, b) >= 0 {
			buf, b = append(buf, '\\'), controlLetters[strings.IndexByte(controls, b)]
		} else if b == '\\' || b == w.Delimiter {
			buf = append(buf, '\\')
		}
		buf = append(buf, b)
	}
	return buf
}

func (w Writer) appendCSV(buf, value []byte, quoted bool) []byte {
	for _, special := range [...]byte{w.Delimiter, w.Quote, '\n', '\r'} {
		quoted = quoted || bytes.IndexByte(value, special) >= 0
	}
	if !quoted && string(value) != w.Null && (len(w.Columns) > 1 || string(value) != endMarker) {
		return append(buf, value...)
	}
	buf = append(buf, w.Quote)
	for _, b := range value {
		if b == w.Quote || b == w.Escape {
			buf = append(buf, w.Escape)
		}
		buf = append(buf, b)
	}
	return append(buf, w.Quote)
}
