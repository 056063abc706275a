// Package text gives parsers the characters of a file, in whatever encoding it was saved.
package text

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	firstWindow = 64 << 10
	// maxRecord bounds the memory that one stray quote can take.
	maxRecord = 128 << 20
)

// Window is the part of a text that has been read, and not yet parsed.
type Window struct {
	// Data is valid until the next Extend.
	Data []byte
	// AtEnd says that nothing follows Data.
	AtEnd bool
	// Line is the number of the line in which Data starts.
	Line int

	in      io.Reader
	buffer  []byte
	failure error
}

// NewWindow returns an empty window. Without an encoding, the text may be UTF-8, UTF-16 or Windows-1252.
func NewWindow(in io.Reader, named encoding.Encoding) *Window {
	return &Window{in: decode(in, named), Line: 1, buffer: make([]byte, firstWindow)}
}

// Extend adds to Data, or sets AtEnd. A failure waits until the text before it has been parsed.
func (w *Window) Extend() error {
	if w.failure != nil {
		return w.failure
	} else if len(w.Data) >= maxRecord {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a record is longer than %d MB", maxRecord>>20).WithHint("A quote may lack its closing one.")
	} else if len(w.Data) > len(w.buffer)/2 {
		w.buffer = make([]byte, min(2*len(w.buffer), maxRecord))
	}
	filled := copy(w.buffer, w.Data)
	// Not io.ReadFull, whose own error for a short read is also that of a cut gzip file.
	for filled < len(w.buffer) && w.failure == nil {
		var n int
		n, w.failure = w.in.Read(w.buffer[filled:])
		filled += n
	}
	w.Data, w.AtEnd = w.buffer[:filled], w.failure == io.EOF //nolint:errorlint // wrapped, it is a failure
	return nil
}

// Skip drops bytes that have been parsed.
func (w *Window) Skip(n int) {
	lines := bytes.Count(w.Data[:n], []byte("\n"))
	if lines == 0 && n > 0 && w.Data[n-1] == '\r' {
		lines = 1
	}
	w.Data, w.Line = w.Data[n:], w.Line+lines
}
