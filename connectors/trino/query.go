package trino

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trinodb/trino-go-client/trino"
)

// query is a statement that runs on the cluster. It is stopped there when its context ends, or when it is closed early.
type query struct {
	source *source
	ctx    context.Context
	stop   context.CancelCauseFunc
	// spare keeps the end of ctx from stopping a query that has ended.
	spare func() bool
	// lastPoll is the latest request for its results.
	lastPoll atomic.Pointer[http.Request]

	conn   driver.Conn
	stmt   driver.Stmt
	rows   driver.Rows
	values []driver.Value
	// err is why there are no more rows.
	err error
}

// start returns once the query has its first rows. check, unless nil, is called as soon as the cluster has chosen what
// the query reads, and its error is the query's.
func (s *source) start(ctx context.Context, sql string, check func(context.Context) error) (_ *query, err error) {
	q := &query{source: s}
	q.ctx, q.stop = context.WithCancelCause(context.WithValue(ctx, trackedQuery{}, q))
	q.spare = context.AfterFunc(q.ctx, q.kill)
	var args []driver.NamedValue
	checked := onRunning(sync.OnceFunc(func() {
		if check == nil {
			return
		}
		if err := check(q.ctx); err != nil {
			q.stop(err)
		}
	}))
	if check != nil {
		args = []driver.NamedValue{{Name: "X-Trino-Progress-Callback", Value: checked}, {Name: "X-Trino-Progress-Callback-Period", Value: time.Millisecond}}
	}
	if q.conn, err = s.connector.Connect(q.ctx); err == nil {
		q.stmt, err = q.conn.(driver.ConnPrepareContext).PrepareContext(q.ctx, sql)
	}
	if err == nil {
		q.rows, err = q.stmt.(driver.StmtQueryContext).QueryContext(q.ctx, args)
	}
	if err == nil {
		checked()
		err = q.ctx.Err()
	}
	if err != nil {
		return nil, q.end(err)
	}
	q.values = make([]driver.Value, len(q.rows.Columns()))
	return q, nil
}

// onRunning is called, perhaps several times and perhaps never, while a query that has been planned has no rows yet.
type onRunning func()

func (f onRunning) Update(progress trino.QueryProgressInfo) {
	if slices.Contains([]string{"STARTING", "RUNNING"}, progress.QueryStats.State) {
		f()
	}
}

// fetch reads the next row into values, or returns io.EOF.
func (q *query) fetch() error {
	if q.err != nil {
		return q.err
	}
	if err := q.rows.Next(q.values); err != nil {
		return q.end(err)
	}
	return nil
}

// end frees the query, and returns the error that its user is to see.
func (q *query) end(err error) error {
	switch _, reported := errors.AsType[*trino.ErrTrino](err); {
	case q.err != nil:
		return q.err
	case q.ctx.Err() != nil:
		q.err = context.Cause(q.ctx)
	case err == io.EOF: //nolint:errorlint // wrapped, it is a failure
		q.spare()
		q.err = err
	default:
		if q.err = q.source.translate(err, q.lastPoll.Load() != nil); reported {
			q.spare()
		}
	}
	q.stop(q.err)
	if q.stmt != nil {
		_ = q.stmt.Close() // it only waits for the driver's goroutines
	}
	if q.conn != nil {
		_ = q.conn.Close()
	}
	return q.err
}

func (q *query) Close() {
	q.stop(context.Canceled)
	_ = q.end(context.Canceled)
}

// kill stops the query as the protocol says, by a DELETE of the address of its results. The driver's own Close first waits
// for more rows, and sends nothing if that wait is cancelled. A query that was never polled has not started.
func (q *query) kill() {
	poll := q.lastPoll.Load()
	if poll == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	request := poll.Clone(ctx)
	request.Method = http.MethodDelete
	if response, err := q.source.transport.RoundTrip(request); err == nil { // else the cluster abandons the query in time
		_ = response.Body.Close()
	}
}

// trackedQuery is the key under which a request's context has its query.
type trackedQuery struct{}

// tracker tells each query of its polls.
type tracker struct{ next http.RoundTripper }

func (t tracker) RoundTrip(request *http.Request) (*http.Response, error) {
	if q, ok := request.Context().Value(trackedQuery{}).(*query); ok && request.Method == http.MethodGet && strings.Contains(request.URL.Path, "/v1/statement/") {
		q.lastPoll.Store(request)
	}
	return t.next.RoundTrip(request)
}

// readAll runs a query of the connector's own. Values are text, and NULL is empty.
func (s *source) readAll(ctx context.Context, sql string) (all [][]string, _ error) {
	q, err := s.start(ctx, sql, nil)
	if err != nil {
		return nil, err
	}
	defer q.Close()
	for err = q.fetch(); err == nil; err = q.fetch() {
		row := make([]string, len(q.values))
		for i, value := range q.values {
			if value != nil {
				row[i] = fmt.Sprint(value)
			}
		}
		all = append(all, row)
	}
	if errors.Is(err, io.EOF) {
		return all, nil
	}
	return nil, err
}
