package soak_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// Each table items has the ids 1 to items, with the value three times the id. Each table accounts sums to 0.
const items = 10_000

// site is the gateway and its sources.
type site struct {
	t        *testing.T
	gateway  *harness.Gateway
	postgres *harness.Postgres
	mariaDB  *harness.MariaDB
	urls     map[string]string
	// outages goes up when a source is killed and when it is back, and so is odd while one is down.
	outages  atomic.Int64
	reported bool
}

func startSite(t *testing.T, binary string) *site {
	const table = "create table items (id int primary key, value int); "
	s := &site{
		t: t, gateway: harness.StartGateway(t, harness.GatewayOptions{
			Binary: binary, Args: []string{"--http", "127.0.0.1:0", "--audit-log", "/dev/null", "--memory-limit", "1GB"},
		}),
		postgres: harness.StartPostgres(t, harness.PostgresOptions{}), mariaDB: harness.StartMariaDB(t),
	}
	s.urls = map[string]string{
		"postgres": s.postgres.URL(s.postgres.NewDatabase(t, table+fmt.Sprintf(`insert into items select n, 3 * n from generate_series(1, %d) n;
			create table accounts as select n as id, 0 as balance from generate_series(1, 100) n;
			create view asleep as select 1 as n from pg_sleep(3600); analyze; set synchronous_commit = on`, items))),
		"mysql": s.mariaDB.URL(s.mariaDB.NewDatabase(t, table+fmt.Sprintf(`insert into items
			with recursive hundred (n) as (select 0 union all select n + 1 from hundred where n < 99)
			select 100 * a.n + b.n + 1, 3 * (100 * a.n + b.n + 1) from hundred a, hundred b where 100 * a.n + b.n < %d;
			create view asleep as select sleep(3600) as n; flush logs`, items))),
		"sqlite": harness.NewSQLite(t, table+fmt.Sprintf(`with recursive s (n) as (select 1 union all select n + 1 from s where n < %d)
			insert into items select n, 3 * n from s`, items)),
	}
	return s
}

func (s *site) exec(statements ...string) (rows string) {
	conn := s.gateway.Connect(s.t, "gateway")
	defer conn.Close()
	for _, statement := range statements {
		rows = conn.Exec(statement)
	}
	return rows
}

func (s *site) mount() {
	for name, kind := range map[string]string{"pg": "postgres", "my": "mysql", "lite": "sqlite", "changing": "postgres"} {
		s.gateway.Mount(s.t, name, kind, s.urls[kind])
	}
	s.exec("create table items as table pg.items", "create table accounts as table pg.accounts",
		"create schema lake", "create table lake.items using delta as table pg.items")
}

// restartSources kills PostgreSQL and MariaDB in turn, and returns how often.
func (s *site) restartSources(every time.Duration, going func() bool) (restarts int) {
	for next := time.Now().Add(every); going(); time.Sleep(50 * time.Millisecond) {
		if time.Now().Before(next) {
			continue
		}
		s.outages.Add(1)
		var err error
		if restarts++; restarts%2 == 1 {
			err = errors.Join(s.postgres.Stop(syscall.SIGQUIT), s.postgres.Start())
		} else {
			err = errors.Join(s.mariaDB.Stop(syscall.SIGKILL), s.mariaDB.Start())
		}
		if err != nil {
			s.t.Error(err)
		}
		s.outages.Add(1)
		next = time.Now().Add(every)
	}
	return restarts
}

func (s *site) checkTotals() {
	if got := s.exec("select (select sum(balance) from accounts), (select sum(balance) from pg.accounts)"); got != "0|0" {
		s.t.Errorf("the accounts sum to %s", got)
	}
}

// unmount drops all that mount and the clients have made.
func (s *site) unmount() {
	s.exec("drop schema lake cascade", "drop table items, accounts")
	for name := range strings.FieldsSeq(s.exec("select name from gateway.catalogs where origin = 'sql'")) {
		s.exec("drop catalog " + name)
	}
}

var trouble = regexp.MustCompile(`WARNING: DATA RACE|panic|fatal error|level=ERROR`)

// reportTrouble fails the test with the first race, crash or internal error in the gateway's log.
func (s *site) reportTrouble() {
	log := s.gateway.Log()
	if at := trouble.FindStringIndex(log); at != nil && !s.reported {
		s.reported = true
		s.t.Errorf("the gateway has logged:\n%.20000s", log[at[0]:])
	}
}
