package tablefile

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Whatever a file holds, it gives rows or an error that names it.
func FuzzParquet(f *testing.F) {
	table := func(seed uint8) ([]Field, [][]any) { return randomTable(rand.New(rand.NewPCG(uint64(seed), 3)), 5) }
	for seed := range uint8(8) {
		fields, rows := table(seed)
		f.Add(seed, encode(f, fields, rows...))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, seed uint8, data []byte) {
		fields, _ := table(seed)
		if _, err := decode(dir, data, fields); err != nil && !strings.Contains(err.Error(), "f.parquet") {
			t.Fatal(err)
		}
	})
}
