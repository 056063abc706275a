package soak_test

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// usage is what the gateway holds at some time. Memory is in MiB.
type usage struct{ goroutines, descriptors, resident, heap float64 }

func (u usage) String() string {
	return fmt.Sprintf("%.0f goroutines, %.0f descriptors, %.0f MiB resident, %.0f MiB of Go's heap", u.goroutines, u.descriptors, u.resident, u.heap)
}

func (s *site) measure() usage {
	m := s.gateway.Metrics(s.t)
	return usage{m["go_goroutines"], m["process_open_fds"], m["process_resident_memory_bytes"] / (1 << 20), m["go_memstats_heap_alloc_bytes"] / (1 << 20)}
}

// measureAtRest leaves out garbage, and what measuring itself takes for a moment.
func (s *site) measureAtRest() usage {
	s.gateway.Profile(s.t, "heap?gc=1")
	least := s.measure()
	for range 3 {
		time.Sleep(50 * time.Millisecond)
		u := s.measure()
		least.goroutines, least.descriptors = min(least.goroutines, u.goroutines), min(least.descriptors, u.descriptors)
	}
	return least
}

// awaitRelease fails the test unless the gateway comes to hold no more than it did before it had clients and catalogs.
func (s *site) awaitRelease(before usage) (after usage) {
	var leaks []string
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if after = s.measureAtRest(); after.goroutines > before.goroutines || after.descriptors > before.descriptors {
			leaks = []string{fmt.Sprintf("it had %v, and has %v", before, after)}
		} else if leaks = s.leftovers(); len(leaks) == 0 {
			return after
		}
	}
	s.t.Errorf("the gateway has leaked: %s\n%s", strings.Join(leaks, "; "), s.gateway.Profile(s.t, "goroutine?debug=1"))
	return after
}

func (s *site) leftovers() (leaks []string) {
	for _, folder := range []string{"warehouse", "extensions", "spill"} {
		_ = filepath.WalkDir(filepath.Join(s.gateway.DataDir, folder), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				leaks = append(leaks, path)
			}
			return nil
		})
	}
	postgres, mariaDB := s.postgres.Connect(s.t, "postgres"), s.mariaDB.Connect(s.t, "")
	defer postgres.Close()
	defer mariaDB.Close()
	for what, found := range map[string]string{
		"at PostgreSQL": postgres.Exec("select state, query from pg_stat_activity where application_name = 'pgweir'"),
		"at MariaDB":    mariaDB.Query("select COMMAND, INFO from information_schema.PROCESSLIST where USER = 'root' and ID <> connection_id()"),
		"running":       s.exec("select query from gateway.queries where state = 'running' and pid <> pg_backend_pid()"),
		"a session":     s.exec("select state, query from pg_stat_activity where pid <> pg_backend_pid()"),
	} {
		if found != "" {
			leaks = append(leaks, what+": "+found)
		}
	}
	return leaks
}

// quarters returns the medians of each quarter of a run.
func quarters(samples []usage) (medians [4]usage) {
	for i := range medians {
		part := samples[len(samples)*i/4 : max(len(samples)*(i+1)/4, len(samples)*i/4+1)]
		median := func(of func(usage) float64) float64 {
			var values []float64
			for _, u := range part {
				values = append(values, of(u))
			}
			slices.Sort(values)
			return values[len(values)/2]
		}
		medians[i] = usage{
			median(func(u usage) float64 { return u.goroutines }), median(func(u usage) float64 { return u.descriptors }),
			median(func(u usage) float64 { return u.resident }), median(func(u usage) float64 { return u.heap }),
		}
	}
	return medians
}

func describeUsage(samples []usage) string {
	var lines []string
	for i, u := range quarters(samples) {
		lines = append(lines, fmt.Sprintf("median of quarter %d: %v", i+1, u))
	}
	return strings.Join(lines, "\n")
}

// requireFlatMemory leaves the first quarter for pools and caches to fill.
func requireFlatMemory(t *testing.T, samples []usage) {
	const slack = 1.2
	if q := quarters(samples); q[3].resident > slack*q[1].resident || q[3].heap > slack*q[1].heap {
		t.Errorf("memory has grown from %v to %v", q[1], q[3])
	}
}
