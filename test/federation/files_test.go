package federation

import (
	"testing"
)

// sales is large enough for threads, samples and sifting. Some of its rows are deleted.
const sales = `
create table sales (id bigint, customer int, shop smallint, day date, at timestamp, price numeric(12,2), rate numeric(4,3), kind text, note text, paid boolean);
insert into sales select n / 3 * 8, nullif(n * 7 % 2000, 0), n % 300 - 150, date '2020-01-01' + n * 13 % 1500, timestamp '2020-01-01' + n * interval '1 minute',
  nullif(n % 9973, 1) * 0.37 - 100, n % 11 * 0.01, (array['air', 'rail', 'by a very slow boat', '', null])[n % 5 + 1], repeat('é', n % 9) || n, n % 7 > 2
from generate_series(1, 140000) n;
delete from sales where customer % 97 = 3`

// TestFilePlans runs testdata/files.txt, in which the table sales is one of files.
func TestFilePlans(t *testing.T) {
	f := newFixture(t, 2000)
	f.whole.Exec("set search_path = public; " + sales)
	f.Mount(t, "lake", "delta", "file://"+t.TempDir())
	for _, catalog := range []string{"gateway", "lake"} {
		t.Run(catalog, func(t *testing.T) {
			f.Connect(t, catalog).Exec(sales)
			f.checkPlans(t, catalog, "testdata/files.txt")
		})
	}
}
