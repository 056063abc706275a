package xtable_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/connectors/iceberg"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// filesHolding reads every file of t with the connector alone, and counts those with one of some ids, deleted or not.
func (l *lake) filesHolding(ids []int64) (count int) {
	ctx := l.t.Context()
	plugin := map[string]catalog.Type{"iceberg": iceberg.Type(), "delta": delta.New("").Type()}[l.format].New()
	harness.Must(l.t, plugin.Initialize("c", catalog.Options{"url": "file://" + l.root}))
	defer plugin.Close()
	found, err := plugin.Table(ctx, "s", "t")
	harness.Must(l.t, err)
	table := found.(catalog.FileTable)
	files, err := table.Files(ctx)
	harness.Must(l.t, err)
	for _, file := range files {
		reader, err := table.ReadFile(ctx, file, []int{0})
		harness.Must(l.t, err)
		holds := false
		harness.Must(l.t, batch.Each(reader, []types.Type{types.Of(types.Int8)}, func(row []types.Datum) error {
			holds = holds || row[0] != nil && slices.Contains(ids, row[0].(int64))
			return nil
		}))
		if holds {
			count++
		}
	}
	return count
}

// After any history the rows are the same with the indexes and without, and a fresh index reads exactly the files that
// hold the keys. A table of the default catalog takes the same changes, since they go through the indexes too.
func TestRandomHistories(t *testing.T) {
	steps := 40
	if harness.Soak() {
		steps = 1000
	}
	for seed, test := range []struct{ name, format, options string }{
		{"iceberg", "iceberg", ""},
		{"iceberg delete files", "iceberg", `WITH ("write.delete.mode" = 'merge-on-read', "write.update.mode" = 'merge-on-read')`},
		{"iceberg vectors", "iceberg", "WITH (format_version = 3, partitioned_by = 'bucket(2, v)')"},
		{"delta", "delta", ""},
		{"delta vectors", "delta", `WITH ("delta.enableDeletionVectors" = true)`},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			h := history{onDisk(t, test.format), rand.New(rand.NewPCG(uint64(seed), 7))}
			h.Exec("CREATE TABLE t (id bigint, name text, v int) " + test.options)
			h.Exec("CREATE TEMP TABLE model (id bigint, name text, v int)")
			h.Exec("CREATE INDEX by_id ON t USING xtable (id); CREATE INDEX by_name ON t USING xtable (name)")
			exact := 0
			for range steps {
				h.change()
				fresh := h.IntN(3) == 0
				if fresh {
					h.Exec("REFRESH INDEX by_id ON t; REFRESH INDEX by_name ON t")
				}
				if h.check(fresh) {
					exact++
				}
			}
			if h.Expect("SELECT * FROM t ORDER BY 1, 3", h.Exec("SELECT * FROM model ORDER BY 1, 3")); exact < steps/10 {
				t.Errorf("only %d look-ups were checked for their files", exact)
			}
		})
	}
}

type history struct {
	*lake
	*rand.Rand
}

// ids returns some distinct ids, and their list in a format.
func (h history) ids(count int, format string) (ids []int64, list string) {
	var items []string
	for _, id := range h.Perm(200)[:count] {
		ids, items = append(ids, int64(id-100)), append(items, fmt.Sprintf(format, id-100))
	}
	return ids, strings.Join(items, ", ")
}

func (h history) change() {
	_, few := h.ids(1+h.IntN(3), "%d")
	_, rows := h.ids(3+h.IntN(10), "(%d, 'k%[1]d', %[1]d)")
	statement := "INSERT INTO @ VALUES (NULL, NULL, 0), " + rows
	switch n := h.IntN(40); {
	case n < 5:
		statement = "DELETE FROM @ WHERE id IN (" + few + ")"
	case n < 10:
		statement = "UPDATE @ SET id = -id, name = 'k' || -id WHERE id IN (" + few + ")"
	case n < 13:
		statement = "MERGE INTO @ x USING (VALUES " + rows + ") k (id, name, v) ON x.name = k.name " +
			"WHEN MATCHED THEN UPDATE SET v = x.v + 1 WHEN NOT MATCHED THEN INSERT VALUES (k.id, k.name, k.v)"
	case n == 13 && h.format == "delta":
		h.Exec("OPTIMIZE t")
	case n == 13:
		statement = "UPDATE @ SET v = v + 1"
	}
	h.Exec(strings.ReplaceAll(statement, "@", "t"))
	h.Exec(strings.ReplaceAll(statement, "@", "model"))
}

// check looks some keys up, and reports whether it could check the files that were read.
func (h history) check(fresh bool) bool {
	column, format := "id", "%d"
	if h.IntN(2) == 0 {
		column, format = "name", "'k%d'"
	}
	ids, list := h.ids(1+h.IntN(3), format)
	query := "SELECT * FROM t WHERE " + column + " IN (" + list + ") ORDER BY 1, 3"
	want := h.Exec(strings.Replace(query, "FROM t", "FROM model", 1))
	h.Exec("SET xtable.use_index = off")
	h.Expect(query, want)
	unaided := h.filesRead(query)
	h.Exec("RESET xtable.use_index")
	h.Expect(query, want)
	if !fresh || unaided <= 4 {
		return false
	}
	if read, holding := h.filesRead(query), h.filesHolding(ids); read != holding {
		h.t.Errorf("%s: read %d files, and %d hold the keys", query, read, holding)
	}
	return true
}
