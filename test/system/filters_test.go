package system

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// A filter on names or oids narrows what is read of the sources. It must find the rows that reading everything finds.
func TestFiltersLoseNoRows(t *testing.T) {
	server, g := harness.SharedPostgres(t), harness.StartGateway(t, harness.GatewayOptions{})
	g.Mount(t, "shop", "POSTGRES", server.URL(server.NewDatabase(t, read(t, "fixture.sql"))))
	conn, random := g.Connect(t, "gateway"), rand.New(rand.NewPCG(1, 2))
	conn.Exec(read(t, "fixture.sql") + "CREATE TEMP TABLE scratch (a serial PRIMARY KEY)")
	// The first form gives a list of values to look up, and the second a test.
	forms := []string{"%[1]s = %[2]s", "coalesce(%[1]s = %[2]s, false)"}
	for line := range strings.Lines(conn.Exec(`SELECT attrelid::regclass, string_agg(quote_ident(attname), '|') FROM pg_attribute
		WHERE attrelid < 16384 AND atttypid IN (19, 26) AND attname !~ '_catalog$|^oprname' GROUP BY 1 ORDER BY 1`)) {
		names := strings.Split(strings.TrimSpace(line), "|")
		relation, columns := names[0], names[1:]
		all, err := conn.Try(fmt.Sprintf("SELECT %s FROM %s", strings.Join(columns, ", "), relation))
		if err != nil || all == "" {
			continue
		}
		var rows [][]string
		for row := range strings.SplitSeq(all, "\n") {
			rows = append(rows, strings.Split(row, "|"))
		}
		for range min(2*len(columns)*len(columns), 60) {
			// The user's objects come last.
			row, found, conditions := rows[len(rows)-1-random.IntN(min(len(rows), 80))], slices.Clone(rows), []string{"true"}
			for range 1 + random.IntN(3) {
				if i := random.IntN(len(columns)); row[i] != "NULL" {
					conditions = append(conditions, fmt.Sprintf(forms[random.IntN(len(forms))], columns[i], parser.QuoteString(row[i])))
					found = slices.DeleteFunc(found, func(other []string) bool { return other[i] != row[i] })
				}
			}
			conn.Expect(fmt.Sprintf("SELECT count(*) FROM %s WHERE %s", relation, strings.Join(conditions, " AND ")), fmt.Sprint(len(found)))
		}
	}
}
