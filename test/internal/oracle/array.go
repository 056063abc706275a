package oracle

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/jackc/pgx/v5/pgtype"
)

func isArray(oid uint32) bool {
	t, ok := pgtype.NewMap().TypeForOID(oid)
	if ok {
		_, ok = t.Codec.(*pgtype.ArrayCodec)
	}
	return ok
}

// withoutIdleNullFlag clears the has-null flag of a binary array that has no NULL.
// PostgreSQL sets it whenever it keeps a bitmap, as it does for a slice of an array with NULLs.
func withoutIdleNullFlag(array []byte) []byte {
	const word, flagAt, headerSize, dimensionSize, null = 4, 4, 12, 8, math.MaxUint32
	if len(array) < headerSize || binary.BigEndian.Uint32(array[flagAt:]) != 1 {
		return array
	}
	for at := headerSize + dimensionSize*int(binary.BigEndian.Uint32(array)); at+word <= len(array); {
		size := binary.BigEndian.Uint32(array[at:])
		if size == null {
			return array
		}
		at += word + int(size)
	}
	cleared := slices.Clone(array)
	binary.BigEndian.PutUint32(cleared[flagAt:], 0)
	return cleared
}
