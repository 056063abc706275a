package batch

import (
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func parse(t testing.TB, typ types.Type, text string) types.Datum {
	d, err := typ.Codec().Parse(text, types.DefaultFormat())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestRoundTrip(t *testing.T) {
	for _, c := range []struct {
		typ    types.Type
		values string
	}{
		{types.Of(types.Bool), "t|f"},
		{types.Of(types.Int2), "-32768|1"},
		{types.Of(types.Int4), "-2147483648"},
		{types.Of(types.Int8), "-9223372036854775808"},
		{types.Of(types.ObjectID), "4294967295"},
		{types.Of(types.Float4), "1.1|NaN"},
		{types.Of(types.Float8), "-0|Infinity"},
		{types.Of(types.Text), "|é"},
		{types.Of(types.Bytea), `\x|\xff`},
		{types.Of(types.Date), "1969-12-31|infinity|-infinity|5874897-12-31"},
		{types.Of(types.Time), "24:00:00"},
		{types.Of(types.Timestamp), "1999-01-01 00:00:00.5|-infinity"},
		{types.Of(types.Numeric), "1.50|Infinity"},
		{types.Of(types.Int4).Array(), "{1,NULL}"},
		{types.NumericOf(17, 2), "0.00|0.01|-10000.50|999999999999999.99|NaN"},
		{types.NumericOf(9, 9), "0.000000001|-0.100000000"},
		{types.NumericOf(37, 0), "0|100000000000000000000|-" + strings.Repeat("9", 37) + "|NaN"},
		{types.NumericOf(37, 37), "0." + strings.Repeat("9", 37) + "|0." + strings.Repeat("0", 36) + "1"},
	} {
		b, codec := NewBuilder([]types.Type{c.typ}), c.typ.Codec()
		for text := range strings.SplitSeq(c.values, "|") {
			d := parse(t, c.typ, text)
			for _, err := range []error{
				b.Append([]types.Datum{nil}), b.Append([]types.Datum{d}),
				b.AppendWire([][]byte{nil}), b.AppendWire([][]byte{codec.AppendBinary([]byte{}, d)}),
			} {
				if err != nil {
					t.Fatalf("%s %s: %v", c.typ, text, err)
				}
			}
			read := Values(c.typ, b.Finish().Column(0))
			for row := range 4 {
				got, err := read(row)
				if err != nil || (got == nil) != (row%2 == 0) || got != nil && string(codec.AppendText(nil, got, types.DefaultFormat())) != text {
					t.Errorf("%s %s, row %d: got %v, %v", c.typ, text, row, got, err)
				}
			}
		}
	}
}

func TestBadWireValues(t *testing.T) {
	number := func(text string) string {
		typ := types.Of(types.Numeric)
		return string(typ.Codec().AppendBinary(nil, parse(t, typ, text)))
	}
	for _, c := range []struct {
		typ  types.Type
		wire string
		want sqlerr.Code
	}{
		{types.Of(types.Int4), "\x00", sqlerr.InvalidBinaryRepresentation},
		{types.Of(types.Text), "\xff", sqlerr.CharacterNotInRepertoire},
		{types.NumericOf(9, 2), number("1.5")[:9], sqlerr.InvalidBinaryRepresentation},
		{types.NumericOf(9, 2), number("1.005"), sqlerr.NumericValueOutOfRange},
		{types.NumericOf(9, 2), number("1e-20"), sqlerr.NumericValueOutOfRange},
		{types.NumericOf(9, 2), number("Infinity"), sqlerr.NumericValueOutOfRange},
		{types.NumericOf(17, 2), number("1e15"), sqlerr.NumericValueOutOfRange},
		{types.NumericOf(37, 0), number("1e37"), sqlerr.NumericValueOutOfRange},
		{types.NumericOf(37, 0), number("9e39"), sqlerr.NumericValueOutOfRange},
	} {
		if err := NewBuilder([]types.Type{c.typ}).AppendWire([][]byte{[]byte(c.wire)}); !sqlerr.Is(err, c.want) {
			t.Errorf("%s %x: got %v", c.typ, c.wire, err)
		}
	}
}

func TestFull(t *testing.T) {
	for _, c := range []struct {
		columns []types.Type
		row     [][]byte
		want    int64
	}{
		{nil, nil, Rows},
		{[]types.Type{types.Of(types.Bytea)}, [][]byte{make([]byte, fullBytes/4)}, 4},
	} {
		b := NewBuilder(c.columns)
		for !b.Full() {
			if err := b.AppendWire(c.row); err != nil {
				t.Fatal(err)
			}
		}
		if got := b.Finish().NumRows(); got != c.want || b.Len() != 0 {
			t.Errorf("got %d rows, and %d are left", got, b.Len())
		}
	}
}

func BenchmarkAppendWire(b *testing.B) {
	columns := []types.Type{types.Of(types.Int8), types.NumericOf(15, 2), types.Of(types.Date), types.Of(types.Text)}
	var row [][]byte
	for i, text := range []string{"123456", "21168.23", "1996-03-13", "a comment of the usual length"} {
		row = append(row, columns[i].Codec().AppendBinary(nil, parse(b, columns[i], text)))
	}
	builder := NewBuilder(columns)
	for b.Loop() {
		if err := builder.AppendWire(row); err != nil {
			b.Fatal(err)
		}
		if builder.Full() {
			builder.Finish()
		}
	}
}
