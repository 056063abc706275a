package text

import (
	"encoding/binary"
	"math/bits"
)

// lookup3 is Bob Jenkins's hash as a little-endian PostgreSQL seeds and pads it. Applications
// turn names into the keys of advisory locks with it. hashtext is its lower half.
func lookup3(s string, seed int64) int64 {
	start := 0x9e3779b9 + uint32(len(s)) + 3923095
	v := [3]uint32{start, start, start}
	mix := func() {
		for i, by := range [...]int{4, 6, 8, 16, 19, 4} {
			x, y, z := &v[i%3], &v[(i+1)%3], &v[(i+2)%3]
			*x = (*x - *z) ^ bits.RotateLeft32(*z, by)
			*z += *y
		}
	}
	add := func(block [12]byte) {
		for i := range v {
			v[i] += binary.LittleEndian.Uint32(block[4*i:])
		}
	}
	if seed != 0 {
		v[0], v[1] = v[0]+uint32(seed>>32), v[1]+uint32(seed)
		mix()
	}
	for ; len(s) >= 12; s = s[12:] {
		add([12]byte([]byte(s[:12])))
		mix()
	}
	var last [12]byte
	copy(last[9:], s[copy(last[:8], s):]) // the last word's lowest byte stays zero
	add(last)
	for i, by := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		x, before := &v[(i+2)%3], v[(i+1)%3]
		*x = (*x ^ before) - bits.RotateLeft32(before, by)
	}
	return int64(v[1])<<32 | int64(v[2])
}
