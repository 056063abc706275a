package chunk

import (
	"slices"
	"testing"
)

// Runs give the same numbers, all in range, however they are asked for.
func FuzzRuns(f *testing.F) {
	f.Add([]byte{3, 0x88, 0xC6, 0xFA, 200, 1, 5}, uint8(3), uint8(7), uint16(108))
	f.Add(slices.Repeat([]byte{41}, 400), uint8(17), uint8(0), uint16(160))
	f.Fuzz(func(t *testing.T, data []byte, width, step uint8, count uint16) {
		const limit = 1 << 30
		whole, pieces := make([]int32, count%BlockRows), make([]int32, count%BlockRows)
		if (&runs{data: data, width: uint(width)}).read(whole, limit) != nil {
			return
		}
		r := runs{data: data, width: uint(width)}
		for piece := range slices.Chunk(pieces, int(step)+1) {
			if !r.pass(len(piece), 0) {
				must(t, r.read(piece, limit))
			}
		}
		if !slices.Equal(whole, pieces) || slices.ContainsFunc(whole, func(n int32) bool { return n < 0 || n >= limit }) {
			t.Fatalf("got %v at once, and %v in pieces", whole, pieces)
		}
	})
}
