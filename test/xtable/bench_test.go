package xtable_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// BenchmarkIndexedLookup finds one of 10 million rows in 1,000 Iceberg files, whose keys are scattered so that no
// statistics rule a file out. The peer is the same query without the index. A new gateway builds that, for its peak memory.
func BenchmarkIndexedLookup(b *testing.B) {
	const files, rowsPerFile, limitMiB, scatter = 1000, 10000, 256, 2654435761
	loader := onDisk(b, "iceberg")
	loader.Exec("CREATE TABLE t (id bigint, n bigint, note text); BEGIN")
	for f := range files {
		loader.Exec(fmt.Sprintf("INSERT INTO t SELECT g * %d %% 4294967296, g, 'order ' || g FROM generate_series(%d::bigint, %d) g", scatter, f*rowsPerFile, (f+1)*rowsPerFile-1))
	}
	loader.Exec("COMMIT")
	loader.options.Args = []string{"--memory-limit", fmt.Sprint(limitMiB, "MB")}
	l, started := loader.start(), time.Now()
	l.Exec("CREATE INDEX i ON t USING xtable (id)")
	building, peak, size := time.Since(started), l.gateway.PeakMiB(), int64(0)
	for _, file := range l.segments() {
		info, err := os.Stat(file)
		harness.Must(b, err)
		size += info.Size()
	}
	n := 0
	lookUp := func() time.Duration {
		n = (n + 1234567) % (files * rowsPerFile)
		started := time.Now()
		l.Expect(fmt.Sprintf("SELECT * FROM t WHERE id = %d", n*scatter%(1<<32)), fmt.Sprintf("%d|%d|order %[2]d", n*scatter%(1<<32), n))
		return time.Since(started)
	}
	median := func(useIndex bool, runs int) time.Duration {
		l.Exec("SET xtable.use_index = " + strconv.FormatBool(useIndex))
		times := make([]time.Duration, runs)
		for i := range times {
			times[i] = lookUp()
		}
		slices.Sort(times)
		return times[runs/2]
	}
	var without, with time.Duration
	for b.Loop() {
		without, with = without+median(false, 5), with+median(true, 201)
	}
	b.ReportMetric(with.Seconds()*1000/float64(b.N), "indexed-ms")
	b.ReportMetric(without.Seconds()*1000/float64(b.N), "scan-ms")
	b.ReportMetric(float64(without)/float64(with), "x-faster")
	b.ReportMetric(building.Seconds(), "build-s")
	b.ReportMetric(peak, "build-peak-MiB")
	b.ReportMetric(float64(size)/(1<<20), "index-MiB")
}
