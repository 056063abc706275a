package estimate

import (
	"math"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

const (
	// histogramSize is about how many values stand for a column of files.
	histogramSize = 128
	// minSampled is the size of a table from which a wrong join order costs more than a look at its rows.
	minSampled = 100_000
)

// fileRows estimates the rows of the files that a scan keeps.
func fileRows(n *plan.Scan) (rows float64) {
	each := n.Table.Schema().Rows / float64(len(n.Files.All))
	if !(each > 0) {
		each = defaultRows
	}
	for _, i := range n.Files.Kept {
		if file := n.Files.All[i]; file.Rows >= 0 {
			rows += float64(file.Rows)
		} else {
			rows += each
		}
	}
	return max(rows, 1)
}

// fileStats describes a column of files by their bounds, or else by some of its rows. It returns nil if it cannot.
func (e *Estimator) fileStats(n *plan.Scan, i int, rows float64) *plan.ColumnStats {
	if values := constantValues(n, n.Ordinals[i]); values != nil {
		return describeSample(values, n.Cols[i].Type.Codec(), float64(len(n.Files.Kept)))
	}
	stats := spreadOverBounds(n, n.Ordinals[i], rows)
	switch {
	case rows < minSampled || e.tested == nil:
	case stats == nil && e.tested[n.Cols[i].ID]:
		if sampled := e.sampled(n, i); sampled != nil {
			return sampled.stats
		}
	case stats != nil && stats.Distinct >= rows/2 && optimizer.IsInteger(n.Cols[i].Type):
		// Keys may leave gaps in their range, but are no more than their runs of equal values.
		if sampled := e.sampled(n, i); sampled != nil {
			stats.Distinct = min(stats.Distinct, rows*sampled.runsPerRow)
		}
	}
	return stats
}

// constantValues returns the values of some files, if each has only one, as that of a partition column.
func constantValues(n *plan.Scan, ordinal int) (values []types.Datum) {
	t := n.Table.Schema().Columns[ordinal].Type
	for i := 0; i < len(n.Files.Kept); i += len(n.Files.Kept)/batch.Rows + 1 {
		bounds := n.Files.All[n.Files.Kept[i]].Bounds
		if ordinal >= len(bounds) {
			return nil
		}
		b := bounds[ordinal]
		if !b.OnlyNulls && (b.Min == nil || b.Max == nil || !t.Ordered() || t.Codec().Compare(b.Min, b.Max) != 0) {
			return nil
		}
		values = append(values, b.Min)
	}
	return values
}

// spreadOverBounds takes each file's values to lie evenly between its bounds.
func spreadOverBounds(n *plan.Scan, ordinal int, rows float64) *plan.ColumnStats {
	stats, kept := &plan.ColumnStats{}, n.Files.Kept
	least, greatest, step := math.Inf(1), math.Inf(-1), len(kept)/histogramSize+1
	points := max(2, histogramSize*step/max(len(kept), 1))
	for i := 0; i < len(kept); i += step {
		bounds := n.Files.All[kept[i]].Bounds
		if ordinal < len(bounds) && bounds[ordinal].OnlyNulls {
			continue
		} else if ordinal >= len(bounds) {
			return nil
		}
		low, at := onLine(bounds[ordinal].Min)
		high, alsoAt := onLine(bounds[ordinal].Max)
		if at == nil || alsoAt == nil {
			return nil
		}
		least, greatest = min(least, low), max(greatest, high)
		_, offset := math.Modf(0.5 + float64(i)*math.Phi) // so that files of one range do not give the same points
		for point := range points {
			stats.Histogram = append(stats.Histogram, at(low+(high-low)*(float64(point)+offset)/float64(points)))
		}
	}
	if stats.Histogram == nil {
		return nil
	} else if _, fractions := stats.Histogram[0].(numeric.Value); !fractions {
		stats.Distinct = min(rows, greatest-least+1)
	}
	return stats
}

// onLine returns a value as a number, with the way back, or nil for a value that is none.
func onLine(value types.Datum) (float64, func(float64) types.Datum) {
	switch v := value.(type) {
	case int64:
		return float64(v), rounded[int64]
	case datetime.Date:
		if v.IsFinite() {
			return float64(v), rounded[datetime.Date]
		}
	case datetime.Timestamp:
		if v.IsFinite() {
			return float64(v), rounded[datetime.Timestamp]
		}
	case numeric.Value:
		const scale = 4
		if scaled, ok := v.Round(scale).Unscaled(); ok && v.IsFinite() {
			return float64(scaled), func(f float64) types.Datum { return numeric.FromScaled(int64(f), scale) }
		}
	}
	return 0, nil
}

func rounded[T ~int32 | ~int64](f float64) types.Datum { return T(math.Round(f)) }
