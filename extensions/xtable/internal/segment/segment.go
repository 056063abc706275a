// Package segment writes and reads the files of an index. docs/xtable.md has their format.
package segment

import (
	"cmp"
	"hash/crc32"
)

const (
	magic = "PGWXIDX1"
	// headerSize is that of the magic, and of the directory's length and checksum.
	headerSize   = len(magic) + 8
	blockEntries = 1024
)

// FileID is an opentable.FileID, as the format stores it.
type FileID struct {
	Path        string
	Size, Added int64
}

// Span is the rows of a data file from First up to End, which is not one of them.
type Span struct {
	File       FileID
	First, End int64
	// Last says that the file has no further rows.
	Last bool
}

// Entry says that some row of a span has a key.
type Entry struct {
	Key  uint64
	Span uint32
}

// Compare gives the order of a segment's entries.
func Compare(a, b Entry) int {
	if a.Key != b.Key {
		return cmp.Compare(a.Key, b.Key)
	}
	return cmp.Compare(a.Span, b.Span)
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }
