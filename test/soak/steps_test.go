package soak_test

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// step is one thing that a client does. It knows its answer, and returns an error for any other.
type step struct {
	name   string
	weight int
	run    func(*client) error
}

var steps = []step{
	{"point read", 20, (*client).readPoint}, {"prepared read", 20, (*client).readPrepared}, {"join", 12, (*client).join},
	{"scan", 6, (*client).scan}, {"cursor", 4, (*client).cursor}, {"transfer", 6, (*client).transfer}, {"balance", 4, (*client).balance},
	{"own table", 3, (*client).ownTable}, {"system views", 2, (*client).systemViews}, {"cancel", 4, (*client).cancel},
	{"timeout", 2, (*client).timeout}, {"disconnect", 4, (*client).disconnect}, {"catalog DDL", 2, (*client).catalogDDL},
}

func (c *client) table() string {
	return pick(c, "pg.items", "pg.items", "changing.items", "my.items", "lite.items", "items", "lake.items")
}

// span picks some ids, and returns a condition on them with their count and the sum of their values.
func (c *client) span(most int) (condition string, count, sum int) {
	count = 1 + c.IntN(most)
	first := 1 + c.IntN(items-count+1)
	return fmt.Sprintf("id between %d and %d", first, first+count-1), count, 3 * count * (2*first + count - 1) / 2
}

func (c *client) readPoint() error {
	id := 1 + c.IntN(items)
	return c.expect(fmt.Sprintf("select value from %s where id = %d", c.table(), id), 3*id)
}

func (c *client) readPrepared() error {
	id, table := 1+c.IntN(items), c.table()
	query := "select value from " + table + " where id = $1"
	if !c.prepared[table] {
		if _, err := c.conn.Prepare(c.ctx, table, query, nil); err != nil {
			return err
		}
		c.prepared[table] = true
	}
	return check(query, c.conn.ExecPrepared(c.ctx, table, [][]byte{fmt.Append(nil, id)}, nil, nil).Read(), 3*id)
}

func (c *client) join() error {
	condition, count, sum := c.span(1000)
	return c.expect(fmt.Sprintf("select count(*), sum(a.value), sum(b.value) from %s a join %s b using (id) where %s", c.table(), c.table(), condition),
		count, sum, sum)
}

