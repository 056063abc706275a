package segment

import (
	"encoding/binary"
	"slices"
)

// Encode returns a whole segment. The entries are in the order of Compare.
func Encode(column string, spans []Span, entries []Entry) []byte {
	directory := binary.AppendUvarint(appendText(nil, column), uint64(len(spans)))
	for _, s := range spans {
		var last int64
		if s.Last {
			last = 1
		}
		directory = appendText(directory, s.File.Path)
		for _, n := range []int64{s.File.Size, s.File.Added, s.First, s.End, last} {
			directory = binary.AppendUvarint(directory, uint64(n))
		}
	}
	directory = binary.AppendUvarint(directory, uint64(len(entries)))
	var blocks []byte
	for block := range slices.Chunk(entries, blockEntries) {
		start, previous := len(blocks), block[0].Key
		for _, e := range block {
			blocks, previous = binary.AppendUvarint(binary.AppendUvarint(blocks, e.Key-previous), uint64(e.Span)), e.Key
		}
		for _, n := range []uint64{block[0].Key, uint64(len(blocks) - start), uint64(checksum(blocks[start:]))} {
			directory = binary.AppendUvarint(directory, n)
		}
	}
	header := binary.LittleEndian.AppendUint32([]byte(magic), uint32(len(directory)))
	return slices.Concat(binary.LittleEndian.AppendUint32(header, checksum(directory)), directory, blocks)
}

func appendText(to []byte, text string) []byte {
	return append(binary.AppendUvarint(to, uint64(len(text))), text...)
}
