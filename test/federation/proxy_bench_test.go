package federation

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// proxied is a table of accounts in PostgreSQL, which the catalog bank mounts.
type proxied struct {
	*harness.Gateway
	postgres *harness.Postgres
	database string
}

func newProxied(b *testing.B, rows int) proxied {
	p := proxied{Gateway: harness.StartGateway(b, harness.GatewayOptions{}), postgres: harness.SharedPostgres(b)}
	p.database = p.postgres.NewDatabase(b, fmt.Sprintf(`create table accounts as
		select n as id, n * 0.37 as balance, date '2020-01-01' + n %% 999 as opened, md5(n::text) as owner from generate_series(1, %d) n;
		alter table accounts add primary key (id)`, rows))
	p.postgres.Connect(b, p.database).Exec("vacuum analyze")
	p.Mount(b, "bank", "postgres", p.postgres.URL(p.database))
	return p
}

func runProgram(b *testing.B, name string, args ...string) string {
	output, err := harness.Command(harness.PostgresProgram(b, name), args...).CombinedOutput()
	if err != nil {
		b.Fatalf("%s: %v\n%s", name, err, output)
	}
	return string(output)
}

// BenchmarkPointReads reports pgbench's rate of primary-key reads by 8 clients, as a share of that through PgBouncer.
func BenchmarkPointReads(b *testing.B) {
	p, script := newProxied(b, 100_000), filepath.Join(b.TempDir(), "read.sql")
	bouncer := p.postgres.StartPgBouncer(b)
	harness.Must(b, os.WriteFile(script, []byte("\\set id random(1, 100000)\nselect balance, owner from accounts where id = :id;\n"), 0o600))
	for _, protocol := range []string{"prepared", "simple"} {
		b.Run(protocol, func(b *testing.B) {
			rate := func(url string) float64 {
				report := runProgram(b, "pgbench", "-n", "-c", "8", "-j", "2", "-T", "3", "-M", protocol, "-f", script, url)
				tps, err := strconv.ParseFloat(regexp.MustCompile(`tps = ([\d.]+)`).FindStringSubmatch(report)[1], 64)
				harness.Must(b, err)
				return tps
			}
			var gateway, bounced, direct float64
			for range 3 * b.N {
				gateway, bounced, direct = gateway+rate(p.URL("bank")), bounced+rate(bouncer.URL(p.database)), direct+rate(p.postgres.URL(p.database))
			}
			b.ReportMetric(gateway/float64(3*b.N), "reads/s")
			b.ReportMetric(gateway/bounced, "of-pgbouncer")
			b.ReportMetric(gateway/direct, "of-direct")
		})
	}
}

// BenchmarkManyRows reports the time in which psql gets two million rows, as a multiple of that without the gateway.
func BenchmarkManyRows(b *testing.B) {
	p := newProxied(b, 2_000_000)
	took := func(url string) float64 {
		started := time.Now()
		runProgram(b, "psql", "-XAt", "-o", os.DevNull, "-c", "select * from accounts", url)
		return time.Since(started).Seconds()
	}
	var gateway, direct float64
	for range 3 * b.N {
		gateway, direct = gateway+took(p.URL("bank")), direct+took(p.postgres.URL(p.database))
	}
	b.ReportMetric(gateway/direct, "x-direct")
	b.ReportMetric(p.PeakMiB(), "peak-MiB")
}

// BenchmarkStart times a gateway with 100 catalogs from its start to its first answer.
func BenchmarkStart(b *testing.B) {
	p := newProxied(b, 1)
	for i := range 99 {
		p.Mount(b, fmt.Sprint("c", i), "postgres", p.postgres.URL(p.database))
	}
	for b.Loop() {
		b.StopTimer()
		harness.Must(b, p.Stop(syscall.SIGTERM))
		b.StartTimer()
		harness.Must(b, p.Start())
		conn := p.Connect(b, "gateway")
		conn.Expect("select 1", "1")
		conn.Close()
	}
}
