package copyformat

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Any data is rows or a clear error, and those rows come back the same from the writer.
func FuzzRowsSurviveWriting(f *testing.F) {
	formats := []plan.CopyFormat{
		{Delimiter: '\t', Null: `\N`},
		{Delimiter: '|', Header: true, MatchHeader: true},
		{CSV: true, Delimiter: ',', Quote: '"', Escape: '"'},
		{CSV: true, Delimiter: ';', Quote: '\'', Escape: '\\', Null: "nil", Header: true},
		{Binary: true},
	}
	columns := []plan.Column{{ID: 1, Name: "a", Type: types.Of(types.Text)}, {ID: 2, Name: "b", Type: types.Of(types.Text)}}
	write := func(n *plan.CopyIn, rows [][]types.Datum) []byte {
		w := Writer{n.Format, n.Cols}
		data := w.AppendHeader(nil)
		for _, row := range rows {
			values := make([][]byte, len(row))
			for i, value := range row {
				if value != nil {
					values[i] = append([]byte{}, value.(string)...)
				}
			}
			data = w.AppendRow(data, values)
		}
		return w.AppendTrailer(data)
	}
	read := func(n *plan.CopyIn, data []byte) (rows [][]types.Datum, err error) {
		err = Read(bytes.NewReader(data), n, "t", types.DefaultFormat(), func(row []types.Datum) error {
			rows = append(rows, slices.Clone(row))
			return nil
		})
		return rows, err
	}
	for i, format := range formats {
		f.Add(uint8(i), false, write(&plan.CopyIn{Cols: columns, Format: format}, [][]types.Datum{{"é\t\"\\\r\n", nil}, {`\.`, "nil"}}))
		f.Add(uint8(i), true, []byte("a\r\n\\x41\\101\r\n\\.\r\n"))
	}
	f.Fuzz(func(t *testing.T, which uint8, narrow bool, data []byte) {
		n := &plan.CopyIn{Cols: columns, Format: formats[int(which)%len(formats)]}
		if narrow {
			n.Cols = columns[:1]
		}
		rows, err := read(n, data)
		if err != nil {
			if sqlerr.From(err).Code == sqlerr.InternalError {
				t.Fatal(err)
			}
			return
		}
		// As in PostgreSQL, the text format cannot tell NULL from a value that is spelled like it.
		if !n.Format.CSV && n.Format.Null == "" && slices.ContainsFunc(slices.Concat(rows...), func(value types.Datum) bool { return value == "" }) {
			return
		}
		if again, err := read(n, write(n, rows)); err != nil || !reflect.DeepEqual(again, rows) {
			t.Fatalf("%q came back as %q, %v", rows, again, err)
		}
	})
}
