package kernel

import (
	"context"
	"sync"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/types"
)

// Kernel fills out from the vectors of its arguments. Several threads may call it at once.
type Kernel func(args []duck.Vector, out duck.Vector) error

// perThread runs what build makes on one goroutine at a time, making more as threads need them.
func perThread[F any](build func() F, use func(F, []duck.Vector, duck.Vector) error) Kernel {
	var mu sync.Mutex
	var idle []F
	return func(args []duck.Vector, out duck.Vector) error {
		mu.Lock()
		if len(idle) == 0 {
			idle = append(idle, build())
		}
		f := idle[len(idle)-1]
		idle = idle[:len(idle)-1]
		mu.Unlock()
		err := use(f, args, out)
		mu.Lock()
		defer mu.Unlock()
		idle = append(idle, f)
		return err
	}
}

// RowReader returns a function that reads a row of vectors of these types. The row is valid until the next call.
func RowReader(columns []types.Type, vectors []duck.Vector) func(row int) ([]types.Datum, error) {
	readers, values := make([]Reader, len(columns)), make([]types.Datum, len(columns))
	for i, t := range columns {
		readers[i] = Read(t, vectors[i])
	}
	return func(row int) (_ []types.Datum, err error) {
		for i, read := range readers {
			if values[i], err = read(row); err != nil {
				return nil, err
			}
		}
		return values, nil
	}
}

// Scalar computes a value for each row.
func Scalar(ctx context.Context, args []types.Type, result types.Type, compile func() eval.Func) Kernel {
	write := layoutOf(result).write
	return perThread(compile, func(f eval.Func, vectors []duck.Vector, out duck.Vector) error {
		read := RowReader(args, vectors)
		return write(out, func(row int) (types.Datum, error) {
			if ctx.Err() != nil { // DuckDB looks only between vectors, and one of huge numbers takes minutes
				return nil, context.Cause(ctx)
			}
			values, err := read(row)
			if err != nil {
				return nil, err
			}
			return f(values)
		})
	})
}

// FoldFunc computes a value from a group's rows and from further values.
type FoldFunc func(rows [][]types.Datum, others []types.Datum) (types.Datum, error)

// Fold computes a value for each row from its first argument, a list of records or NULL, and its others.
func Fold(ctx context.Context, record types.Type, others []types.Type, result types.Type, compile func() FoldFunc) Kernel {
	write := layoutOf(result).write
	return perThread(compile, func(f FoldFunc, vectors []duck.Vector, out duck.Vector) error {
		lists, validity := duck.Slice[duck.ListEntry](vectors[0]), vectors[0].Validity()
		readRecord, readOthers := Read(record, vectors[0].Elements()), RowReader(others, vectors[1:])
		return write(out, func(row int) (types.Datum, error) {
			var rows [][]types.Datum
			for i := uint64(0); !validity.IsNull(row) && i < lists[row].Len; i++ {
				values, err := readRecord(int(lists[row].Offset + i))
				if err != nil {
					return nil, err
				}
				rows = append(rows, values.(types.Row))
			}
			values, err := readOthers(row)
			if err == nil {
				err = context.Cause(ctx)
			}
			if err != nil {
				return nil, err
			}
			return f(rows, values)
		})
	})
}

// Set computes a list of records for each row.
func Set(args []types.Type, record types.Type, compile func() func([]types.Datum) eval.Rows) Kernel {
	codec := record.Codec()
	return perThread(compile, func(f func([]types.Datum) eval.Rows, vectors []duck.Vector, out duck.Vector) error {
		read, lists, records := RowReader(args, vectors), duck.Slice[duck.ListEntry](out), newStrings(out.Len)
		for row := range lists {
			values, err := read(row)
			if err != nil {
				return err
			}
			lists[row] = duck.ListEntry{Offset: uint64(len(records.offsets) - 1)}
			for fields, err := range f(values) {
				if err == nil {
					records.data = codec.AppendBinary(records.data, types.Row(fields))
					err = records.end()
				}
				if lists[row].Len++; err != nil {
					return err
				}
			}
		}
		elements, err := out.ResizeElements(len(records.offsets) - 1)
		if err != nil {
			return err
		}
		return records.put(elements)
	})
}
