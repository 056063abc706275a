package tablemeta

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// fixture is a table to which a test commits files that no statement would write.
type fixture struct {
	*testing.T
	state *State
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T, columns string, properties ice.Properties) *fixture {
	folder := storage.Disk().Join(t.TempDir())
	spec := ice.NewPartitionSpec(ice.PartitionField{SourceIDs: []int{1}, FieldID: 1000, Name: "p", Transform: ice.IdentityTransform{}})
	m := must(icetable.NewMetadata(must(ice.NewSchemaFromJsonFields(0, columns)), &spec, icetable.UnsortedSortOrder, folder.String(), properties))
	return &fixture{t, NewCache().Found(m, folder)}
}

// file writes rows. It is an equality delete file if it has key ids, and of the unpartitioned spec 1 if partition is nil.
func (f *fixture) file(partition any, fields []tablefile.Field, keys []int, rows ...[]any) *Entry {
	files := tablefile.Files[int]{Fields: fields, Name: func(int) storage.Path { return f.state.Folder.Join(uuid.NewString()) }}
	for _, row := range rows {
		must(0, files.Append(f.Context(), nil, func() int { return 0 }, row))
	}
	must(0, files.Flush())
	spec, values, content, done := f.state.PartitionSpec(), map[int]any{1000: partition}, ice.EntryContentData, files.Done[0]
	if partition == nil {
		spec, values = ice.NewPartitionSpecID(1), nil
	}
	if keys != nil {
		content = ice.EntryContentEqDeletes
	}
	b := must(ice.NewDataFileBuilder(spec, content, done.Path.String(), ice.ParquetFile, values, nil, nil, done.Rows, done.Size))
	if keys != nil {
		b.EqualityFieldIDs(keys)
	}
	return newEntry(b.Build(), pending)
}

func (f *fixture) commit(adds ...*Entry) {
	next := must(must(f.state.Current()).With(nil, Changes{Adds: adds}))
	f.update(must((&Attempt{ID: f.state.LastSequenceNumber() + 1, Notes: map[string]string{}}).Write(f.Context(), next))...)
}

func (f *fixture) update(updates ...icetable.Update) {
	data, _, err := Encode(must(f.state.With(updates)).Metadata)
	f.state = f.state.cache.Found(must(Parse("test", must(data, err))), f.state.Folder)
}

func (f *fixture) evolve(columns string) {
	f.update(icetable.NewAddSchemaUpdate(must(ice.NewSchemaFromJsonFields(len(f.state.Schemas()), columns))), icetable.NewSetCurrentSchemaUpdate(-1))
}

func (f *fixture) expect(want string) {
	f.Helper()
	s := must(f.state.Current())
	var rows []string
	for _, described := range must(s.Files(f.Context())) {
		file := described.Detail.(*File)
		opened := must(s.Open(f.Context(), file.Entry))
		must(0, opened.EachLive(f.Context(), must(file.Complete(s.Schema.Fields)), must(s.Deleted(f.Context(), file)), func(row []any) error {
			rows = append(rows, fmt.Sprint(row))
			return nil
		}))
		opened.Close()
	}
	if slices.Sort(rows); strings.Join(rows, " ") != want {
		f.Errorf("got %s, want %s", strings.Join(rows, " "), want)
	}
}

const partitionColumn = `{"id": 1, "name": "p", "type": "string", "required": false}`

func TestScopeOfEqualityDeletes(t *testing.T) {
	const key = `{"id": 2, "name": "k", "type": "int", "required": false}`
	const nested = `{"id": 3, "name": "s", "required": false, "type": {"type": "struct", "fields": [{"id": 4, "name": "v", "type": "string", "required": false}]}}`
	f := newFixture(t, "["+partitionColumn+","+key+","+nested+"]", nil)
	f.update(icetable.NewAddPartitionSpecUpdate(new(ice.NewPartitionSpecID(1)), false))
	stored, one := must(f.state.Current()).Schema.Fields[1:], int64(1)
	rows := [][]any{{one, []any{"x"}}, {nil, []any{"y"}}, {int64(3), nil}}
	f.commit(f.file("a", stored, nil, rows...), f.file("b", stored, nil, rows...))

	// They keep to their partition, match NULL, and spare the rows of their own commit.
	f.commit(f.file("a", stored[:1], []int{2}, []any{one}, []any{nil}), f.file("a", stored, nil, []any{one, []any{"new"}}))
	f.expect("[a 1 [new]] [a 3 <nil>] [b 1 [x]] [b 3 <nil>] [b <nil> [y]]")

	// Without a partition they hold everywhere. This key is a field of a struct that may be NULL.
	f.commit(f.file(nil, stored[1:], []int{4}, []any{[]any{nil}}))
	f.expect("[a 1 [new]] [b 1 [x]] [b <nil> [y]]")

	f.evolve("[" + partitionColumn + "," + strings.Replace(key, "int", "long", 1) + "," + nested + "]")
	f.expect("[a 1 [new]] [b 1 [x]] [b <nil> [y]]")
	f.evolve("[" + partitionColumn + "]")
	f.expect("[a] [b] [b]")
}

func TestNameMappingAndDefaults(t *testing.T) {
	const renamed = `{"id": 2, "name": "new", "type": "long", "required": false}`
	f := newFixture(t, "["+partitionColumn+","+renamed+"]", ice.Properties{
		"format-version": "3", "schema.name-mapping.default": `[{"field-id": 2, "names": ["old", "older"]}]`,
	})
	f.commit(f.file("a", []tablefile.Field{{Name: "old", Type: tablefile.Type{Kind: tablefile.Int32}}}, nil, []any{int64(7)}))
	f.evolve("[" + partitionColumn + "," + renamed + `, {"id": 3, "name": "old", "type": "int", "required": true, "initial-default": 5, "write-default": 6}]`)
	f.expect("[a 7 5]")
}

// TestBuckets has the hashes of the specification's appendix B.
func TestBuckets(t *testing.T) {
	for _, c := range []struct {
		kind tablefile.Type
		text string
		hash int32
	}{
		{tablefile.Type{Kind: tablefile.Int32}, "34", 2017239379},
		{tablefile.Type{Kind: tablefile.Decimal, Precision: 9, Scale: 2}, "14.2", -500754589},
		{tablefile.Type{Kind: tablefile.Date}, "2017-11-16", -653330422},
		{tablefile.Type{Kind: tablefile.Time}, "22:31:08", -662762989},
		{tablefile.Type{Kind: tablefile.Timestamp}, "2017-11-16 14:31:08-08", -2047944441},
		{tablefile.Type{Kind: tablefile.String}, "iceberg", 1210000089},
		{tablefile.Type{Kind: tablefile.UUID}, "f79c3e09-677c-4bbd-a479-3f349cb785e7", 1488055340},
		{tablefile.Type{Kind: tablefile.Binary}, `\x00010203`, -188683207},
	} {
		if got := must(Transform(ice.BucketTransform{NumBuckets: math.MaxInt32}, &c.kind, must(c.kind.Parse(c.text)))); got != c.hash&math.MaxInt32 {
			t.Errorf("%s: got %v", c.text, got)
		}
	}
}
