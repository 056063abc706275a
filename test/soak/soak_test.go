// Package soak_test keeps a gateway busy with many clients while its sources restart, and then looks for what has leaked.
package soak_test

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const clients = 200

// plan returns how long to run, and which build. The race detector would distort the figures of the long form.
func plan(t *testing.T) (length time.Duration, binary string) {
	if length, binary = 10*time.Minute, harness.Binary(t); !harness.Soak() {
		length, binary = 15*time.Second, harness.RaceBinary(t)
	}
	if text := os.Getenv("PGWEIR_SOAK_TIME"); text != "" {
		var err error
		length, err = time.ParseDuration(text)
		harness.Must(t, err)
	}
	return length, binary
}

func TestSoak(t *testing.T) {
	length, binary := plan(t)
	s := startSite(t, binary)
	before := s.measureAtRest()
	s.mount()

	outcomes, end := &tally{t: t, errors: map[string]int{}, done: map[string]int{}}, time.Now().Add(length)
	going := func() bool { return time.Now().Before(end) && !t.Failed() && !s.gateway.Exited() }
	var running sync.WaitGroup
	for number := range clients {
		running.Go(func() { newClient(s, number, outcomes).run(going) })
	}
	restarts := 0
	running.Go(func() { restarts = s.restartSources(min(length/3, 20*time.Second), going) })
	var samples []usage
	func() {
		defer running.Wait()
		defer s.reportTrouble()
		for ; going(); time.Sleep(min(length/20, time.Second)) {
			samples = append(samples, s.measure())
		}
	}()
	if s.reportTrouble(); t.Failed() {
		return
	}
	s.checkTotals()
	s.unmount()
	after := s.awaitRelease(before)
	s.reportTrouble()

	report := []string{
		"", outcomes.describe(length, restarts), describeUsage(samples),
		"before: " + before.String(), "after:  " + after.String(),
	}
	t.Log(strings.Join(report, "\n"))
	if harness.Soak() {
		outcomes.requireEveryKind()
		requireFlatMemory(t, samples)
	}
}
