// Package duck is a thin layer on DuckDB's C API: an instance, streamed results, and callbacks into Go.
// It knows nothing of plans or of PostgreSQL.
package duck

// #include <unistd.h>
import "C"

import (
	"context"
	"fmt"
	"io"
	"time"

	api "github.com/duckdb/duckdb-go-bindings"
)

// DB is one in-memory instance with its one connection. It runs one statement at a time.
type DB struct {
	database api.Database
	conn     api.Connection
	// abandoned is nil, or closes when DuckDB has finished planning a statement that nobody waits for any more.
	abandoned <-chan struct{}
}

var errAbandoned = &Error{"the instance is still planning a cancelled statement"}

// Error is DuckDB's own message, which starts with its kind, as in "Binder Error: …".
type Error struct{ Message string }

func (e *Error) Error() string { return e.Message }

// Open starts an instance.
func Open(settings map[string]string) (*DB, error) {
	var config api.Config
	api.CreateConfig(&config)
	defer api.DestroyConfig(&config)
	for name, value := range settings {
		if api.SetConfig(config, name, value) != api.StateSuccess {
			return nil, &Error{fmt.Sprintf("cannot set %s to %q", name, value)}
		}
	}
	db := &DB{}
	var message string
	if api.OpenExt("", &db.database, config, &message) != api.StateSuccess {
		return nil, &Error{message}
	}
	if api.Connect(db.database, &db.conn) != api.StateSuccess {
		db.Close()
		return nil, &Error{"cannot connect to a new instance"}
	}
	return db, nil
}

// Close frees the instance and removes its spill files.
func (db *DB) Close() {
	free := func() {
		api.Disconnect(&db.conn)
		api.Close(&db.database)
	}
	if db.abandoned == nil {
		free()
		return
	}
	go func() {
		<-db.abandoned
		free()
	}()
}

// Exec runs a statement to its end.
func (db *DB) Exec(ctx context.Context, sql string) error {
	result, err := db.Query(ctx, sql)
	if err == nil {
		result.Close()
	}
	return err
}

// Result is a running query. It advances only while Next is called.
type Result struct {
	statement api.PreparedStatement
	result    api.Result
	chunk     api.DataChunk
	unwatch   func()
}

// Query starts a statement, which ctx can interrupt until the result is closed.
func (db *DB) Query(ctx context.Context, sql string) (*Result, error) {
	if db.abandoned != nil {
		return nil, errAbandoned
	}
	r := &Result{unwatch: db.watch(ctx)}
	err := db.prepare(ctx, sql, r)
	if db.abandoned != nil {
		return nil, err
	}
	if err == nil {
		err = r.execute()
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// execute works until the first rows are ready. While only other threads have work it sleeps, where DuckDB would spin.
func (r *Result) execute() error {
	const shortest, longest = 20, 1000 // microseconds; Go itself sleeps no less than a millisecond
	var pending api.PendingResult
	defer api.DestroyPending(&pending)
	if api.PendingPreparedStreaming(r.statement, &pending) != api.StateSuccess { // the only call that streams
		return &Error{api.PendingError(pending)}
	}
	for nap := C.useconds_t(shortest); ; {
		switch api.PendingExecuteTask(pending) {
		case api.PendingStateError:
			return &Error{api.PendingError(pending)}
		case api.PendingStateNoTasksAvailable:
			C.usleep(nap)
			nap = min(nap+nap/2, longest)
		case api.PendingStateResultNotReady:
			nap = shortest
		case api.PendingStateResultReady:
			if api.ExecutePending(pending, &r.result) != api.StateSuccess {
				return &Error{api.ResultError(&r.result)}
			}
			return nil
		}
	}
}

// prepare plans r's statement. Parts of DuckDB's planner ignore an interrupt, so soon after ctx ends
// the caller stops waiting: r then closes by itself, and the instance is good only for Close.
func (db *DB) prepare(ctx context.Context, sql string, r *Result) error {
	const grace = 200 * time.Millisecond
	var err error
	prepared := make(chan struct{})
	go func() {
		defer close(prepared)
		if api.Prepare(db.conn, sql, &r.statement) != api.StateSuccess {
			err = &Error{api.PrepareError(r.statement)}
		}
	}()
	select {
	case <-prepared:
		return err
	case <-ctx.Done():
	}
	select {
	case <-prepared:
		return err
	case <-time.After(grace):
	}
	closed := make(chan struct{})
	db.abandoned = closed
	go func() {
		defer close(closed)
		<-prepared
		r.Close()
	}()
	return errAbandoned
}

// watch interrupts the connection once ctx ends. It repeats, since each phase of a query clears the flag.
func (db *DB) watch(ctx context.Context) (unwatch func()) {
	const interval = 5 * time.Millisecond
	closed, stopped := make(chan struct{}), make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			api.Interrupt(db.conn)
			select {
			case <-closed:
				return
			case <-time.After(interval):
			}
		}
	})
	return func() {
		if close(closed); !stop() {
			<-stopped
		}
	}
}

// Next returns the next chunk, valid until the next call, or io.EOF.
func (r *Result) Next() (Chunk, error) {
	api.DestroyDataChunk(&r.chunk)
	if r.chunk = api.FetchChunk(r.result); r.chunk.Ptr != nil {
		return Chunk{r.chunk}, nil
	}
	if message := api.ResultError(&r.result); message != "" {
		return Chunk{}, &Error{message}
	}
	return Chunk{}, io.EOF
}

// Close frees the result. What the query still holds is freed by the instance's next statement.
func (r *Result) Close() {
	r.unwatch()
	api.DestroyDataChunk(&r.chunk)
	api.DestroyResult(&r.result)
	api.DestroyPrepare(&r.statement)
}
