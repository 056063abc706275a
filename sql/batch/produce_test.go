package batch_test

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

func threeBatches(_ context.Context, emit batch.Emit) error {
	return batch.Drain(batch.FromRows([]types.Type{types.Of(types.Int8)}, make([][]types.Datum, 3*batch.Rows), nil), emit)
}

func TestProducedBatchesEndOnlyIfAllCame(t *testing.T) {
	count := 0
	err := batch.Drain(batch.Produce(t.Context(), 1, threeBatches), func(arrow.RecordBatch) error { count++; return nil })
	if err != nil || count != 3 {
		t.Errorf("got %d batches and %v", count, err)
	}
	closed := batch.Produce(t.Context(), 3, threeBatches)
	closed.Close()
	for name, reader := range map[string]batch.Reader{
		"closed":          closed,
		"lost connection": batch.Produce(t.Context(), 0, func(context.Context, batch.Emit) error { return io.EOF }),
		"panic":           batch.Produce(t.Context(), 0, func(context.Context, batch.Emit) error { panic("fault") }),
	} {
		if _, err := reader.Next(); err == nil || errors.Is(err, io.EOF) {
			t.Errorf("%s: got %v, want a failure", name, err)
		}
	}
}
