// Package spool keeps rows for later, so that the connection they came by is free for the next statement.
package spool

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"io"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store/spill"
)

// Spool holds bytes for later: a few in memory, and more in a temporary file. Write first, then read, then close.
type Spool struct {
	memory bytes.Buffer
	file   *spill.File
}

// New returns an empty spool, whose file counts towards the temp_file_limit of the statement's session.
func New(ctx context.Context) *Spool { return &Spool{file: spill.From(ctx).NewFile()} }

const spoolMemory = 1 << 20

func (s *Spool) Write(data []byte) (int, error) {
	if s.memory.Write(data); s.memory.Len() >= spoolMemory {
		if _, err := s.memory.WriteTo(s.file); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

// Reader returns what was written.
func (s *Spool) Reader() io.Reader {
	return io.MultiReader(io.NewSectionReader(s.file, 0, s.file.Size()), bytes.NewReader(s.memory.Bytes()))
}

// Close frees the file.
func (s *Spool) Close() { s.file.Close() }

// AppendRow appends a row as binary COPY has it: the number of values, and each after its length, with -1 for NULL.
func AppendRow(buf []byte, row [][]byte) []byte {
	buf = binary.BigEndian.AppendUint16(buf, uint16(len(row)))
	for _, value := range row {
		if value == nil {
			buf = binary.BigEndian.AppendUint32(buf, null)
		} else {
			buf = append(binary.BigEndian.AppendUint32(buf, uint32(len(value))), value...)
		}
	}
	return buf
}

const null = 1<<32 - 1

// Rows reads back the rows that were written to a spool by AppendRow.
type Rows struct {
	*Spool
	in *bufio.Reader
}

// Next returns the next row, or io.EOF.
func (s *Rows) Next() ([][]byte, error) {
	if s.in == nil {
		s.in = bufio.NewReader(s.Reader())
	}
	if _, err := s.in.Peek(1); err != nil {
		return nil, err
	}
	var err error
	read := func(n uint32) []byte {
		data := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(s.in, data)
		}
		return data
	}
	row := make([][]byte, binary.BigEndian.Uint16(read(2)))
	for i := range row {
		if length := binary.BigEndian.Uint32(read(4)); length != null {
			row[i] = read(length)
		}
	}
	if err != nil {
		return nil, sqlerr.New(sqlerr.IOError, "could not read a temporary file: %v", err)
	}
	return row, nil
}
