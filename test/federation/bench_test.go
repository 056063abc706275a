package federation

import (
	"testing"
	"time"
)

// BenchmarkQueries reports each query's time as a multiple of that of one PostgreSQL with all the tables.
func BenchmarkQueries(b *testing.B) {
	f := newFixture(b, 50000)
	gateway := f.Connect(b, "gateway")
	for _, query := range []struct{ name, sql string }{
		{"point read", "select note from shop.orders where id = 4711"},
		{"rows of one source", "select * from shop.orders where id < 100000"},
		{"selective join", "select sum(o.total) from crm.customers c join shop.orders o on o.customer = c.id where c.region = 7"},
		{"full join", "select c.region, sum(o.total * c.balance) from crm.customers c join shop.orders o on o.customer = c.id group by 1"},
		{"Go functions", "select max(upper(c.name) || to_char(o.placed, 'YYYY')), sum(o.total / 3) from crm.customers c join shop.orders o on o.customer = c.id"},
	} {
		b.Run(query.name, func(b *testing.B) {
			var peer time.Duration
			for b.Loop() {
				_, err := gateway.Try(query.sql)
				b.StopTimer()
				started := time.Now()
				if _, peerErr := f.whole.Try(query.sql); err != nil || peerErr != nil {
					b.Fatal(err, peerErr)
				}
				peer += time.Since(started)
				b.StartTimer()
			}
			b.ReportMetric(b.Elapsed().Seconds()/peer.Seconds(), "x-postgres")
		})
	}
}