// total reads the values that some statements return in turn, and checks them.
func (c *client) total(count, sum int, statements ...string) error {
	for _, statement := range statements {
		rows := c.conn.ExecParams(c.ctx, statement, nil, nil, nil, nil)
		for rows.NextRow() {
			value, _ := strconv.Atoi(string(rows.Values()[0])) // any other text makes the sum wrong
			count, sum = count-1, sum-value
		}
		if _, err := rows.Close(); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	if count != 0 || sum != 0 {
		return fmt.Errorf("%s: the wrong answer lacks %d rows, and %d of the sum", statements, count, sum)
	}
	return nil
}

func (c *client) scan() error {
	condition, count, sum := c.span(items)
	return c.total(count, sum, "select value from "+c.table()+" where "+condition)
}

func (c *client) cursor() error {
	condition, count, sum := c.span(items)
	return c.total(count, sum, "begin", "declare c cursor for select value from "+c.table()+" where "+condition, "fetch 10 from c", "fetch all from c", "commit")
}

// transfer takes its two accounts in the order of their ids, so that none deadlocks.
func (c *client) transfer() error {
	table, from, amount := pick(c, "accounts", "pg.accounts"), 1+c.IntN(50), c.IntN(100)
	const change = "update %s set balance = balance + %d where id = %d"
	return c.exec("begin", fmt.Sprintf(change, table, -amount, from), fmt.Sprintf(change, table, amount, from+50), pick(c, "commit", "commit", "rollback"))
}

func (c *client) balance() error {
	return c.expect("select count(*), sum(balance) from "+pick(c, "accounts", "pg.accounts"), 100, 0)
}

func (c *client) ownTable() error {
	condition, count, sum := c.span(items)
	name := fmt.Sprint("lake.own", c.number)
	head := pick(c, "table "+name, "table "+name+" using delta", "temporary table own")
	if head == "temporary table own" {
		name = "own"
	}
	if err := c.exec("create " + head + " as select * from " + c.table() + " where " + condition); err != nil {
		return err
	}
	return errors.Join(c.expect("select count(*), sum(value) from "+name, count, sum), c.exec("drop table "+name))
}

func (c *client) systemViews() error {
	return c.expect(pick(c,
		"select count(*) from gateway.queries where pid = pg_backend_pid() and state = 'running'",
		"select count(*) from gateway.catalogs where name = 'lite'",
		"select count(*) from pg_stat_activity where pid = pg_backend_pid()",
		"select count(*) from information_schema.tables where table_schema = 'public' and table_name = 'accounts'"), 1)
}

// endless returns a query that only a cancel ends.
func (c *client) endless() string {
	return pick(c, "table pg.asleep", "table my.asleep", "select * from pg.asleep, items", "select * from my.asleep, pg.items", "select pg_sleep(3600)")
}

func (c *client) moment() time.Duration { return time.Duration(c.IntN(50_000)) * time.Microsecond }

// cancel hits a query at any point: it must then give its whole answer, or fail for that reason.
func (c *client) cancel() error {
	work := pick(c, c.join, c.scan, func() error { return cmp.Or(c.exec(c.endless()), errors.New("an endless query has ended")) })
	ended, delay, conn := make(chan error, 1), c.moment(), c.conn
	go func() { ended <- work() }()
	for ; ; delay = 2*delay + time.Millisecond { // a request may come before its query
		select {
		case err := <-ended:
			if codeOf(err) == "57014" {
				return nil
			}
			return err
		case <-time.After(min(delay, time.Second)):
			if err := conn.CancelRequest(c.ctx); err != nil {
				return errors.Join(err, <-ended)
			}
		}
	}
}

func (c *client) timeout() error {
	err := c.exec(fmt.Sprintf("set local statement_timeout = %d; %s", 1+c.moment().Milliseconds(), c.endless()))
	if codeOf(err) == "57014" {
		return nil
	}
	return cmp.Or(err, errors.New("an endless query has ended"))
}

// disconnect drops the socket in the middle of something, which the gateway has to clear up.
func (c *client) disconnect() error {
	c.conn.Exec(c.ctx, pick(c, c.endless(), "select * from "+c.table()+" a, items b",
		"begin; update "+pick(c, "accounts", "pg.accounts")+" set balance = balance + 1 where id = 100",
		"begin; declare c cursor for table "+c.table()+"; fetch 1 from c",
		"create temporary table left_behind as table "+c.table(),
		"begin; create table lake.unfinished"+fmt.Sprint(c.Uint32())+" using delta as table "+c.table()))
	time.Sleep(c.moment())
	conn := c.conn
	c.conn = nil
	return conn.Conn().Close()
}

// catalogDDL changes a catalog that the other clients are reading, or takes one of its own through its life.
func (c *client) catalogDDL() error {
	if c.IntN(2) == 0 {
		return c.exec(pick(c, fmt.Sprintf("alter catalog changing set (pool_size = %d)", 3+c.IntN(5)), "refresh catalog changing", "refresh catalog my"))
	}
	kind, draft, name := pick(c, "postgres", "mysql", "sqlite"), fmt.Sprint("draft", c.number), fmt.Sprint("own", c.number)
	err := c.exec(fmt.Sprintf("create catalog %s type = %s connection = (url = '%s')", draft, kind, c.urls[kind]), "alter catalog "+draft+" rename to "+name)
	if err != nil {
		return err
	}
	return errors.Join(c.expect("select count(*) from "+name+".items", items), c.exec("drop catalog "+name))
}
