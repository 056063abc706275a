package soak_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// patience is long because 200 clients share the machine with a gateway under the race detector.
const patience = 5 * time.Minute

// client runs one step after another on its connection.
type client struct {
	*site
	*rand.Rand
	number   int
	outcomes *tally
	conn     *pgconn.PgConn
	ctx      context.Context
	// prepared has the statements of this connection.
	prepared map[string]bool
}

func newClient(s *site, number int, outcomes *tally) *client {
	return &client{site: s, Rand: rand.New(rand.NewPCG(1, uint64(number))), number: number, outcomes: outcomes}
}

func (c *client) run(going func() bool) {
	var choices []step
	for _, s := range steps {
		choices = append(choices, slices.Repeat([]step{s}, s.weight)...)
	}
	for going() {
		c.take(pick(c, choices...))
		time.Sleep(time.Duration(c.IntN(200)) * time.Millisecond)
	}
	if c.conn != nil {
		_ = c.conn.Close(context.Background())
	}
}

func pick[T any](c *client, choices ...T) T { return choices[c.IntN(len(choices))] }

func (c *client) take(s step) {
	var cancel context.CancelFunc
	c.ctx, cancel = context.WithTimeout(context.Background(), patience)
	defer cancel()
	outages := c.outages.Load()
	var err error
	if c.conn == nil || c.conn.IsClosed() {
		c.conn, err = pgconn.Connect(c.ctx, c.gateway.URL("gateway"))
		c.prepared = map[string]bool{}
	}
	if err == nil {
		err = s.run(c)
	}
	c.outcomes.count(s.name, err, outages%2 == 1 || outages != c.outages.Load())
	if c.conn != nil && !c.conn.IsClosed() && c.conn.TxStatus() != 'I' {
		c.outcomes.count("rollback", c.exec("rollback"), false)
	}
}

// exec sends each statement alone.
func (c *client) exec(statements ...string) error {
	for _, statement := range statements {
		if err := c.conn.Exec(c.ctx, statement).Close(); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}

// expect checks the values of a query's only row.
func (c *client) expect(query string, want ...int) error {
	results, err := c.conn.Exec(c.ctx, query).ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", query, err)
	}
	return check(query, results[len(results)-1], want...)
}

func check(query string, result *pgconn.Result, want ...int) error {
	if result.Err != nil {
		return fmt.Errorf("%s: %w", query, result.Err)
	} else if got := fmt.Sprintf("%s", result.Rows); got != fmt.Sprint([][]int{want}) {
		return fmt.Errorf("%s: got the wrong answer %.200s, want %v", query, got, want)
	}
	return nil
}

func codeOf(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}

// tally counts the steps by kind and the errors by SQLSTATE, and fails the test on an error that has no excuse.
type tally struct {
	t            *testing.T
	mu           sync.Mutex
	done, errors map[string]int
}

func (o *tally) count(name string, err error, duringOutage bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch code := codeOf(err); {
	case err == nil:
		o.done[name]++
	case duringOutage && strings.HasPrefix(code, "08") && strings.Contains(err.Error(), `catalog "`), code == "53300":
		o.errors[code]++
	default:
		o.t.Errorf("%s: %v", name, err)
	}
}

func (o *tally) requireEveryKind() {
	for _, s := range steps {
		if o.done[s.name] == 0 {
			o.t.Errorf("no step %q has succeeded", s.name)
		}
	}
}

func (o *tally) describe(length time.Duration, restarts int) string {
	list := func(counts map[string]int) (total int, _ string) {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(counts)) {
			total, parts = total+counts[name], append(parts, fmt.Sprint(name, " ", counts[name]))
		}
		return total, strings.Join(parts, ", ")
	}
	done, kinds := list(o.done)
	refused, codes := list(o.errors)
	return fmt.Sprintf("%d clients for %v, with %d restarts of a source\n%d steps with the right answer: %s\n%d failed for a source that was down or a full pool: %s",
		clients, length, restarts, done, kinds, refused, codes)
}
