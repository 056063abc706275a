package tablefile

import (
	"context"
	"fmt"
	"testing"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// BenchmarkFiles copies and scans a million rows of five columns.
func BenchmarkFiles(b *testing.B) {
	ctx, folder, made := context.Background(), storage.Disk().Join(b.TempDir()), 0
	fields := []Field{
		{Name: "id", Type: Type{Kind: Int64}}, {Name: "k", Type: Type{Kind: Int32}}, {Name: "d", Type: Type{Kind: Decimal, Precision: 12, Scale: 2}},
		{Name: "s", Type: Type{Kind: String}}, {Name: "day", Type: Type{Kind: Date}},
	}
	write := func(produce func(emit func([]any) error) error) *File {
		made++
		files := Files[int]{Fields: fields, Name: func(int) storage.Path { return folder.Join(fmt.Sprint(made)) }}
		must(b, produce(func(row []any) error { return files.Append(ctx, nil, func() int { return 0 }, row) }))
		must(b, files.Flush())
		file, err := Open(ctx, files.Done[0].Path, "")
		must(b, err)
		return file
	}
	source := write(func(emit func([]any) error) (err error) {
		for i := int64(0); i < 1e6 && err == nil; i++ {
			err = emit([]any{i, i % 1000, numeric.FromScaled(i%10000, 2), fmt.Sprint("name ", i%5000), datetime.Date(i % 1000)})
		}
		return err
	})
	b.Run("copy", func(b *testing.B) {
		for b.Loop() {
			write(func(emit func([]any) error) error { return source.Each(ctx, fields, emit) }).Close()
		}
	})
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			file, err := Open(ctx, source.path, "")
			must(b, err)
			must(b, batch.Each(file.Batches(ctx, fields, []int{0, 1, 2, 3, 4}, nil), nil, func([]any) error { return nil }))
		}
	})
}
