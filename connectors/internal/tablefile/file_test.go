package tablefile

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func encode(t testing.TB, fields []Field, rows ...[]any) []byte {
	var data bytes.Buffer
	w, err := NewWriter(fields, func() (io.Writer, error) { return &data, nil })
	must(t, err)
	for _, row := range rows {
		must(t, w.Append(row))
	}
	must(t, w.Close())
	return data.Bytes()
}

// decode reads a file both ways, and returns its stored values.
func decode(dir string, data []byte, fields []Field) (rows [][]any, _ error) {
	ctx, path := context.Background(), filepath.Join(dir, "f.parquet")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return nil, err
	}
	f, err := Open(ctx, storage.Disk().Join(path), "")
	if err != nil {
		return nil, err
	}
	if err := f.Each(ctx, fields, func(row []any) error {
		rows = append(rows, row)
		return nil
	}); err != nil {
		f.Close()
		return nil, err
	}
	var all []int
	for i := range fields {
		all = append(all, i)
	}
	return rows, batch.Each(f.Batches(ctx, fields, all, nil), nil, func([]any) error { return nil })
}

func expect(t *testing.T, data []byte, fields []Field, want ...[]any) {
	t.Helper()
	got, err := decode(t.TempDir(), data, fields)
	if must(t, err); !reflect.DeepEqual(got, want) {
		t.Fatalf("%v:\ngot  %.500v\nwant %.500v", Type{Kind: Struct, Fields: fields}, got, want)
	}
}

func randomField(r *rand.Rand, name string, depth int) Field {
	f := Field{Name: name, Required: r.IntN(3) == 0}
	kinds := []Kind{Bool, Int16, Int64, Float64, Decimal, String, UUID, Date, Timestamp, Struct, List, Map, Struct, List, Map}
	if f.Type.Kind = kinds[r.IntN(len(kinds)-min(depth/3, 1)*6)]; f.Type.Kind == Decimal {
		f.Type.Precision = 3 + r.IntN(36)
	}
	for i := range map[Kind]int{Struct: 1 + r.IntN(3), List: 1, Map: 2}[f.Type.Kind] {
		f.Type.Fields = append(f.Type.Fields, randomField(r, string(rune('a'+i)), depth+1))
	}
	if f.Type.Kind == Map {
		f.Type.Fields[0].Required = true
	}
	return f
}

func randomValue(r *rand.Rand, f *Field) any {
	n, parts := r.Int64N(200)-100, []any{}
	switch t := &f.Type; {
	case !f.Required && r.IntN(4) == 0:
		return nil
	case t.Kind == Struct:
		for i := range t.Fields {
			parts = append(parts, randomValue(r, &t.Fields[i]))
		}
	case t.Nested():
		for range r.IntN(3) {
			if entry := randomValue(r, &t.Fields[0]); t.Kind == List {
				parts = append(parts, entry)
			} else {
				parts = append(parts, []any{entry, randomValue(r, &t.Fields[1])})
			}
		}
	default:
		return map[Kind]any{
			Bool: n > 0, Int16: n, Int64: n << 40, Float64: float64(n) / 3, Decimal: numeric.FromInt(n), String: strings.Repeat("é", int(n&3)),
			UUID: [16]byte{byte(n)}, Date: datetime.Date(n), Timestamp: datetime.Timestamp(n),
		}[t.Kind]
	}
	return parts
}

func randomTable(r *rand.Rand, count int) (fields []Field, rows [][]any) {
	fields = []Field{randomField(r, "x", 0), randomField(r, "y", 0), randomField(r, "z", 3)}
	for range count {
		rows = append(rows, randomValue(r, &Field{Type: Type{Kind: Struct, Fields: fields}, Required: true}).([]any))
	}
	return fields, rows
}

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 40 {
		fields, rows := randomTable(r, batch.Rows+100)
		expect(t, encode(t, fields, rows...), fields, rows...)
	}
}

