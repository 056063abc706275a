package batch

import (
	"cmp"
	"context"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Emit hands over one batch, or says why no more are wanted. Several goroutines may call it at once.
type Emit func(arrow.RecordBatch) error

// Produce returns a reader of what a new goroutine emits, which may be some batches ahead of the reader's user.
// Close may be called at any time, from any goroutine, and waits until produce has returned.
func Produce(ctx context.Context, ahead int, produce func(context.Context, Emit) error) Reader {
	ctx, stop := context.WithCancel(ctx)
	p := &produced{ctx: ctx, batches: make(chan arrow.RecordBatch, ahead), stop: stop}
	go func() {
		defer close(p.batches)
		defer sqlerr.Recover(&p.err, "reading a source")
		p.err = produce(ctx, func(rows arrow.RecordBatch) error {
			select {
			case p.batches <- rows:
			case <-ctx.Done():
			}
			return context.Cause(ctx)
		})
		if p.err == io.EOF { //nolint:errorlint // only the bare one would pass for the end
			p.err = io.ErrUnexpectedEOF
		}
	}()
	return p
}

type produced struct {
	ctx     context.Context
	batches chan arrow.RecordBatch
	// err is set before batches is closed.
	err  error
	stop func()
}

func (p *produced) Next() (arrow.RecordBatch, error) {
	if rows, more := <-p.batches; more {
		return rows, nil
	}
	return nil, cmp.Or(p.err, context.Cause(p.ctx), io.EOF) // Close may have dropped batches
}

func (p *produced) Close() {
	p.stop()
	for range p.batches {
	}
}

// Drain emits every batch of a reader, and closes it.
func Drain(reader Reader, emit Emit) error {
	defer reader.Close()
	for {
		rows, err := reader.Next()
		if err == io.EOF { //nolint:errorlint // wrapped, it is a failure
			return nil
		} else if err != nil {
			return err
		}
		if err := emit(rows); err != nil {
			return err
		}
	}
}
