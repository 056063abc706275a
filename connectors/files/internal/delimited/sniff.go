package delimited

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/pgweir/pgweir/connectors/files/internal/text"
	"github.com/pgweir/pgweir/connectors/internal/cell"
)

// sniffedRows is how many rows decide on a file's delimiter and its header.
const sniffedRows = 200

// head is the first rows of a file as one dialect splits them, blank ones too.
type head struct {
	Dialect
	rows [][]Cell
	// width is the commonest number of cells, and agreeing the number of rows that have it.
	width, agreeing int
}

func filled(row []Cell) (n int) {
	for _, c := range row {
		if !c.Blank() {
			n++
		}
	}
	return n
}

func hasTyped(row []Cell) bool {
	return slices.ContainsFunc(row, func(c Cell) bool { return cell.ShapeOf(c.Text) != 0 })
}

func readHead(w *text.Window, d Dialect) *head {
	h, s, widths := &head{Dialect: d}, scanner{Dialect: d}, map[int]int{}
	for data := w.Data; len(data) > 0 && len(h.rows) < sniffedRows; {
		n, _ := s.split(data, w.AtEnd) // a fault ends the head, and is met again by the reader
		if n == 0 {
			break
		}
		if data, h.rows = data[n:], append(h.rows, slices.Clone(s.cells)); filled(s.cells) > 0 {
			width := len(s.cells)
			if widths[width]++; widths[width] > h.agreeing || widths[width] == h.agreeing && h.width == 1 {
				h.width, h.agreeing = width, widths[width]
			}
		}
	}
	return h
}

// sniff picks the delimiter that splits the most rows alike. A comma comes last, since it is the likeliest inside a value.
func sniff(w *text.Window, o Options) *head {
	d := o.Dialect
	if d.Delimiter != 0 {
		return readHead(w, d)
	}
	var best *head
	heads := map[byte]*head{}
	for _, d.Delimiter = range []byte("\t;|,") {
		h := readHead(w, d)
		if heads[d.Delimiter] = h; h.isTable(o) && (best == nil || h.agreeing > best.agreeing) {
			best = h
		}
	}
	if usual := heads[cmp.Or(o.Usual, ',')]; best == nil && usual.splitsOneColumn(o.NoHeader) {
		return heads['\t']
	} else if best == nil {
		return usual
	}
	return best
}

// isTable reports whether the delimiter makes several columns. One that the file's name does not suggest
// must be in what looks like a header, or else it is only a part of one column's values.
func (h *head) isTable(o Options) bool {
	if h.width < 2 || h.splitsOneColumn(o.NoHeader) {
		return false
	}
	first := slices.IndexFunc(h.rows, func(row []Cell) bool { return len(row) == h.width })
	return h.Delimiter == cmp.Or(o.Usual, ',') || first == 0 ||
		!hasTyped(h.rows[first]) && (h.width > 2 || filled(h.rows[first-1]) == 0 || hasTyped(h.rowAfter(first)))
}

// splitsOneColumn reports whether the rows are rather one column under its name, such as of numbers with decimal commas.
func (h *head) splitsOneColumn(noHeader bool) bool {
	at := slices.IndexFunc(h.rows, func(row []Cell) bool { return len(row) > 1 })
	if at < 1 || noHeader || h.Delimiter != ',' {
		return false
	}
	return !slices.ContainsFunc(h.rows[at:], func(row []Cell) bool {
		var parts [][]byte
		for _, c := range row {
			parts = append(parts, c.Text)
		}
		return len(row) > 1 && cell.ShapeOf(bytes.Join(parts, []byte(",")))&cell.Marks == 0
	})
}

// titleRows counts the rows above the header.
func (h *head) titleRows() int {
	full := 0
	for _, row := range h.rows {
		if len(row) == h.width {
			full = max(full, filled(row))
		}
	}
	for i, row := range h.rows {
		n, first := filled(row), bytes.TrimSpace(row[0].Text)
		apart := i+1 < len(h.rows) && filled(h.rows[i+1]) == 0
		remark := bytes.HasPrefix(first, []byte("#")) && len(first) > 1 || bytes.HasSuffix(first, []byte(":"))
		switch {
		case n == 0:
		case full == 1 && i+2 < len(h.rows) && apart && h.namesOneColumn(i+2):
		case n >= full:
			return i
		case len(row) == h.width && len(first) == 0 && n == full-1: // an index has no name
			return i
		case (len(row) < h.width || hasTyped(row)) && !hasTyped(h.rowAfter(i)): // a better header follows
		case h.groupsColumns(i, full):
		case n > 1 && !apart && !remark:
			return i
		}
	}
	return 0
}

// groupsColumns reports whether a row is followed by one that names every column, and that by data.
func (h *head) groupsColumns(i, full int) bool {
	return i+2 < len(h.rows) && filled(h.rows[i+1]) >= full && !hasTyped(h.rows[i+1]) && hasTyped(h.rows[i+2])
}

// hasUnits reports whether the row below a header holds words where the rows after it hold numbers, and nothing else.
func (h *head) hasUnits(header int) bool {
	if h.width < 2 || header+3 >= len(h.rows) || filled(h.rows[header+1]) == 0 {
		return false
	}
	for i, c := range h.rows[header+1] {
		shape := cell.Unseen
		for _, row := range h.rows[header+2:] {
			if i < len(row) && !row[i].Blank() {
				shape &= cell.ShapeOf(row[i].Text)
			}
		}
		if !c.Blank() && (cell.ShapeOf(c.Text) != 0 || shape == cell.Unseen || shape&cell.Marks == 0) {
			return false
		}
	}
	return true
}

// rowAfter returns the first row of full width below one, or nil.
func (h *head) rowAfter(i int) []Cell {
	for _, row := range h.rows[i+1:] {
		if len(row) >= h.width && filled(row) > 0 {
			return row
		}
	}
	return nil
}

// namesOneColumn reports whether the first value from a row on is a text, and the next one is not.
func (h *head) namesOneColumn(i int) bool {
	values := slices.DeleteFunc(slices.Clone(h.rows[i:]), func(row []Cell) bool { return filled(row) == 0 })
	return len(values) > 1 && !hasTyped(values[0]) && hasTyped(values[1])
}