func TestDamageIsAnErrorThatNamesTheFile(t *testing.T) {
	r, dir, failed := rand.New(rand.NewPCG(2, 2)), t.TempDir(), 0
	for range 500 {
		fields, rows := randomTable(r, 10)
		data := encode(t, fields, rows...)
		data[r.IntN(len(data))] = byte(r.Uint32())
		if _, err := decode(dir, data, fields); err != nil {
			if failed++; !strings.Contains(err.Error(), "f.parquet") {
				t.Fatal(err)
			}
		}
	}
	if failed == 0 {
		t.Error("no damage was noticed")
	}
}

func TestEvolution(t *testing.T) {
	field := func(name string, id int, kind Kind, inner ...Field) Field {
		return Field{Name: name, ID: id, MatchID: true, Type: Type{Kind: kind, Fields: inner}}
	}
	added, constant, mapped := field("a", 9, Int64), field("a", 1, Int64), field("other", 1, Int64)
	added.Missing, constant.Missing, constant.Constant, mapped.Stored = int64(7), int64(8), true, []string{"unused", "a"}
	data := encode(t, []Field{field("a", 1, Int32), field("s", 2, Struct, field("b", 3, List, field("", 4, Int32)))},
		[]any{int64(1), []any{[]any{int64(2), int64(3)}}}, []any{nil, nil})
	expect(t, data, []Field{field("renamed", 1, Int64), field("s", 2, Struct, field("c", 3, List, field("", 4, Float64))), added, constant},
		[]any{int64(1), []any{[]any{2.0, 3.0}}, int64(7), int64(8)}, []any{nil, nil, int64(7), int64(8)})
	expect(t, data, []Field{field("s", 2, Struct, field("b", 5, String))}, []any{[]any{nil}}, []any{nil})
	expect(t, encode(t, []Field{field("a", 0, Int32)}, []any{int64(1)}), []Field{mapped}, []any{int64(1)})
}

// TestLegacyLists has the spellings that Parquet keeps for backward compatibility, each with the rows [1, 2] and [].
func TestLegacyLists(t *testing.T) {
	repeated, required := parquet.Repetitions.Repeated, parquet.Repetitions.Required
	group := func(name string, repetition parquet.Repetition, converted schema.ConvertedType, child schema.Node) schema.Node {
		return schema.MustGroup(schema.NewGroupNodeConverted(name, repetition, schema.FieldList{child}, converted, -1))
	}
	list := func(entry schema.Node) schema.Node { return group("x", required, schema.ConvertedTypes.List, entry) }
	entry := func(name string) schema.Node {
		return group(name, repeated, schema.ConvertedTypes.None, schema.NewInt32Node("n", required, -1))
	}
	number := Type{Kind: Int32}
	record := Type{Kind: Struct, Fields: []Field{{Name: "n", Type: number}}}
	numbers, records := []any{int64(1), int64(2)}, []any{[]any{int64(1)}, []any{int64(2)}}
	for _, c := range []struct {
		node    schema.Node
		element Type
		want    []any
	}{
		{schema.NewInt32Node("x", repeated, -1), number, numbers}, {list(schema.NewInt32Node("array", repeated, -1)), number, numbers},
		{list(entry("bag")), number, numbers}, {list(entry("array")), record, records}, {list(entry("x_tuple")), record, records}, {entry("x"), record, records},
	} {
		var data bytes.Buffer
		w := file.NewParquetWriter(&data, group("schema", required, schema.ConvertedTypes.None, c.node).(*schema.GroupNode))
		rows, err := w.AppendRowGroupChecked()
		must(t, err)
		column, err := rows.NextColumn()
		must(t, err)
		_, err = column.(*file.Int32ColumnChunkWriter).WriteBatch([]int32{1, 2}, []int16{1, 1, 0}, []int16{0, 1, 0})
		must(t, err)
		must(t, w.Close())
		expect(t, data.Bytes(), []Field{{Name: "x", Type: Type{Kind: List, Fields: []Field{{Type: c.element}}}}}, []any{c.want}, []any{[]any{}})
	}
}
