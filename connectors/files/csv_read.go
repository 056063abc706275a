package files

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/files/internal/delimited"
	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/textfile"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// placesIn returns the place in a file's rows of each column, or -1.
func (t *table) placesIn(f *dataFile, p *profile) ([]int, error) {
	keys, places := keysOf(t.columns), make([]int, len(t.columns))
	var stored, missing []int
	for i, c := range t.columns {
		if places[i] = find(p.keys, c.key, keys); f.gives(c) {
			continue
		} else if stored = append(stored, i); places[i] < 0 {
			missing = append(missing, i)
		}
	}
	if t.inferred {
		return places, p.fault
	} else if len(missing) == 0 || len(p.keys) == 0 {
		return places, nil
	}
	// Declared columns that the header does not name stand for the file's in order, unless the names that it has disagree.
	named := slices.DeleteFunc(slices.Clone(p.keys), func(key string) bool { return key == "" })
	for place, i := range stored {
		if len(named) != len(stored) || places[i] >= 0 && p.keys[places[i]] != named[place] {
			return nil, textfile.Failure(f.path, sqlerr.New(sqlerr.UndefinedColumn, "it has no column %q", keys[missing[0]]).
				WithDetail("Its columns are: %.500s.", strings.Join(named, ", ")))
		}
		places[i] = slices.Index(p.keys, named[place])
	}
	if len(missing) == len(stored) && !t.headerKnown && !p.csv.namesDiffer {
		return nil, p.doubtHeader()
	}
	return places, nil
}

// csvColumn reads one column of a file.
type csvColumn struct {
	*cell.Reader
	place int
	// isText says that an empty value is one, and not NULL.
	isText bool
}

func (c *csvColumn) read(row []delimited.Cell, null string, quotesAll bool) ([]byte, error) {
	if c.place < 0 {
		return nil, nil
	}
	value := row[c.place]
	if value.Text == nil || (!value.Quoted || quotesAll) && string(value.Text) == null || !c.isText && value.Blank() {
		return nil, nil
	}
	return c.Read(value.Text)
}

func (csvFormat) open(ctx context.Context, t *table, f *dataFile, ordinals []int, _ func([]plan.Bounds) bool) (batch.Reader, error) {
	p, err := t.profileOf(ctx, f)
	if err != nil {
		return nil, err
	}
	places, err := t.placesIn(f, p)
	if err != nil {
		return nil, err
	}
	columns := make([]csvColumn, len(ordinals))
	for i, ordinal := range ordinals {
		c, typ := &columns[i], t.columns[ordinal].typ
		if c.place, c.isText = places[ordinal], typ.OID.Category() == types.CategoryString || typ.OID == types.Char; c.place >= 0 {
			orders := cmp.Or(only(p.csv.shapes[c.place]&t.orders), only(p.orders), t.sampledOrders)
			c.Reader = cell.NewReader(cell.Column{Type: typ, Inferred: t.inferred, Style: p.csv.marks[c.place] | orders})
		}
	}
	var strays []int
	for place := range p.keys {
		if t.inferred && !slices.Contains(places, place) {
			strays = append(strays, place)
		}
	}
	source, in, err := openCSV(ctx, f, t.settings)
	if err != nil {
		return nil, err
	} else if !slices.EqualFunc(cell.Names(in.Header), p.keys, func(name, key string) bool { return key == "" || key == name }) {
		source.Close()
		return nil, sqlerr.New(sqlerr.TRSerializationFailure, "%s has changed during the query", f.path)
	}
	return source.rows(ctx, t, ordinals, func(row [][]byte) error {
		cells, err := in.Next()
		if err != nil {
			return err
		}
		for _, place := range strays {
			if !cells[place].Blank() {
				return unsampled(cell.Names(in.Header)[place])
			}
		}
		for i := range columns {
			if row[i], err = columns[i].read(cells, t.null, p.csv.quotesAll); err != nil {
				return t.unfit(t.columns[ordinals[i]], err)
			}
		}
		return nil
	}), nil
}
