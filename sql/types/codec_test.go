package types_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// typeNamed reads a name such as numeric(3,1)[].
func typeNamed(t testing.TB, spelling string) types.Type {
	t.Helper()
	scalar, isArray := strings.CutSuffix(spelling, "[]")
	words := strings.FieldsFunc(scalar, func(r rune) bool { return strings.ContainsRune("(,)", r) })
	oid, _ := types.ByName(words[0])
	var args []int
	for _, word := range words[1:] {
		n, _ := strconv.Atoi(word)
		args = append(args, n)
	}
	typ, err := types.WithModifiers(oid, args)
	if err != nil {
		t.Fatal(err)
	}
	if isArray {
		return typ.Array()
	}
	return typ
}

func reprint(typ types.Type, input string, f *types.Format) string {
	d, err := typ.Codec().Parse(input, f)
	if err != nil {
		return "ERROR " + string(sqlerr.From(err).Code)
	}
	return string(typ.Codec().AppendText(nil, d, f))
}

func TestInputForms(t *testing.T) {
	data, err := os.ReadFile("testdata/inputs.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")[1:] {
		f := strings.Split(line, "\t")
		if got := reprint(typeNamed(t, f[0]), f[1], types.DefaultFormat()); got != f[2] {
			t.Errorf("%q as %s is %s, want %s", f[1], f[0], got, f[2])
		}
	}
}

func TestAssignmentCutsOnlySpaces(t *testing.T) {
	for _, c := range [][3]string{
		{"varchar(2)", "éé  ", "éé"}, {"varchar(2)", "abc", "ERROR 22001"}, {"bpchar(3)", "é", "é  "}, {"bpchar(1)[]", "{ab}", "ERROR 22001"},
	} {
		if got := reprint(typeNamed(t, c[0]), c[1], types.DefaultFormat()); got != c[2] {
			t.Errorf("%q as %s is %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestBinaryForms(t *testing.T) {
	for _, c := range [][3]string{
		{"numeric", "-12345.60", "0003000140000002000109291770"},
		{"numeric", "Infinity", "00000000d0000020"},
		{"float8", "NaN", "7ff8000000000000"},
		{"interval", "1 mon 2 days 3 us", "00000000000000030000000200000001"},
		{"int2[]", "[0:1]={7,NULL}", "0000000100000001000000150000000200000000000000020007ffffffff"},
	} {
		codec := typeNamed(t, c[0]).Codec()
		d, err := codec.Parse(c[1], types.DefaultFormat())
		if err != nil {
			t.Fatal(err)
		}
		if got := hex.EncodeToString(codec.AppendBinary(nil, d)); got != c[2] {
			t.Errorf("%s %s is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// value draws from few values as often as from many, so that equal ones meet.
func (g generator) value(typ types.Type) types.Datum {
	n := oneOf(g, g.Int64N(5)-2, int64(g.Uint64())>>g.IntN(64))
	text := ""
	for range g.IntN(4) {
		text += oneOf(g, "a", " ", "é", `"`, `\`, ",", "{", "null", "\x01")
	}
	switch typ.OID {
	case types.Int8:
		return n
	case types.Float4:
		return oneOf(g, float64(n%9), float64(math.Float32frombits(g.Uint32())))
	case types.Float8:
		return oneOf(g, float64(n), math.Float64frombits(g.Uint64()), math.NaN(), math.Inf(int(n)), math.Copysign(0, -1))
	case types.Numeric:
		scaled := numeric.New(new(big.Int).Lsh(big.NewInt(n), oneOf[uint](g, 0, 90)), g.IntN(30)-9)
		return oneOf(g, scaled, scaled.Round(g.IntN(9)), numeric.FromInt(n), numeric.NaN(), numeric.Infinity(int(n)))
	case types.Text, types.Bpchar:
		return text
	case types.Bytea:
		return []byte(strings.ReplaceAll(text, "a", "\x00"))
	case types.Date:
		return oneOf(g, datetime.Date(n%2_000_000), datetime.DateInfinity)
	case types.Time:
		return datetime.Time(uint64(n) % datetime.MicrosPerDay)
	case types.Timestamp, types.Timestamptz:
		return oneOf(g, datetime.Timestamp(n%2e17), datetime.TimestampNegInfinity)
	case types.Interval:
		return datetime.Interval{Months: g.Int32N(3) - 1, Days: 30 * (g.Int32N(3) - 1), Micros: n / 2}
	case types.Record:
		return types.Row{g.member(typ.Fields[0].Type), g.member(typ.Fields[1].Type)}
	}
	dims := oneOf(g, nil, []types.Dim{{Len: 2, Lower: g.IntN(2)}}, []types.Dim{{Len: 1, Lower: 1}, {Len: 2, Lower: 1}})
	if dims == nil {
		return &types.Array{}
	}
	return &types.Array{Dims: dims, Elems: []types.Datum{g.member(typ.Elem()), g.member(typ.Elem())}}
}

func (g generator) member(typ types.Type) types.Datum { return oneOf(g, nil, g.value(typ)) }

func TestProperties(t *testing.T) {
	record := types.RecordOf(types.Field{Type: types.Of(types.Text).Array()}, types.Field{Type: types.Of(types.Numeric)})
	all := []types.Type{record, record.Array()}
	for name := range strings.FieldsSeq("int8 float4 float8 numeric text bpchar bytea date time timestamp timestamptz interval text[] bytea[]") {
		all = append(all, typeNamed(t, name))
	}
	g, format := generator{rand.New(rand.NewPCG(1, 2))}, types.DefaultFormat()
	for _, typ := range all {
		codec := typ.Codec()
		text := func(d types.Datum) string { return string(codec.AppendText(nil, d, format)) }
		for range 2000 {
			a, b := g.value(typ), g.value(typ)
			format.ByteaEscape = g.IntN(2) == 0
			if got := reprint(typ, text(a), format); got != text(a) && typ.Fields == nil {
				t.Fatalf("%s %s reads back as %s", typ, text(a), got)
			}
			data := codec.AppendBinary(nil, a)
			if d, err := codec.Decode(data); err != nil || text(d) != text(a) {
				t.Fatalf("%s %s decodes as %v, %v", typ, text(a), d, err)
			}
			keyA, keyB, order := codec.AppendKey(nil, a), codec.AppendKey(nil, b), cmp.Compare(codec.Compare(a, b), 0)
			if bytes.Compare(keyA, keyB) != order || order != 0 && bytes.HasPrefix(keyA, keyB) {
				t.Fatalf("%s %s and %s compare as %d, but have the keys %x and %x", typ, text(a), text(b), order, keyA, keyB)
			}
			// Damaged data is refused, or gives a value that can be used.
			if len(data) > 0 {
				data[g.IntN(len(data))] = byte(g.Uint32())
			}
			if d, err := codec.Decode(data[:oneOf(g, len(data), g.IntN(len(data)+1))]); err == nil && codec.Compare(d, d) != 0 {
				t.Fatalf("%s %x decodes as %s, which differs from itself", typ, data, text(d))
			}
		}
	}
}
