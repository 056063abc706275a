package opentable

import (
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/sql/plan"
)

// Gone has the rows that a statement updates or deletes, by the index of their file.
type Gone map[int]*roaring64.Bitmap

// Add notes one row.
func (g Gone) Add(at plan.Position) {
	if g[at.File()] == nil {
		g[at.File()] = roaring64.New()
	}
	g[at.File()].Add(uint64(at.Row()))
}

// Files returns the indexes of the files that lose rows, in order.
func (g Gone) Files() []int { return slices.Sorted(maps.Keys(g)) }
