package chunk

import "encoding/binary"

// unpack reads numbers of width bits from a bit of data on, and returns the largest.
func unpack(out []int32, data []byte, bit, width uint) (largest uint32) {
	for i := 0; i < len(out); i++ {
		if bit%8 == 0 && len(out)-i >= 8 && width > 0 && int(width) <= len(unpackers) {
			done, most := unpackers[width-1](out[i:], data[bit/8:])
			if i, bit, largest = i+done, bit+uint(done)*width, max(largest, most); i == len(out) {
				break
			}
		}
		var word [8]byte
		copy(word[:], data[bit/8:])
		n := uint32(binary.LittleEndian.Uint64(word[:]) >> (bit % 8) & (1<<width - 1))
		out[i], largest, bit = int32(n), max(largest, n), bit+width
	}
	return largest
}

// unpackers has unpackEights for each width that dictionaries of a usual size need.
var unpackers = [...]func([]int32, []byte) (int, uint32){
	unpackEights[[1]byte], unpackEights[[2]byte], unpackEights[[3]byte], unpackEights[[4]byte], unpackEights[[5]byte],
	unpackEights[[6]byte], unpackEights[[7]byte], unpackEights[[8]byte], unpackEights[[9]byte], unpackEights[[10]byte],
	unpackEights[[11]byte], unpackEights[[12]byte], unpackEights[[13]byte], unpackEights[[14]byte], unpackEights[[15]byte],
	unpackEights[[16]byte], unpackEights[[17]byte], unpackEights[[18]byte], unpackEights[[19]byte], unpackEights[[20]byte],
}

// width is an array with a byte for each bit of a number. The compiler makes code for each, in which all shifts are constant.
type width interface {
	[1]byte | [2]byte | [3]byte | [4]byte | [5]byte | [6]byte | [7]byte | [8]byte | [9]byte | [10]byte |
		[11]byte | [12]byte | [13]byte | [14]byte | [15]byte | [16]byte | [17]byte | [18]byte | [19]byte | [20]byte
}

// unpackEights reads eight numbers at a time while there are enough, and returns how many it read, and the largest.
func unpackEights[W width](out []int32, data []byte) (done int, largest uint32) {
	var size W
	for w := uint(len(size)); len(out) >= 8 && len(data) >= len(group{}); out, data, done = out[8:], data[w:], done+8 {
		in := (*group)(data)
		a, b, c, d := in.at(0, w), in.at(1, w), in.at(2, w), in.at(3, w)
		out[0], out[1], out[2], out[3], largest = int32(a), int32(b), int32(c), int32(d), max(largest, max(max(a, b), max(c, d)))
		a, b, c, d = in.at(4, w), in.at(5, w), in.at(6, w), in.at(7, w)
		out[4], out[5], out[6], out[7], largest = int32(a), int32(b), int32(c), int32(d), max(largest, max(max(a, b), max(c, d)))
	}
	return done, largest
}

// group has room for eight numbers, and for a word at the last of them.
type group [24]byte

func (g *group) at(i, width uint) uint32 {
	return binary.LittleEndian.Uint32(g[i*width/8:]) >> (i * width % 8) & (1<<width - 1)
}
