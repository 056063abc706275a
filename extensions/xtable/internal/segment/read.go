package segment

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// ErrDamaged is in the error for a file whose bytes are no segment.
var ErrDamaged = errors.New("it is damaged")

func damaged(problem string) error { return fmt.Errorf("%w: %s", ErrDamaged, problem) }

// Directory is the part of a segment that stays in memory. It never changes.
type Directory struct {
	// Column says whose keys these are.
	Column  string
	Spans   []Span
	Entries int
	blocks  []block
}

type block struct {
	firstKey     uint64
	offset       int64
	length, hash uint32
}

// ReadDirectory reads the start of a file of some size.
func ReadDirectory(file io.ReaderAt, size int64) (*Directory, error) {
	header, err := readAt(file, 0, make([]byte, headerSize))
	if err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(header[len(magic):]))
	if string(header[:len(magic)]) != magic || length > size {
		return nil, damaged("the header is wrong")
	}
	data, err := readAt(file, int64(headerSize), make([]byte, length))
	if err != nil {
		return nil, err
	} else if checksum(data) != binary.LittleEndian.Uint32(header[len(magic)+4:]) {
		return nil, damaged("the directory fails its checksum")
	}
	in := &decoder{data: data}
	d := &Directory{Column: in.text()}
	for n := in.number(); n > 0 && !in.failed; n-- {
		id := FileID{Path: in.text(), Size: int64(in.number()), Added: int64(in.number())}
		d.Spans = append(d.Spans, Span{File: id, First: int64(in.number()), End: int64(in.number()), Last: in.atMost(1) == 1})
	}
	d.Entries = int(in.atMost(uint64(size)))
	offset := int64(headerSize) + length
	for n := 0; n < d.Entries && !in.failed; n += blockEntries {
		const longestBlock = blockEntries * (binary.MaxVarintLen64 + binary.MaxVarintLen32)
		b := block{firstKey: in.number(), offset: offset, length: uint32(in.atMost(longestBlock)), hash: uint32(in.number())}
		d.blocks, offset = append(d.blocks, b), offset+int64(b.length)
	}
	ascending := slices.IsSortedFunc(d.blocks, func(a, b block) int { return cmp.Compare(a.firstKey, b.firstKey) })
	if in.failed || len(in.data) > 0 || offset != size || !ascending {
		return nil, damaged("the directory does not describe the file")
	}
	return d, nil
}

// Find visits the entries of some keys, which are in order, until visit returns false.
func (d *Directory) Find(file io.ReaderAt, keys []uint64, visit func(Entry) bool) error {
	r := blockReader{Directory: d, file: file}
	for next := 0; len(keys) > 0; next++ {
		// The entries of a key may begin in the block before the first that starts with it.
		starting, _ := slices.BinarySearchFunc(d.blocks, keys[0], func(b block, key uint64) int { return cmp.Compare(b.firstKey, key) })
		if next = max(next, starting-1); next == len(d.blocks) {
			break
		}
		if keys = from(keys, d.blocks[next].firstKey); len(keys) == 0 || next+1 < len(d.blocks) && d.blocks[next+1].firstKey < keys[0] {
			continue
		}
		entries, err := r.read(next)
		if err != nil {
			return err
		}
		for _, e := range entries {
			for len(keys) > 0 && keys[0] < e.Key {
				keys = keys[1:]
			}
			if len(keys) == 0 || keys[0] == e.Key && !visit(e) {
				return nil
			}
		}
	}
	return nil
}

// from returns the keys that are not below one.
func from(keys []uint64, least uint64) []uint64 {
	i, _ := slices.BinarySearch(keys, least)
	return keys[i:]
}

// Each visits every entry, and so checks the whole file.
func (d *Directory) Each(file io.ReaderAt, visit func(Entry)) error {
	r := blockReader{Directory: d, file: file}
	for i := range d.blocks {
		entries, err := r.read(i)
		if err != nil {
			return err
		}
		for _, e := range entries {
			visit(e)
		}
	}
	return nil
}

// blockReader reuses its buffers, so a block is valid until the next one is read.
type blockReader struct {
	*Directory
	file    io.ReaderAt
	data    []byte
	entries []Entry
}

func (r *blockReader) read(i int) (_ []Entry, err error) {
	b, count := r.blocks[i], min(blockEntries, r.Entries-i*blockEntries)
	if r.data, err = readAt(r.file, b.offset, slices.Grow(r.data[:0], int(b.length))[:b.length]); err != nil {
		return nil, err
	} else if checksum(r.data) != b.hash {
		return nil, damaged("a block fails its checksum")
	}
	in, key, limit := decoder{data: r.data}, b.firstKey, ^uint64(0)
	if i+1 < len(r.blocks) {
		limit = r.blocks[i+1].firstKey
	}
	r.entries = slices.Grow(r.entries[:0], count)
	for range count {
		key += in.atMost(limit - key)
		r.entries = append(r.entries, Entry{Key: key, Span: uint32(in.atMost(uint64(len(r.Spans) - 1)))})
	}
	if in.failed || len(in.data) > 0 || len(r.Spans) == 0 {
		return nil, damaged("a block does not match the directory")
	}
	return r.entries, nil
}

func readAt(file io.ReaderAt, offset int64, data []byte) ([]byte, error) {
	if n, err := file.ReadAt(data, offset); n < len(data) && errors.Is(err, io.EOF) {
		return nil, damaged("it ends early")
	} else if n < len(data) {
		return nil, err
	}
	return data, nil
}

// decoder gives zero for what it cannot read, and remembers that.
type decoder struct {
	data   []byte
	failed bool
}

func (d *decoder) number() uint64 { return d.atMost(^uint64(0)) }

func (d *decoder) atMost(limit uint64) uint64 {
	value, n := binary.Uvarint(d.data)
	if n <= 0 || value > limit {
		d.failed = true
		return 0
	}
	d.data = d.data[n:]
	return value
}

func (d *decoder) text() string {
	n := d.number()
	if n > uint64(len(d.data)) {
		d.failed = true
		return ""
	}
	text := string(d.data[:n])
	d.data = d.data[n:]
	return text
}
