package copyformat

import (
	"encoding/binary"
	"io"
	"slices"
)

// take appends the next n bytes to values, and returns them. Memory grows with the bytes that arrive, not with n.
func (r *reader) take(n int) ([]byte, error) {
	start := len(r.values)
	if n > maxRow-start {
		return nil, rowTooLong()
	}
	for have := start; have < start+n; have = len(r.values) {
		more := min(start+n-have, max(have, r.in.Size()))
		r.values = slices.Grow(r.values, more)[:have+more]
		if _, err := io.ReadFull(r.in, r.values[have:]); err != nil && atEnd(err) {
			return nil, malformed("unexpected EOF in COPY data")
		} else if err != nil {
			return nil, err
		}
	}
	return r.values[start:], nil
}

func (r *reader) readSignature() (more bool, err error) {
	header, err := r.take(len(signature) + 8)
	if err != nil {
		return false, err
	}
	flags, extension := binary.BigEndian.Uint32(header[len(signature):]), int32(binary.BigEndian.Uint32(header[len(signature)+4:]))
	switch {
	case string(header[:len(signature)]) != signature:
		return false, malformed("COPY file signature not recognized")
	case flags>>16 != 0:
		return false, malformed("unrecognized critical flags in COPY file header")
	case extension < 0:
		return false, malformed("invalid COPY file header (missing length)")
	}
	_, err = r.take(int(extension))
	return true, err
}

// nextTuple reads a row of the binary format into fields.
func (r *reader) nextTuple() (more bool, err error) {
	r.fields, r.values, r.line = r.fields[:0], r.values[:0], r.line+1
	if _, err := r.in.Peek(1); err != nil && atEnd(err) {
		return false, nil
	}
	header, err := r.take(2)
	if err != nil {
		return false, err
	}
	switch count := int(int16(binary.BigEndian.Uint16(header))); {
	case count == -1:
		if _, err := r.in.Peek(1); err == nil {
			return false, malformed("received copy data after EOF marker")
		}
		return false, nil
	case count != len(r.columns):
		return false, malformed("row field count is %d, expected %d", count, len(r.columns))
	}
	for range r.columns {
		if header, err = r.take(4); err != nil {
			return false, err
		}
		var value []byte
		if length := int(int32(binary.BigEndian.Uint32(header))); length < -1 {
			return false, malformed("invalid field size")
		} else if length >= 0 {
			if value, err = r.take(length); err != nil {
				return false, err
			}
		}
		r.fields = append(r.fields, value)
	}
	return true, nil
}
