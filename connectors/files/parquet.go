package files

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/internal/textfile"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

type parquetFormat struct{}

func (parquetFormat) study(ctx context.Context, f *dataFile, _ settings) (*profile, error) {
	file, err := tablefile.Open(ctx, f.path, f.Version)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &profile{path: f.path, rows: float64(file.Rows())}
	own, err := file.Infer()
	if p.fault = err; err == nil {
		for _, field := range own.Type.Fields {
			p.keys, p.types = append(p.keys, field.Name), append(p.types, field.Type.SQL())
		}
	}
	return p, nil
}

func (parquetFormat) merge(profiles []*profile) ([]column, error) {
	return unite(profiles, func(c *column, isNew bool, p *profile, i int) error {
		if isNew {
			c.typ = p.types[i]
		}
		both, ok := widest(c.typ, p.types[i])
		if !ok {
			return mismatch(p.path.String(), *c, p.types[i])
		}
		c.typ = both
		return nil
	})
}

func mismatch(file string, c column, own types.Type) error {
	return sqlerr.New(sqlerr.DatatypeMismatch, "column %q is of type %s in %s, and of type %s in other files", c.key, own, file, c.typ).
		WithHint("Declare its type with CREATE TABLE.")
}

// widest returns a type that holds every value of two, if there is one.
func widest(a, b types.Type) (types.Type, bool) {
	if a.Equal(b) {
		return a, true
	} else if a.IsArray() && b.IsArray() {
		elem, ok := widest(a.Elem(), b.Elem())
		return elem.Array(), ok
	}
	for _, ladder := range [][]types.OID{{types.Int2, types.Int4, types.Int8, types.Numeric}, {types.Float4, types.Float8}} {
		if i, j := slices.Index(ladder, a.OID), slices.Index(ladder, b.OID); i >= 0 && j >= 0 {
			return types.Of(ladder[max(i, j)]), true
		}
	}
	return a, false
}

func (parquetFormat) open(ctx context.Context, t *table, f *dataFile, ordinals []int, wanted func([]plan.Bounds) bool) (batch.Reader, error) {
	file, err := tablefile.Open(ctx, f.path, f.Version)
	if err != nil {
		return nil, err
	}
	r, fields := &completed{}, make([]tablefile.Field, len(t.columns))
	var stored, unlike []int
	for _, ordinal := range ordinals {
		c := t.columns[ordinal]
		own, err := file.Infer(c.key)
		if own == nil && err == nil {
			r.columns = append(r.columns, constant(c.typ, nil))
			continue
		} else if err == nil && t.inferred {
			if both, ok := widest(c.typ, own.Type.SQL()); !ok || !both.Equal(c.typ) {
				err = mismatch(f.path.String(), c, own.Type.SQL())
			}
		}
		if err != nil {
			file.Close()
			return nil, err
		}
		derive := passed(len(stored))
		if from := own.Type.SQL(); !from.Equal(c.typ) {
			fail := func(err error) error { return textfile.Failure(f.path, inColumn(c, err)) }
			derive, unlike = converted(len(stored), from, cell.Column{Type: c.typ, Style: t.orders}, fail), append(unlike, ordinal)
		}
		fields[ordinal], stored, r.columns = *own, append(stored, ordinal), append(r.columns, derive)
	}
	if r.Reader = file.Batches(ctx, fields, stored, ignoring(unlike, wanted)); len(stored) == len(ordinals) && len(unlike) == 0 {
		return r.Reader, nil
	}
	return r, nil
}

// ignoring keeps from a test the bounds of columns that have another type in the table.
func ignoring(ordinals []int, wanted func([]plan.Bounds) bool) func([]plan.Bounds) bool {
	if wanted == nil {
		return nil
	}
	return func(bounds []plan.Bounds) bool {
		for _, ordinal := range ordinals {
			bounds[ordinal] = plan.Bounds{}
		}
		return wanted(bounds)
	}
}
