package storage_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const crashWriters = 4

// commitSQL is a writer's nth transaction. It adds rows, inline or in a file, deletes those of an earlier one,
// swaps a table by DDL and counts itself, so that any part of it shows without the others.
func commitSQL(writer, n int) string {
	return fmt.Sprintf(`begin;
		insert into entries select %[1]d, %[2]d, g, nextval('serials'), md5(g::text) from generate_series(1, %[3]s) g;
		delete from entries where writer = %[1]d and n = %[2]d - 5;
		create table next_%[1]d as select %[2]d as n from generate_series(1, 5000);
		drop table latest_%[1]d;
		alter table next_%[1]d rename to latest_%[1]d;
		update counts set n = n + 1 where writer = %[1]d;
		commit`, writer, n, fmt.Sprintf(entriesOf, n))
}

// entriesOf is the number of rows in a transaction.
const entriesOf = "case %v %% 3 when 0 then 2000 else 3 end"

func TestKillKeepsEachCommitWholeAndLeaksNoFile(t *testing.T) {
	rounds := 4
	if harness.Soak() {
		rounds = 100
	}
	g, random := harness.StartGateway(t, harness.GatewayOptions{}), rand.New(rand.NewPCG(1, 1))
	conn := g.Connect(t, "gateway")
	conn.Exec(`create sequence serials; create table counts (writer int primary key, n int);
		create table entries (writer int, n int, i int, serial bigint unique, s text)`)
	for writer := range crashWriters {
		conn.Exec(fmt.Sprintf("insert into counts values (%d, 0); create table latest_%[1]d as select 0 as n from generate_series(1, 5000)", writer))
	}
	var acknowledged [crashWriters]int
	for range rounds {
		var writers sync.WaitGroup
		for writer := range crashWriters {
			conn := g.Connect(t, "gateway")
			writers.Go(func() {
				for {
					if _, err := conn.Try(commitSQL(writer, acknowledged[writer]+1)); err != nil {
						if !conn.IsClosed() {
							t.Error(err)
						}
						return
					}
					acknowledged[writer]++
				}
			})
		}
		time.Sleep(time.Duration(50+random.IntN(700)) * time.Millisecond)
		_ = g.Stop(syscall.SIGKILL) // it reports the signal
		writers.Wait()
		harness.Must(t, g.Start())
		conn = g.Connect(t, "gateway")
		for writer := range crashWriters {
			acknowledged[writer] = checkWriter(t, conn, writer, acknowledged[writer])
		}
	}
	t.Log("commits by writer:", acknowledged)
	conn.Exec("drop schema public cascade")
	harness.Eventually(t, "no data file is left", func() bool { return len(dataFiles(g)) == 0 })
}

// checkWriter returns how many of a writer's transactions are there. The one that was cut off may be among them.
func checkWriter(t *testing.T, conn *harness.Conn, writer, acknowledged int) int {
	n, err := strconv.Atoi(conn.Exec(fmt.Sprint("select n from counts where writer = ", writer)))
	if harness.Must(t, err); n != acknowledged && n != acknowledged+1 {
		t.Fatalf("writer %d has %d commits, of which %d were acknowledged", writer, n, acknowledged)
	}
	conn.Expect(fmt.Sprint("select n, count(*) from latest_", writer, " group by n"), fmt.Sprint(n, "|5000"))
	conn.ExpectError(fmt.Sprint("table next_", writer), "42P01")
	conn.Expect(fmt.Sprintf("select n, count(*) from entries where writer = %d and s = md5(i::text) group by n order by n", writer),
		conn.Exec(fmt.Sprintf("select n, "+entriesOf+" from generate_series(greatest(1, %d - 4), %[2]d) n", "n", n)))
	return n
}
