package files

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/pgweir/pgweir/connectors/files/internal/delimited"
	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/textfile"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

type csvFormat struct{}

// csvProfile is what only a delimited file has to show.
type csvProfile struct {
	shapes []cell.Shape
	// marks has, for each column, the decimal marks that may be meant.
	marks []cell.Shape
	// quotesAll says that every value has quotes, so that "" is all that the writer had for NULL.
	quotesAll bool
	// namesDiffer says that some name in the header could not be a value of its column, and namesFit that all could.
	namesDiffer, namesFit bool
	headerLine            int
}

func openCSV(ctx context.Context, f *dataFile, s settings) (*textSource, *delimited.Reader, error) {
	source, err := openText(ctx, f, s)
	if err != nil {
		return nil, nil, err
	}
	options := s.csv
	options.Escape = cmp.Or(options.Escape, options.Quote)
	if extension := cmp.Or(s.format, extensionOf(f.Name)); extension == ".tsv" || extension == ".tab" {
		options.Usual = '\t'
	}
	in, err := delimited.NewReader(source.window, options)
	if err != nil {
		source.Close()
		return nil, nil, source.failure(err)
	}
	source.line = func() int { return in.Line }
	return source, in, nil
}

func (csvFormat) study(ctx context.Context, f *dataFile, s settings) (*profile, error) {
	source, in, err := openCSV(ctx, f, s)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	p := &profile{path: f.path, keys: cell.Names(in.Header)}
	shapes, used, commas := slices.Repeat([]cell.Shape{cell.Unseen}, len(in.Header)), make([]bool, len(in.Header)), make([]bool, len(in.Header))
	p.csv = csvProfile{shapes: shapes, quotesAll: true, headerLine: in.HeaderLine}
	p.rows, err = source.sampleRows(ctx, s.sampleRows, func() error {
		row, err := in.Next()
		for i, c := range row {
			if p.csv.quotesAll = p.csv.quotesAll && (c.Quoted || c.Text == nil); c.Blank() || !c.Quoted && string(c.Text) == s.null {
				continue
			}
			if used[i], commas[i] = true, commas[i] || bytes.IndexByte(c.Text, ',') >= 0; shapes[i] != 0 {
				shapes[i] &= cell.ShapeOf(c.Text) &^ (cell.Marks &^ s.marks) &^ (cell.Orders &^ s.orders)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	p.orders = cell.Narrow(s.orders, shapes)
	for i, name := range in.Header {
		marks := cmp.Or(only(shapes[i]&s.marks), cell.Narrow(s.marks, shapes))
		// Where nothing else tells, 1.234 is a fraction, except among the semicolons that go with decimal commas.
		if marks == cell.Marks && in.Delimiter != ';' && !commas[i] && shapes[i]&cell.Integer == 0 {
			marks = cell.Point
		}
		if p.csv.marks = append(p.csv.marks, marks); name == "" && !used[i] && !s.csv.NoHeader {
			p.keys[i] = "" // a spreadsheet's margin
		}
	}
	if p.csv.judgeHeader(in.Header); p.csv.namesFit && !s.headerKnown {
		p.fault = p.doubtHeader()
	}
	return p, nil
}

// only returns a shape if it is a single way of reading, and else 0.
func only(s cell.Shape) cell.Shape {
	if s&(s-1) != 0 {
		return 0
	}
	return s
}

func (p *csvProfile) judgeHeader(names []string) {
	for i, name := range names {
		if name != "" && p.shapes[i].Type().OID != types.Text {
			fits := (p.shapes[i] & cell.ShapeOf([]byte(name))).Type().OID != types.Text
			p.namesDiffer, p.namesFit = p.namesDiffer || !fits, p.namesFit || fits
		}
	}
	p.namesFit = p.namesFit && !p.namesDiffer
}

func (p *profile) doubtHeader() error {
	return textfile.Failure(p.path, sqlerr.New(sqlerr.BadCopyFileFormat, "line %d may be a header or a row of data", p.csv.headerLine).
		WithHint("Set the option HEADER to true or false."))
}

func (csvFormat) merge(profiles []*profile) ([]column, error) {
	shapes := map[string]cell.Shape{}
	return unite(profiles, func(c *column, isNew bool, p *profile, i int) error {
		// Each file may have its own decimal mark and order of dates.
		shape := p.csv.shapes[i]
		for _, choices := range []cell.Shape{cell.Marks, cell.Orders} {
			if shape&choices != 0 {
				shape |= choices
			}
		}
		if !isNew {
			shape &= shapes[c.key]
		}
		shapes[c.key], c.typ = shape, shape.Type()
		return nil
	})
}
