package execute

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// ahead is a reader whose goroutine reads some batches before they are asked for. err is set before batches is closed.
type ahead struct {
	batches chan arrow.RecordBatch
	err     error
	stop    func()
}

func readAhead(ctx context.Context, open opener) *ahead {
	const most = 64
	ctx, stop := context.WithCancel(ctx)
	a := &ahead{batches: make(chan arrow.RecordBatch, most), stop: stop}
	go func() {
		defer close(a.batches)
		defer sqlerr.Recover(&a.err, "reading a source")
		reader, err := open(ctx)
		if a.err = err; err != nil {
			return
		}
		defer reader.Close()
		for a.err == nil {
			var rows arrow.RecordBatch
			if rows, a.err = reader.Next(); a.err == nil {
				a.batches <- rows
				a.err = context.Cause(ctx)
			}
		}
	}()
	return a
}

func (a *ahead) Next() (arrow.RecordBatch, error) {
	if rows, more := <-a.batches; more {
		return rows, nil
	}
	return nil, a.err
}

// Close waits until the source has been let go.
func (a *ahead) Close() {
	a.stop()
	for range a.batches {
	}
}
