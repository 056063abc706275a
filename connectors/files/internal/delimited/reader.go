package delimited

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/pgweir/pgweir/connectors/files/internal/text"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Options says what is known of a file. A Delimiter of 0 is to be found.
type Options struct {
	Dialect
	// Usual is the delimiter that the file's name suggests, if not a comma.
	Usual    byte
	NoHeader bool
	// SkipRows is the number of lines above the header, or -1 if that is to be found.
	SkipRows int
	// UnitRows and FooterRows count those below the header and at the end that are no data. With -1, a row that looks so is an error.
	UnitRows, FooterRows int
	// PadRows allows rows that lack their last cells.
	PadRows bool
}

// Reader reads the rows of data.
type Reader struct {
	scanner
	options Options
	// Header has each column's name, which may be empty. HeaderLine is where it stands.
	Header     []string
	HeaderLine int
	// needed is the number of cells up to the last that has a name.
	needed int
	// held are the last rows, which may turn out to be the footer.
	held []heldRow
	// totals is the line of the last row if that looks like one of totals, or else 0.
	totals int
}

type heldRow struct {
	cells []Cell
	line  int
}

// excelHint is the line by which a file tells Excel its delimiter.
var excelHint = regexp.MustCompile(`^"?sep=([\t -~])"?(\r\n|\n|\r)`)

// NewReader reads up to the first row of data.
func NewReader(w *text.Window, o Options) (*Reader, error) {
	r := &Reader{scanner: scanner{window: w}, options: o}
	for range o.SkipRows {
		if err := r.skipLine(); err != nil {
			return nil, err
		}
	}
	// Rows may be so long that a few of them take a larger window.
	for !w.AtEnd && len(w.Data) < 4<<20 && bytes.Count(w.Data, []byte("\n"))+bytes.Count(w.Data, []byte("\r")) < 20 {
		if before := len(w.Data); w.Extend() != nil || len(w.Data) == before {
			break // the rows before a fault are still read
		}
	}
	if hint := excelHint.FindSubmatch(w.Data); hint != nil {
		o.Delimiter = hint[1][0]
		w.Skip(len(hint[0]))
	}
	h := sniff(w, o)
	if r.Dialect = h.Dialect; o.NoHeader {
		r.Header, r.needed = make([]string, h.width), h.width
		return r, nil
	}
	above := 0
	if o.SkipRows < 0 {
		above = h.titleRows()
	}
	if above < len(h.rows) && len(h.rows[above]) > 1 && r.Delimiter != ' ' {
		r.Padded = !slices.ContainsFunc(h.rows[above][1:], func(c Cell) bool { return c.Quoted || !bytes.HasPrefix(c.Text, []byte(" ")) })
	}
	err := r.readHeader(above)
	if err == nil && o.UnitRows < 0 && h.hasUnits(above) {
		return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "the row below the header may hold units, or data").
			WithHint("Set the option UNIT_ROWS to 1 to skip it, or to 0 to read it.")
	}
	return r, err
}

func (r *Reader) skipLine() error {
	for w := r.window; ; {
		if i := bytes.IndexAny(w.Data, "\r\n"); i >= 0 && (i+1 < len(w.Data) || w.AtEnd) {
			w.Skip(r.endRow(w.Data, i))
			return nil
		} else if w.AtEnd {
			w.Skip(len(w.Data))
			return nil
		} else if err := w.Extend(); err != nil {
			return err
		}
	}
}

func (r *Reader) readHeader(above int) error {
	for ; r.Header == nil; above-- {
		row, err := r.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if above > 0 || filled(row) == 0 {
			continue
		}
		for i, c := range row {
			if r.Header = append(r.Header, string(bytes.TrimSpace(c.Text))); !c.Blank() {
				r.needed = i + 1
			}
		}
	}
	r.HeaderLine = r.Line
	return nil
}

// Next returns a cell for each column, valid until the next call, or io.EOF.
func (r *Reader) Next() ([]Cell, error) {
	row, err := r.nextOfBody()
	if errors.Is(err, io.EOF) && r.totals > 0 && r.options.FooterRows < 0 {
		r.Line = r.totals
		return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "the last row may hold totals, or data").
			WithHint("Set the option FOOTER_ROWS to 1 to skip it, or to 0 to read it.")
	} else if err != nil {
		return nil, err
	}
	width := len(r.Header)
	if len(row) > width && filled(row[width:]) > 0 {
		return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "the row has %d values, and the table %d columns", len(row), width).
			WithHint("A value with a delimiter in it needs quotes. The options DELIMITER and SKIP_ROWS say where the columns and the header are.")
	} else if len(row) < r.needed && !r.options.PadRows {
		return nil, sqlerr.New(sqlerr.BadCopyFileFormat, "the row has %d values, and the table %d columns", len(row), r.needed).
			WithHint("Set the option PAD_ROWS to read the missing values as NULL, or FOOTER_ROWS to skip rows at the end.")
	}
	if r.totals = 0; isTotals(row) {
		r.totals = r.Line
	}
	for len(row) < width {
		row = append(row, Cell{})
	}
	return row[:width], nil
}

var totalsLabel = regexp.MustCompile(`(?i)^ *(grand total|totals?|sum|summe|gesamt|totale|totaal) *:? *$`)

func isTotals(row []Cell) bool {
	i := slices.IndexFunc(row, func(c Cell) bool { return !c.Blank() })
	first := row[i].Text[0] | ' '
	return (first == 't' || first == 's' || first == 'g') && totalsLabel.Match(row[i].Text) && hasTyped(row[i+1:])
}

// nextOfBody skips empty rows, repeats of the header, units and the footer.
func (r *Reader) nextOfBody() ([]Cell, error) {
	for {
		row, err := r.next()
		switch {
		case err != nil:
			return nil, err
		case !slices.ContainsFunc(row, func(c Cell) bool { return !c.Blank() }) || r.repeatsHeader(row):
			continue
		case r.options.UnitRows > 0:
			r.options.UnitRows--
			continue
		case r.options.FooterRows <= 0:
			return row, nil
		}
		kept := heldRow{slices.Clone(row), r.Line}
		for i := range row {
			kept.cells[i].Text = bytes.Clone(row[i].Text)
		}
		if r.held = append(r.held, kept); len(r.held) > r.options.FooterRows {
			row, r.Line, r.held = r.held[0].cells, r.held[0].line, r.held[1:]
			return row, nil
		}
	}
}

// repeatsHeader recognizes the start of another file that was appended to this one.
func (r *Reader) repeatsHeader(row []Cell) bool {
	return len(row) > 1 && !r.options.NoHeader && slices.EqualFunc(row, r.Header, func(c Cell, name string) bool {
		return string(bytes.TrimSpace(bytes.TrimPrefix(c.Text, []byte("\uFEFF")))) == name
	}) && !hasTyped(row)
}
