package chunk

import (
	"encoding/binary"
	"errors"
)

var errCode = errors.New("a page refers to a value that its dictionary lacks")

// runs decodes Parquet's hybrid of repeated and bit-packed numbers.
type runs struct {
	data  []byte
	width uint
	// left counts the numbers that the current run still has: copies of repeated, or else those in packed from bit on.
	left     int
	repeats  bool
	repeated uint32
	packed   []byte
	bit      uint
}

func (r *runs) start() error {
	const mostNumbers = 1 << 31
	header, size := binary.Uvarint(r.data)
	if size <= 0 || header>>1 > mostNumbers || r.width > 32 {
		return ErrShort
	}
	r.data, r.left, r.repeats = r.data[size:], int(header>>1), header&1 == 0
	if !r.repeats {
		// Some writers leave out the padding of the last group of eight.
		bytes := min(r.left*int(r.width), len(r.data))
		if r.left *= 8; r.width > 0 {
			r.left = bytes * 8 / int(r.width)
		}
		r.packed, r.bit, r.data = r.data, 0, r.data[bytes:]
		return nil
	}
	var value [4]byte
	bytes := int(r.width+7) / 8
	if copy(value[:bytes], r.data) < bytes {
		return ErrShort
	}
	r.repeated, r.data = binary.LittleEndian.Uint32(value[:]), r.data[bytes:]
	return nil
}

// pass moves past the next n numbers if one run shows them all to be value, and reports whether it did.
func (r *runs) pass(n int, value uint32) bool {
	if r.left == 0 && r.start() != nil {
		*r = runs{} // so that read fails too
	}
	all := r.repeats && r.repeated == value && r.left >= n
	if all {
		r.left -= n
	}
	return all
}

// read fills out with numbers, which must be below limit.
func (r *runs) read(out []int32, limit int) error {
	for len(out) > 0 {
		if r.left == 0 {
			if err := r.start(); err != nil {
				return err
			}
			continue
		}
		part, largest := out[:min(len(out), r.left)], r.repeated
		if r.repeats {
			for i := range part {
				part[i] = int32(largest)
			}
		} else {
			largest = unpack(part, r.packed, r.bit, r.width)
			r.bit += uint(len(part)) * r.width
		}
		if int(largest) >= limit {
			return errCode
		}
		r.left, out = r.left-len(part), out[len(part):]
	}
	return nil
}
