package differential_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
	"github.com/pgweir/pgweir/test/internal/oracle"
)

// TestCases runs the files in cases, which have a query on each line. A SET holds for the rest of its file.
// A query that ends with "-- refused" must give 0A000. One that ends with "-- may be refused" is beyond
// the local engine, but must be right wherever it is answered.
func TestCases(t *testing.T) {
	reference, gateways := openReference(t), openPlacements(t)
	files, err := filepath.Glob("cases/*.sql")
	harness.Must(t, err)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			content, err := os.ReadFile(file)
			harness.Must(t, err)
			var resets []string
			for i, line := range strings.Split(string(content), "\n") {
				switch {
				case line == "" || strings.HasPrefix(line, "--"):
				case strings.HasPrefix(line, "SET "):
					resets = append(resets, "RESET "+strings.Fields(line)[1])
					setEverywhere(line, reference, gateways)
				default:
					if difference := runCase(t, line, reference, taking(t, line, gateways)); difference != "" {
						t.Errorf("%s:%d: %s", file, i+1, difference)
					}
				}
			}
			setEverywhere(strings.Join(resets, ";"), reference, gateways)
		})
	}
}

func setEverywhere(statement string, reference side, gateways []side) {
	reference.Exec(statement)
	for _, g := range gateways {
		g.Exec(statement)
	}
}

// runCase returns the first difference that a line shows.
func runCase(t *testing.T, line string, reference side, gateways []side) string {
	query, mustRefuse := strings.CutSuffix(line, " -- refused")
	query, mayRefuse := strings.CutSuffix(query, " -- may be refused")
	type run struct {
		query  string
		format oracle.Format
		sides  []side
	}
	written := gateways
	if !strings.Contains(query, "a.") && !strings.Contains(query, "b.") { // without tables, no placement differs from the first
		written = gateways[:min(1, len(gateways))]
	}
	runs := []run{{query, oracle.Text, written}, {query, oracle.Binary, written}}
	if hidden := hideConstants(query); hidden != query && !mustRefuse {
		runs = append(runs, run{hidden, oracle.Text, gateways})
	}
	for _, r := range runs {
		want := reference.ask(t, r.query, r.format)
		for _, g := range r.sides {
			got := g.ask(t, r.query, r.format)
			difference := oracle.Difference(r.query, want, got)
			switch {
			case got.Refused() && (mustRefuse || mayRefuse):
			case g.lacksKeys() && got.Failed("42803") && want.Err == nil: // it groups by a primary key
			case mustRefuse:
				return fmt.Sprintf("%s\n%s: want a refusal, got %v", r.query, g.name, got)
			case difference != "":
				return fmt.Sprintf("%s\n%s, format %d:\n%s", r.query, g.name, r.format, difference)
			}
		}
	}
	return ""
}

var (
	readsFixture = regexp.MustCompile(`(FROM|JOIN|TABLE) \(*[ab]\.`)
	literal      = regexp.MustCompile(`[EU]?&?'(?:[^']|'')*'(::\w+(?:\([\d, -]+\))?(?:\[\])*)?`)
)

// hideConstants makes a query without tables read each 'literal'::type from one,
// so that a source or the engine computes what the planner would otherwise fold.
func hideConstants(query string) string {
	if readsFixture.MatchString(query) {
		return query
	}
	return literal.ReplaceAllStringFunc(query, func(text string) string {
		if strings.HasSuffix(text, "'") {
			return text
		}
		return "(SELECT " + text + " FROM a.one)"
	})
}
