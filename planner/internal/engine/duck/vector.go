package duck

/*
#include <stdbool.h>
#include <stdint.h>
bool pgweir_assign_string(void *, uint64_t, const char *, uint64_t);
bool pgweir_ensure_validity(void *);
bool pgweir_resize_list(void *, uint64_t);
*/
import "C"

import (
	"errors"
	"unsafe"

	api "github.com/duckdb/duckdb-go-bindings"
)

// ErrOutOfMemory is a failed allocation in a vector.
var ErrOutOfMemory = errors.New("out of memory in a vector")

// Chunk is some rows, as a vector for each column.
type Chunk struct{ chunk api.DataChunk }

// Len returns the number of rows.
func (c Chunk) Len() int { return int(api.DataChunkGetSize(c.chunk)) }

// Width returns the number of columns.
func (c Chunk) Width() int { return int(api.DataChunkGetColumnCount(c.chunk)) }

// Column returns n rows of a column.
func (c Chunk) Column(i, n int) Vector {
	return Vector{api.DataChunkGetVector(c.chunk, api.IdxT(i)), n}
}

// Vector is a column of a chunk, in DuckDB's memory.
type Vector struct {
	vector api.Vector
	// Len is the number of rows.
	Len int
}

// Slice returns the values of a vector whose elements are laid out as T.
func Slice[T any](v Vector) []T { return unsafe.Slice((*T)(api.VectorGetData(v.vector)), v.Len) }

// Validity has a bit set for each row that is not NULL. Nil means that none is NULL.
type Validity []uint64

// IsNull reports whether a row is NULL.
func (m Validity) IsNull(row int) bool { return m != nil && m[row>>6]&(1<<(row&63)) == 0 }

// SetNull makes a row NULL.
func (m Validity) SetNull(row int) { m[row>>6] &^= 1 << (row & 63) }

// Validity returns the vector's NULLs.
func (v Vector) Validity() Validity {
	if mask := api.VectorGetValidity(v.vector); mask != nil {
		return unsafe.Slice((*uint64)(mask), (v.Len+63)/64)
	}
	return nil
}

// WritableValidity returns a mask in which no row is NULL yet.
func (v Vector) WritableValidity() (Validity, error) {
	if !C.pgweir_ensure_validity(v.vector.Ptr) {
		return nil, ErrOutOfMemory
	}
	mask := v.Validity()
	for i := range mask {
		mask[i] = ^uint64(0)
	}
	return mask, nil
}

// String is the layout of a VARCHAR or a BLOB: a short one lies within, from prefix on.
type String struct {
	size   uint32
	prefix [4]byte
	data   uintptr
}

const inlineSize = 12

// Bytes returns the value, valid as long as its chunk.
func (s *String) Bytes() []byte {
	if s.size <= inlineSize {
		return unsafe.Slice(&s.prefix[0], s.size)
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&s.data)), s.size)
}

// PutPicked fills a vector with some of the strings that lie in data between offsets. A pick of -1 leaves its row empty.
// The long ones are copied in one call, as if they were a single string, and each row points into that copy.
func (v Vector) PutPicked(offsets []int32, data []byte, picks []int32, room *[]byte) error {
	return v.PutPickedFrom(0, offsets, data, picks, room)
}

// PutPickedFrom is PutPicked for the rows from one on.
func (v Vector) PutPickedFrom(row int, offsets []int32, data []byte, picks []int32, room *[]byte) error {
	out := Slice[String](v)[row:][:len(picks)]
	// The long strings have size bytes in all, and lie between first and last.
	size, first, last, someRow := 0, int32(len(data)), int32(0), -1
	for i, pick := range picks {
		if pick < 0 {
			out[i] = String{}
			continue
		}
		start, end := offsets[pick], offsets[pick+1]
		if end-start <= inlineSize {
			out[i].setShort(data[start:end])
		} else {
			size, first, last, someRow = size+int(end-start), min(first, start), max(last, end), i
		}
	}
	if someRow < 0 {
		return nil
	}
	copied, scattered := data[first:last], int(last-first) > 2*size
	if scattered {
		copied = (*room)[:0]
		for _, pick := range picks {
			if pick >= 0 && offsets[pick+1]-offsets[pick] > inlineSize {
				copied = append(copied, data[offsets[pick]:offsets[pick+1]]...)
			}
		}
		*room = copied
	}
	if !C.pgweir_assign_string(v.vector.Ptr, C.uint64_t(row+someRow), (*C.char)(unsafe.Pointer(&copied[0])), C.uint64_t(len(copied))) {
		return ErrOutOfMemory
	}
	base, next := out[someRow].data, uintptr(0)
	for i, pick := range picks {
		if pick >= 0 && offsets[pick+1]-offsets[pick] > inlineSize {
			value := data[offsets[pick]:offsets[pick+1]]
			if !scattered {
				next = uintptr(offsets[pick] - first)
			}
			out[i] = String{size: uint32(len(value)), prefix: [4]byte(value), data: base + next}
			next += uintptr(len(value))
		}
	}
	return nil
}

// setShort sets a value that lies within. DuckDB compares the unused bytes too, so they must be zero.
func (s *String) setShort(value []byte) {
	*s = String{size: uint32(len(value))}
	if len(value) == 1 { // flags are common, and a call of copy takes longer than all the rest
		s.prefix[0] = value[0]
	} else {
		copy(unsafe.Slice(&s.prefix[0], inlineSize), value)
	}
}

// ListEntry is the layout of a list: a range of the vector's Elements.
type ListEntry struct{ Offset, Len uint64 }

// Elements returns the elements of all lists of a vector.
func (v Vector) Elements() Vector {
	return Vector{api.ListVectorGetChild(v.vector), int(api.ListVectorGetSize(v.vector))}
}

// ResizeElements makes room for n elements, and returns them.
func (v Vector) ResizeElements(n int) (Vector, error) {
	if !C.pgweir_resize_list(v.vector.Ptr, C.uint64_t(n)) {
		return Vector{}, ErrOutOfMemory
	}
	return v.Elements(), nil
}

// Bytes returns the memory of a vector whose values have a fixed width.
func (v Vector) Bytes(width int) []byte {
	return unsafe.Slice((*byte)(api.VectorGetData(v.vector)), v.Len*width)
}
