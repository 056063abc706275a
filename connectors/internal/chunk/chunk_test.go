package chunk

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/pgweir/pgweir/sql/batch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// randomRows has runs, NULLs and a number of distinct values that gives codes of any width.
func randomRows(r *rand.Rand) arrow.RecordBatch {
	nullable := r.IntN(4) > 0
	b := array.NewRecordBuilder(memory.DefaultAllocator, arrow.NewSchema([]arrow.Field{
		{Name: "long", Type: arrow.PrimitiveTypes.Int64, Nullable: nullable}, {Name: "int", Type: arrow.PrimitiveTypes.Int32, Nullable: nullable},
		{Name: "text", Type: arrow.BinaryTypes.String, Nullable: nullable}, {Name: "flag", Type: arrow.FixedWidthTypes.Boolean, Nullable: nullable},
	}, nil))
	distinct, run, nulls := 1<<r.IntN(18), 1<<r.IntN(3)<<r.IntN(3), []float64{0, 0.001, 0.5, 1}[r.IntN(4)]
	for rows := r.IntN(3*BlockRows) + 1; rows > 0; {
		n, null := r.IntN(distinct), nullable && r.Float64() < nulls
		for left := min(r.IntN(run)+1, rows); left > 0; left, rows = left-1, rows-1 {
			b.Field(0).(*array.Int64Builder).AppendValues([]int64{int64(n) << 30}, []bool{!null})
			b.Field(1).(*array.Int32Builder).AppendValues([]int32{int32(-n)}, []bool{!null})
			b.Field(2).(*array.StringBuilder).AppendValues([]string{strconv.Itoa(n)[1:]}, []bool{!null})
			b.Field(3).(*array.BooleanBuilder).AppendValues([]bool{n%2 == 0}, []bool{!null})
		}
	}
	return b.NewRecordBatch()
}

func write(t *testing.T, r *rand.Rand, rows arrow.RecordBatch) *file.RowGroupReader {
	options := []parquet.WriterProperty{
		parquet.WithDataPageVersion(parquet.DataPageVersion(r.IntN(2))), parquet.WithDataPageSize(1 << (8 + r.IntN(14))),
		parquet.WithDictionaryDefault(r.IntN(4) > 0), parquet.WithDictionaryPageSizeLimit(1 << (10 + r.IntN(14))), parquet.WithBatchSize(int64(r.IntN(3000) + 1)),
	}
	if r.IntN(4) == 0 {
		options = append(options, parquet.WithDictionaryDefault(false), parquet.WithEncodingFor("long", parquet.Encodings.DeltaBinaryPacked),
			parquet.WithEncodingFor("text", parquet.Encodings.DeltaByteArray), parquet.WithEncodingFor("int", parquet.Encodings.ByteStreamSplit))
	}
	var data bytes.Buffer
	w, err := pqarrow.NewFileWriter(rows.Schema(), &data, parquet.NewWriterProperties(options...), pqarrow.DefaultWriterProps())
	must(t, err)
	must(t, w.Write(rows))
	must(t, w.Close())
	reader, err := file.NewParquetReader(bytes.NewReader(data.Bytes()))
	must(t, err)
	return reader.RowGroup(0)
}

func TestBlocksHoldWhatWasWrittenWhateverIsSkipped(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			rows := randomRows(r)
			group, block := write(t, r, rows), Block{Schema: rows.Schema()}
			defer block.Close()
			for i, field := range rows.Schema().Fields() {
				layout := Layout{Type: field.Type}
				if field.Type.ID() == arrow.BOOL {
					layout.Convert = Bits
				}
				column, err := Open(group, i, layout)
				must(t, err)
				block.Add(column)
			}
			for first := int64(0); first < rows.NumRows(); {
				n, err := block.Advance(min(rows.NumRows()-first, r.Int64N(2*BlockRows)>>r.IntN(8)+1))
				must(t, err)
				for _, i := range r.Perm(4)[:r.IntN(5)] {
					column, err := block.Column(i)
					must(t, err)
					got, err := column.Take(batch.Numbers(n))
					must(t, err)
					if want := array.NewSlice(rows.Column(i), first, first+int64(n)); !array.Equal(got, want) {
						t.Fatalf("column %d from row %d is %.200v, want %.200v", i, first, got, want)
					}
				}
				first += int64(n)
			}
		})
	}
}
