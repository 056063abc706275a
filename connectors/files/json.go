package files

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/pgweir/pgweir/connectors/files/internal/text"
	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

type jsonFormat struct{}

// objects reads JSON objects that follow each other, on lines of their own or not, or that are the elements of an array.
type objects struct {
	jsonrow.Object
	window *text.Window
	// length is that of the current object, with which the window still starts.
	length  int
	inArray bool
}

func (o *objects) next() error {
	w := o.window
	w.Skip(o.length)
	for o.length = 0; ; {
		w.Skip(len(w.Data) - len(bytes.TrimLeft(w.Data, " \t\r\n,\x1e\uFEFF")))
		if len(w.Data) > 0 && (w.Data[0] == '[' && !o.inArray || w.Data[0] == ']' && o.inArray) {
			o.inArray = !o.inArray
			w.Skip(1)
			continue
		}
		rest, err := o.Scan(w.Data)
		switch {
		case err == nil:
			o.length = len(w.Data) - len(rest)
			return nil
		case !errors.Is(err, io.ErrUnexpectedEOF) && (w.AtEnd || len(w.Data) >= len("\uFEFF")):
			return err
		case w.AtEnd && (len(w.Data) > 0 || o.inArray):
			return sqlerr.New(sqlerr.InvalidTextRepresentation, "the JSON ends unexpectedly")
		case w.AtEnd:
			return io.EOF
		}
		if err := w.Extend(); err != nil {
			return err
		}
	}
}

func (jsonFormat) study(ctx context.Context, f *dataFile, s settings) (*profile, error) {
	source, err := openText(ctx, f, s)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	p, in := &profile{path: f.path}, &objects{window: source.window}
	p.rows, err = source.sampleRows(ctx, s.sampleRows, func() error {
		err := in.next()
		if err == nil {
			p.json.Add(&in.Object)
		}
		return err
	})
	return p, err
}

func (jsonFormat) merge(profiles []*profile) (columns []column, _ error) {
	var all jsonrow.Sample
	for _, p := range profiles {
		all.Merge(&p.json)
	}
	for _, f := range all.Fields() {
		columns = append(columns, column{key: f.Key, typ: f.Type})
	}
	return columns, nil
}

func (jsonFormat) open(ctx context.Context, t *table, f *dataFile, ordinals []int, _ func([]plan.Bounds) bool) (batch.Reader, error) {
	source, err := openText(ctx, f, t.settings)
	if err != nil {
		return nil, err
	}
	fields := make([]jsonrow.Field, len(t.columns))
	for i, c := range t.columns {
		fields[i] = jsonrow.Field{Key: c.key, Type: c.typ, Inferred: t.inferred}
	}
	in, decoder := &objects{window: source.window}, jsonrow.NewDecoder(fields, t.orders)
	return source.rows(ctx, t, ordinals, func(row [][]byte) error {
		err := in.next()
		if err != nil {
			return err
		} else if stray := decoder.Load(&in.Object); stray != nil && t.inferred {
			return unsampled(stray.Name())
		}
		for i, ordinal := range ordinals {
			if row[i], err = decoder.Value(ordinal); err != nil {
				return t.unfit(t.columns[ordinal], err)
			}
		}
		return nil
	}), nil
}
