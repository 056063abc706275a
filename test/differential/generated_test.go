package differential_test

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
	"github.com/pgweir/pgweir/test/internal/sqlgen"
)

type verdict string

const (
	sameRows  verdict = "same rows"
	noRows    verdict = "no rows on either side"
	sameError verdict = "same error"
	different verdict = "different"
	refused   verdict = "refused"
	// SQL leaves open whether a value that the result does not need is computed, and so whether its error is raised.
	gatewayError   verdict = "data error in the gateway alone"
	referenceError verdict = "data error in PostgreSQL alone"
	twoErrors      verdict = "two different data errors"
	invalid        verdict = "rejected by PostgreSQL"
)

func judge(query string, want, got oracle.Answer) (verdict, string) {
	difference := oracle.Difference(query, want, got)
	switch {
	case want.Err != nil && !want.FailedOnData():
		return invalid, want.String()
	case difference == "" && want.Err == nil && len(want.Rows) == 0:
		return noRows, ""
	case difference == "" && want.Err == nil:
		return sameRows, ""
	case difference == "":
		return sameError, ""
	case got.Refused():
		return refused, difference
	case want.FailedOnData() && got.FailedOnData():
		return twoErrors, difference
	case want.FailedOnData() && got.Err == nil:
		return referenceError, difference
	case got.FailedOnData():
		return gatewayError, difference
	}
	return different, difference
}

// TestGenerated compares random queries, each in one placement. PGWEIR_SEED and PGWEIR_QUERIES choose them.
// PGWEIR_SAMPLES is how many of each inconclusive kind it shrinks and logs.
func TestGenerated(t *testing.T) {
	const maxDifferences, queriesPerZone = 25, 100
	count := 500
	if harness.Soak() {
		count = 100_000
	}
	seed, count, samples := setting(t, "PGWEIR_SEED", 1), setting(t, "PGWEIR_QUERIES", count), setting(t, "PGWEIR_SAMPLES", 0)
	reference, gateways := openReference(t), openPlacements(t)
	var turns []side
	for _, g := range gateways {
		turns = append(turns, slices.Repeat([]side{g}, g.share)...)
	}
	// Extremes make most arithmetic fail, so their table comes up seldom.
	tables := append(slices.Repeat([]string{"a.t", "a.t", "a.u", "b.v", "b.v", "b.w"}, 5), "b.empty", "a.edge")
	zones := []string{"America/New_York", "UTC"}
	tally := map[verdict]int{}
	for i := 0; i < count && tally[different] < maxDifferences; i++ {
		zone, g := zones[i/queriesPerZone%len(zones)], turns[i%len(turns)]
		format := oracle.Text
		if i%7 == 0 {
			format = oracle.Binary
		}
		if i%queriesPerZone == 0 {
			setEverywhere("SET TimeZone = '"+zone+"'", reference, gateways)
		}
		try := func(query string) (verdict, string) {
			want, got := reference.ask(t, query, format), g.ask(t, query, format)
			if want.Err == nil && got.Err == nil && !slices.Equal(want.Columns, got.Columns) {
				var err error
				want.Columns, err = oracle.Describe(reference.PgConn, query)
				harness.Must(t, err)
			}
			return judge(query, want, got)
		}
		query := sqlgen.Generate(uint64(seed), uint64(i), tables)
		found, difference := try(query.String())
		if tally[found]++; difference == "" || found != different && tally[found] > samples {
			continue
		}
		if found != invalid {
			query.Shrink(func(smaller string) bool { v, _ := try(smaller); return v == found })
		}
		_, difference = try(query.String())
		t.Logf("%s: query %d, %s, in %s\n%s\n%s", found, i, g.name, zone, query, difference)
	}
	t.Logf("seed %d: %v", seed, tally)
	if tally[different] > 0 {
		t.Errorf("%d queries were answered differently", tally[different])
	}
	if compared := tally[sameRows] + tally[different]; compared < count*2/3 {
		t.Errorf("only %d of %d queries gave rows to compare", compared, count)
	}
}

func setting(t *testing.T, variable string, otherwise int) int {
	text := os.Getenv(variable)
	if text == "" {
		return otherwise
	}
	n, err := strconv.Atoi(text)
	harness.Must(t, err)
	return n
}
