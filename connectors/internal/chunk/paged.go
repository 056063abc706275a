package chunk

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/sql/batch"
)

// paged is a column of plain and dictionary pages. A damaged one may make it panic.
type paged struct {
	pages  file.PageReader
	layout Layout
	// width is the size of a physical value, or 0 if each has its own.
	width      int
	optional   bool
	dictionary arrow.Array

	// left counts the rows of the current page that are ahead, and behind those that were skipped but are not decoded yet.
	left, behind int
	levels       runs
	// A coded page has its values in codes, and any other in plain.
	coded bool
	codes runs
	plain []byte

	levelRoom, codeRoom, offsetRoom []int32
	byteRoom                        []byte
}

func (c *paged) Close() {
	_ = c.pages.Close() // it only frees buffers
}

func (c *paged) Ahead() (_ int, err error) {
	for c.left == 0 && err == nil {
		if !c.pages.Next() {
			return 0, errors.Join(ErrShort, c.pages.Err())
		}
		err = c.start(c.pages.Page())
	}
	return c.left, err
}

func (c *paged) start(page file.Page) (err error) {
	var levels []byte
	data, e := page.Data(), parquet.Encodings
	switch page := page.(type) {
	case *file.DictionaryPage:
		c.plain = append([]byte(nil), data...)
		c.dictionary, err = c.readPlain(int(page.NumValues()))
		c.offsetRoom, c.byteRoom = nil, nil // the dictionary keeps them
		return err
	case *file.DataPageV1:
		if c.optional && page.DefinitionLevelEncoding() != e.RLE {
			return errors.New("a page's levels have an encoding that its column does not list")
		} else if c.optional {
			size := binary.LittleEndian.Uint32(data)
			levels, data = data[4:][:size], data[4:][size:]
		}
	case *file.DataPageV2:
		data = data[page.RepetitionLevelByteLen():]
		levels, data = data[:page.DefinitionLevelByteLen()], data[page.DefinitionLevelByteLen():]
	}
	c.left, c.behind, c.levels, c.plain = int(page.NumValues()), 0, runs{data: levels, width: 1}, data
	encoding := parquet.Encoding(page.Encoding())
	c.coded, c.codes = encoding == e.PlainDict || encoding == e.RLEDict, runs{}
	switch {
	case !c.coded && encoding != e.Plain:
		return fmt.Errorf("a page has the encoding %s, which its column does not list", encoding)
	case c.coded && c.dictionary == nil:
		return errors.New("a page refers to a dictionary that is missing")
	case c.coded && len(data) > 0: // a page of NULLs may have nothing
		c.codes = runs{data: data[1:], width: uint(data[0])}
	}
	return nil
}

func (c *paged) Skip(rows int) error {
	c.left, c.behind = c.left-rows, c.behind+rows
	return nil
}

func (c *paged) Read(rows int) (batch.Coded, error) {
	for c.behind > 0 {
		skipped := min(c.behind, BlockRows)
		if _, err := c.decode(skipped); err != nil {
			return batch.Coded{}, err
		}
		c.behind -= skipped
	}
	c.left -= rows
	return c.decode(rows)
}

func (c *paged) decode(rows int) (column batch.Coded, err error) {
	present := rows
	if c.optional && !c.levels.pass(rows, 1) {
		c.levelRoom = sized(c.levelRoom, rows)
		if err := c.levels.read(c.levelRoom, 2); err != nil {
			return column, err
		}
		for _, level := range c.levelRoom {
			present -= 1 - int(level)
		}
	}
	if c.coded {
		c.codeRoom = sized(c.codeRoom, present)
		column.Values, column.Codes = c.dictionary, c.codeRoom
		err = c.codes.read(c.codeRoom, c.dictionary.Len())
	} else {
		column.Values, err = c.readPlain(present)
	}
	if present < rows && err == nil {
		spread(c.levelRoom, c.levelRoom, column.Codes)
		column.Codes, column.Nulls = c.levelRoom, true
	}
	return column, err
}

func (c *paged) readPlain(n int) (arrow.Array, error) {
	const prefix = 4
	if c.width > 0 && n > len(c.plain)/c.width || c.width == 0 && n > len(c.plain)/prefix {
		return nil, ErrShort
	}
	if c.width > 0 {
		values := c.plain[:n*c.width]
		c.plain = c.plain[n*c.width:]
		return c.layout.array(n, nil, values)
	}
	offsets, values, rest := sized(c.offsetRoom, n+1), c.byteRoom[:0], c.plain
	offsets[0] = 0
	for i := range n {
		if len(rest) < prefix || int(binary.LittleEndian.Uint32(rest)) > len(rest)-prefix {
			return nil, ErrShort
		}
		end := prefix + int(binary.LittleEndian.Uint32(rest))
		values, rest = append(values, rest[prefix:end]...), rest[end:]
		offsets[i+1] = int32(len(values))
	}
	c.offsetRoom, c.byteRoom, c.plain = offsets, values, rest
	return c.layout.array(n, offsets, values)
}
