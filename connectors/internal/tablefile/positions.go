package tablefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// DecodePositions reads the portable 64-bit Roaring bitmap of a deletion vector: a count, and as many 32-bit bitmaps after their keys.
// The library alone would allocate for any count, and take rows out of order, with which a scan would delete the wrong ones.
// Its own check of the whole refuses an empty bitmap, which Spark writes.
func DecodePositions(data []byte) (_ *roaring64.Bitmap, err error) {
	defer sqlerr.Recover(&err, "decoding")
	if len(data) < 8 {
		return nil, io.ErrUnexpectedEOF
	}
	checked, filled, last := make([]byte, 8, len(data)), uint64(0), int64(-1)
	rest := data[8:]
	for range binary.LittleEndian.Uint64(data) {
		if len(rest) < 4 {
			return nil, io.ErrUnexpectedEOF
		}
		key, bitmap := int64(binary.LittleEndian.Uint32(rest)), roaring.New()
		size, err := bitmap.ReadFrom(bytes.NewReader(rest[4:]))
		if err != nil {
			return nil, err
		} else if key <= last || bitmap.Validate() != nil {
			return nil, errors.New("its rows are out of order, or not as many as it says")
		}
		if !bitmap.IsEmpty() {
			checked, filled = append(checked, rest[:4+size]...), filled+1
		}
		rest, last = rest[4+size:], key
	}
	binary.LittleEndian.PutUint64(checked, filled)
	rows := roaring64.New()
	return rows, rows.UnmarshalBinary(checked)
}
