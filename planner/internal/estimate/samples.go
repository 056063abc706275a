package estimate

import (
	"maps"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Samples keeps the statistics that were taken from files. It is safe for concurrent use.
type Samples struct {
	known *lru.Cache[sampleKey, *sample]
}

type sampleKey struct {
	table                  plan.TableName
	path, column, typeName string
}

type sample struct {
	stats      *plan.ColumnStats
	runsPerRow float64
}

// NewSamples returns an empty cache.
func NewSamples() *Samples {
	const columns = 1024
	known, _ := lru.New[sampleKey, *sample](columns) // the size is valid
	return &Samples{known}
}

// sampled describes a column by its first values in one file. It returns nil on a failure, which the scan will report.
func (e *Estimator) sampled(n *plan.Scan, i int) *sample {
	file, t := n.Files.All[n.Files.Kept[len(n.Files.Kept)/2]], n.Cols[i].Type
	key := sampleKey{n.Table.Name(), file.Path, n.Table.Schema().Columns[n.Ordinals[i]].Name, t.String()}
	if known, ok := e.samples.known.Get(key); ok {
		return known
	}
	reader, err := n.Table.(catalog.FileTable).ReadFile(e.scope.Context, file, n.Ordinals[i:i+1])
	if err != nil {
		return nil
	}
	defer reader.Close()
	first, err := reader.Next()
	if err != nil {
		return nil
	}
	values, read := make([]types.Datum, first.NumRows()), batch.Values(t, first.Column(0))
	runs, codec := 0.0, t.Codec()
	for row := range values {
		if values[row], err = read(row); err != nil {
			return nil
		}
		if row == 0 || !t.Ordered() || values[row] == nil || values[row-1] == nil || codec.Compare(values[row], values[row-1]) != 0 {
			runs++
		}
	}
	s := &sample{describeSample(values, codec, fileRows(n)), runs / float64(len(values))}
	e.samples.known.Add(key, s)
	return s
}

// describeSample makes statistics of some of a table's rows.
func describeSample(values []types.Datum, codec types.Codec, rows float64) *plan.ColumnStats {
	const minCommon, maxBytes = 8, 64
	stats, size := &plan.ColumnStats{}, float64(len(values))
	equal := map[string][]types.Datum{}
	for _, value := range values {
		if value == nil {
			stats.NullFraction += 1 / size
		} else {
			if text, ok := value.(string); ok {
				value = strings.Clone(text) // or it would keep its whole batch
			}
			key := string(codec.AppendBinary(nil, value))
			equal[key] = append(equal[key], value)
		}
	}
	var once float64
	for i, key := range slices.Sorted(maps.Keys(equal)) {
		switch group := equal[key]; {
		case len(key) > maxBytes:
		case len(group) >= minCommon:
			stats.Common, stats.Frequencies = append(stats.Common, group[0]), append(stats.Frequencies, float64(len(group))/size)
		case i%(len(equal)/histogramSize+1) == 0:
			stats.Histogram = append(stats.Histogram, group[0])
		}
		if len(equal[key]) == 1 {
			once++
		}
	}
	// The estimator of Haas and Stokes: the more values came only once, the more have not come yet.
	stats.Distinct = size * float64(len(equal)) / (size - once + once*size/rows)
	return stats
}
