package copyformat

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// maxRow bounds the bytes of one row, which is held whole.
const maxRow = 256 << 20

type reader struct {
	plan.CopyFormat
	table   string
	in      *bufio.Reader
	columns []plan.Column
	// line counts the lines read, or in binary the rows.
	line int
	// newline is how the first line ended, and so how all must.
	newline     string
	raw, values []byte
	fields      [][]byte
	// misshapen says that the whole line in raw has too many fields or too few.
	misshapen bool
	// plain says that raw has neither quotes nor escapes.
	plain bool
}

// Read passes each row of a COPY … FROM to emit, on another goroutine. An error in the data says where it is, as part of the named table's COPY.
func Read(data io.Reader, n *plan.CopyIn, table string, format *types.Format, emit func([]types.Datum) error) (err error) {
	r := &reader{CopyFormat: n.Format, table: table, in: bufio.NewReaderSize(data, 64<<10), columns: n.Cols, raw: []byte{}, values: []byte{}}
	rows := startRelay(len(n.Cols), func(row []types.Datum, line int) error {
		err := emit(row)
		if err == nil {
			return nil
		}
		if failure := sqlerr.From(err); (failure.Code[:2] == "22" || failure.Code[:2] == "23") && failure.Context == "" {
			return r.locate(err, line, "") // the row's own fault
		}
		return err
	})
	defer func() { err = cmp.Or(rows.finish(), err) }() // the earlier row's error comes first
	return r.readAll(format, rows)
}

func (r *reader) locate(err error, line int, place string) error {
	located := *sqlerr.From(err)
	located.Position, located.Context = 0, fmt.Sprintf("COPY %s, line %d%s", r.table, line, place)
	return &located
}

func (r *reader) readAll(format *types.Format, rows *relay) error {
	start, next := r.skipHeader, r.nextLine
	if r.Binary {
		start, next = r.readSignature, r.nextTuple
	}
	codecs, row := make([]types.Codec, len(r.columns)), make([]types.Datum, len(r.columns))
	for i, c := range r.columns {
		codecs[i] = c.Type.Codec()
	}
	more, err := start()
	for more && err == nil {
		if more, err = next(); r.misshapen {
			return r.locate(err, r.line, r.quoting(r.raw))
		} else if !more || err != nil {
			break
		}
		if i, err := r.convert(row, codecs, format); err != nil {
			return r.locate(err, r.line, ", column "+r.columns[i].Name+r.quoting(r.fields[i]))
		}
		if !rows.add(row, r.line, len(r.raw)+len(r.values)) {
			return nil
		}
	}
	if err == nil {
		_, err = io.Copy(io.Discard, r.in) // whatever follows the end marker, the client must say that it is done
	}
	if err != nil {
		return r.locate(err, r.line, "")
	}
	return nil
}

// convert sets a row from the fields, or returns the place of a bad one.
func (r *reader) convert(row []types.Datum, codecs []types.Codec, format *types.Format) (_ int, err error) {
	var line string
	if r.plain { // its fields can share one string, and one check of that
		line = string(r.raw)
	}
	shared := r.plain && parser.CheckEncoding(line) == nil
	for i, field := range r.fields {
		var text string
		if shared {
			if text = line; i+1 < len(r.fields) {
				end := strings.IndexByte(line, r.Delimiter)
				text, line = line[:end], line[end+1:]
			}
		}
		switch {
		case field == nil:
			row[i] = nil
		case r.Binary:
			row[i], err = codecs[i].Decode(field)
		case !shared:
			text = string(field)
			if err = parser.CheckEncoding(text); err != nil {
				break
			}
			fallthrough
		default:
			row[i], err = codecs[i].Parse(text, format)
		}
		if err != nil {
			return i, err
		}
	}
	return 0, nil
}

// quoting shows a bad value of the text formats, or its start.
func (r *reader) quoting(field []byte) string {
	const shown = 100
	switch {
	case r.Binary:
		return ""
	case len(field) > shown:
		return `: "` + string(field[:shown]) + `..."`
	}
	return `: "` + string(field) + `"`
}

func malformed(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.BadCopyFileFormat, format, args...)
}

func rowTooLong() error {
	return sqlerr.New(sqlerr.ProgramLimitExceeded, "a row of COPY data is longer than %d MB", maxRow>>20)
}

// atEnd tells the end of the data from a failure to read it.
func atEnd(err error) bool {
	_, failure := errors.AsType[*sqlerr.Error](err)
	return !failure && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF))
}
