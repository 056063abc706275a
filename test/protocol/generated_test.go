package protocol

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// step returns a random statement of a session that is in this state of its transaction.
func step(random *rand.Rand, status byte) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	cursor, point, n := pick("a", "b"), pick("s", "t"), random.IntN(9)-3
	declare := func(name string) string {
		return "declare " + name + pick(" scroll", " scroll", " no scroll") + " cursor " + pick("with hold", "") + " for " + pick(
			"select n from t order by n", "select n from t where n > 100", "select n + g from t, generate_series(1, 2) g where n < 4 order by 1")
	}
	switch chance := random.IntN(100); {
	case status == 'E':
		return pick("rollback to "+point, "rollback to "+point, "rollback to s", "commit", "fetch "+cursor)
	case status == 'I' && chance < 60:
		return "begin; close all; " + declare("a") + "; " + declare("b") + "; savepoint s"
	case chance < 4:
		return pick("", "close "+cursor+"; ") + declare(cursor)
	case chance < 14:
		return pick("savepoint "+point, "savepoint "+point, "release "+point, "rollback to "+point, "commit", "commit; begin; savepoint s", "commit and chain", "rollback")
	case chance < 24:
		return pick(fmt.Sprintf("insert into t values (%d)", n), fmt.Sprint("delete from t where n = ", n), "alter table t alter n set default 1", "close "+cursor)
	}
	counted := fmt.Sprint(pick("forward ", "forward ", "backward ", "absolute ", "relative "), n)
	return pick("fetch ", "fetch ", "move ") + pick(counted, counted, counted, pick("next", "prior", "first", "last", "all", "backward all")) + " from " + cursor
}

func answer(t *testing.T, conn *harness.Conn, statement string) string {
	results, err := conn.PgConn.Exec(t.Context(), statement).ReadAll()
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return fmt.Sprintf("%s %s, in state %c", failure.Code, failure.Message, conn.TxStatus())
	}
	harness.Must(t, err)
	last := results[len(results)-1]
	return fmt.Sprintf("%s %s, in state %c", last.Rows, last.CommandTag, conn.TxStatus())
}

// TestRandomCursors moves cursors among savepoints, commits and writes, beside PostgreSQL.
func TestRandomCursors(t *testing.T) {
	const table = "create table t as select generate_series(1, 5) as n"
	steps := 2000
	if harness.Soak() {
		steps = 50_000
	}
	gateway, pg := harness.StartGateway(t, harness.GatewayOptions{}), harness.SharedPostgres(t)
	gateway.Connect(t, "gateway").Exec(table)
	for seed, catalog := range []string{"gateway", mount(t, gateway, table)} {
		reference, conn := pg.Connect(t, pg.NewDatabase(t, table)), gateway.Connect(t, catalog)
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		var history []string
		for range steps {
			statement := step(random, reference.TxStatus())
			want, got := answer(t, reference, statement), answer(t, conn, statement)
			if history = append(history[max(0, len(history)-40):], statement+" -- "+want); got != want {
				t.Fatalf("in %s:\n%s\ngot %s", catalog, strings.Join(history, "\n"), got)
			}
		}
	}
}
