package index

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/extensions/xtable/internal/segment"
)

// Segments of 200 entries make files span several, and bring about the merging that large tables see.
func TestSmallSegments(t *testing.T) {
	const capacity, domain = 200, 2000
	ctx, random, place := t.Context(), rand.New(rand.NewPCG(1, 2)), Place{Folder: storage.Disk().Join(t.TempDir()), Column: "c"}
	var (
		cache Cache
		files []segment.FileID
		reads atomic.Int64
	)
	held := map[segment.FileID][]uint64{}
	read := func(_ context.Context, i int, emit func(int64, []uint64) error) (err error) {
		reads.Add(1)
		for keys := range slices.Chunk(held[files[i]], 30) {
			if err == nil {
				err = emit(int64(len(keys)), keys)
			}
		}
		return err
	}
	check := func(exact bool) *Index {
		t.Helper()
		x, err := cache.Open(ctx, place)
		for i := 0; i < 20 && err == nil; i++ {
			key := random.Uint64N(domain)
			var may []bool
			may, err = x.Holding(ctx, place, files, []uint64{key})
			for j, file := range files {
				if holds := slices.Contains(held[file], key); holds && !may[j] || exact && holds != may[j] {
					t.Fatalf("key %d in %v: got %v", key, file, may[j])
				}
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		return x
	}
	for round := range 150 {
		file := segment.FileID{Path: fmt.Sprint(round % 7), Added: int64(round)}
		for range []int{0, 5, 5, 5, 5, 500}[random.IntN(6)] {
			held[file] = append(held[file], random.Uint64N(domain))
		}
		files = append(files[max(len(files)-12, 0):], file)
		x, lost := check(false), round%25 == 24
		if lost {
			if err := place.Folder.Join(x.parts[random.IntN(len(x.parts))].Name).Remove(ctx); err != nil {
				t.Fatal(err)
			}
			check(false)
		}
		reads.Store(0)
		if err := place.refresh(ctx, Source{Files: files, Read: read}, capacity); err != nil {
			t.Fatal(err)
		}
		if x = check(true); !lost && reads.Load() != 1 || len(x.parts) > 50 {
			t.Fatalf("round %d read %d files, and left %d segments", round, reads.Load(), len(x.parts))
		}
	}
}
