// Package delimited reads CSV and its kin as people save them. Unlike encoding/csv, it tells "" from nothing.
package delimited

import (
	"bytes"
	"io"

	"github.com/pgweir/pgweir/connectors/files/internal/text"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Cell is one value of a row.
type Cell struct {
	Text   []byte
	Quoted bool
}

// Blank reports whether the cell holds nothing but spaces.
func (c Cell) Blank() bool { return len(bytes.TrimSpace(c.Text)) == 0 }

// Dialect is the syntax of a file.
type Dialect struct {
	// Quote is 0 if there is none. Escape makes a quote inside quotes literal, and is usually Quote itself.
	Delimiter, Quote, Escape byte
	// Padded says that spaces follow each delimiter.
	Padded bool
}

// scanner splits a text into rows. A line may end in LF, CRLF or CR.
type scanner struct {
	Dialect
	window *text.Window
	cells  []Cell
	// Line is where the last row starts.
	Line int
	// windows says that the last row to have a line end had CRLF.
	windows bool
}

// next returns a row that is valid until the next call, or io.EOF.
func (s *scanner) next() ([]Cell, error) {
	for w := s.window; ; {
		if s.Line = w.Line; len(w.Data) == 0 && w.AtEnd {
			return nil, io.EOF
		}
		n, err := s.split(w.Data, w.AtEnd)
		if n > 0 {
			w.Skip(n)
			return s.cells, nil
		} else if err == nil {
			err = w.Extend()
		}
		if err != nil {
			return nil, err
		}
	}
}

// split reads the first row, and returns its length, or 0 if more text is needed.
func (s *scanner) split(data []byte, atEnd bool) (i int, err error) {
	for s.cells = s.cells[:0]; ; i++ {
		for s.Padded && i < len(data) && data[i] == ' ' {
			i++
		}
		if start := i; i < len(data) && data[i] == s.Quote && s.Quote != 0 {
			if i, err = s.quoted(data, i, atEnd); i == 0 {
				return 0, err
			}
		} else {
			for delimiter := s.Delimiter; i < len(data) && data[i] != delimiter && (data[i] > '\r' || data[i] != '\n' && data[i] != '\r'); {
				i++
			}
			s.cells = append(s.cells, Cell{Text: data[start:i]})
		}
		if !atEnd && (i == len(data) || data[i] == '\r' && i+1 == len(data)) {
			return 0, nil
		} else if i == len(data) || data[i] != s.Delimiter {
			return s.endRow(data, i), nil
		}
	}
}

// quoted reads a cell from its opening quote, and returns the offset of what ends it, or 0.
func (s *scanner) quoted(data []byte, i int, atEnd bool) (int, error) {
	var plain []byte
	start := i + 1
	for i++; i < len(data); i++ {
		if c := data[i]; c == s.Escape && i+1 < len(data) && (data[i+1] == s.Quote || data[i+1] == c) {
			plain = append(plain, data[start:i]...)
			plain, start, i = append(plain, data[i+1]), i+2, i+1
		} else if c == s.Quote {
			break
		}
	}
	if i == len(data) && atEnd {
		return 0, sqlerr.New(sqlerr.BadCopyFileFormat, "a quoted value does not end").WithHint(quoteHint)
	} else if i == len(data) {
		return 0, nil
	}
	cell := Cell{data[start:i], true}
	if plain != nil {
		cell.Text = append(plain, cell.Text...)
	}
	for i++; i < len(data) && data[i] == ' ' && s.Delimiter != ' '; {
		i++
	}
	if s.cells = append(s.cells, cell); i < len(data) && data[i] != s.Delimiter && data[i] != '\n' && data[i] != '\r' {
		return 0, sqlerr.New(sqlerr.BadCopyFileFormat, "the quoted value %.40q is followed by more text", cell.Text).WithHint(quoteHint)
	}
	return i, nil
}

const quoteHint = `Set the option ESCAPE to '\' if that escapes quotes, or QUOTE to '' if they are ordinary characters.`

// endRow passes the line end. Where that is CRLF, so that the file may have been converted, those inside values become LF.
func (s *scanner) endRow(data []byte, i int) int {
	if i < len(data) {
		if s.windows = bytes.HasPrefix(data[i:], []byte("\r\n")); s.windows {
			i++
		}
		i++
	}
	for n := 0; s.windows && n < len(s.cells); n++ {
		if c := &s.cells[n]; c.Quoted && bytes.Contains(c.Text, []byte("\r\n")) {
			c.Text = bytes.ReplaceAll(c.Text, []byte("\r\n"), []byte("\n"))
		}
	}
	return i
}
