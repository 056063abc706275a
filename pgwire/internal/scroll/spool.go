package scroll

import (
	"encoding/binary"
	"sort"

	"github.com/pgweir/pgweir/store/spill"
)

// blockSize is how many bytes of rows go to the file at a time. A spool holds two blocks in memory.
const blockSize = 256 << 10

// spool keeps rows, and finds each by its index. Full blocks go to a file that has no name.
type spool struct {
	space   *spill.Space
	file    *spill.File
	extents []extent
	// tail has the rows after those of the file, and loaded the block that was last read from it.
	tail, loaded block
	row          [][]byte
}

// extent is where a block lies in the file.
type extent struct{ first, start, end int64 }

// block holds rows: for each the number of its values, and then each value after its length plus one, with 0 for NULL.
type block struct {
	first  int64
	data   []byte
	starts []int
}

func (b *block) has(index int64) bool {
	return index >= b.first && index-b.first < int64(len(b.starts))
}

// decode appends the values of the row at an offset, and returns the offset of the next row.
func (b *block) decode(row [][]byte, offset int) ([][]byte, int) {
	number := func() int {
		n, size := binary.Uvarint(b.data[offset:])
		offset += size
		return int(n)
	}
	for range number() {
		var value []byte
		if length := number() - 1; length >= 0 {
			value = b.data[offset : offset+length]
			offset += length
		}
		row = append(row, value)
	}
	return row, offset
}

func (s *spool) append(row [][]byte) error {
	if len(s.tail.data) >= blockSize {
		if err := s.flush(); err != nil {
			return err
		}
	}
	b := &s.tail
	b.starts, b.data = append(b.starts, len(b.data)), binary.AppendUvarint(b.data, uint64(len(row)))
	for _, value := range row {
		if value == nil {
			b.data = append(b.data, 0)
		} else {
			b.data = append(binary.AppendUvarint(b.data, uint64(len(value))+1), value...)
		}
	}
	return nil
}

func (s *spool) flush() error {
	if s.file == nil {
		s.file = s.space.NewFile()
	}
	start := s.file.Size()
	if _, err := s.file.Write(s.tail.data); err != nil {
		return err
	}
	s.extents = append(s.extents, extent{s.tail.first, start, start + int64(len(s.tail.data))})
	s.tail = block{first: s.tail.first + int64(len(s.tail.starts)), data: s.tail.data[:0], starts: s.tail.starts[:0]}
	return nil
}

// at returns a row that was appended, valid until the next call of any method.
func (s *spool) at(index int64) ([][]byte, error) {
	b := &s.tail
	if !b.has(index) {
		if b = &s.loaded; !b.has(index) {
			if err := s.load(index); err != nil {
				return nil, err
			}
		}
	}
	s.row, _ = b.decode(s.row[:0], b.starts[index-b.first])
	return s.row, nil
}

func (s *spool) load(index int64) error {
	e := s.extents[sort.Search(len(s.extents), func(i int) bool { return s.extents[i].first > index })-1]
	b := block{first: e.first, data: make([]byte, e.end-e.start)}
	if _, err := s.file.ReadAt(b.data, e.start); err != nil {
		return err
	}
	for offset := 0; offset < len(b.data); {
		b.starts = append(b.starts, offset)
		s.row, offset = b.decode(s.row[:0], offset)
	}
	s.loaded = b
	return nil
}

func (s *spool) close() {
	s.file.Close()
	*s = spool{}
}
