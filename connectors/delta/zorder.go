package delta

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

const (
	maxZOrderColumns = 16
	// sampleRows is how many rows place values on the curve, and sortedValues about how many values are sorted at once.
	sampleRows   = 1 << 15
	sortedValues = 4 << 20
)

// curve orders rows by interleaving the bits of their values' ranks, so that skew and type do not matter.
type curve struct {
	// sorted has a sample of each column's values.
	sorted  [][]any
	compare []func(a, b any) int
}

func newCurve(fields []tablefile.Field, sample [][]any) *curve {
	c := &curve{}
	for i := range fields {
		var values []any
		for _, row := range sample {
			if row[i] != nil {
				values = append(values, row[i])
			}
		}
		compare := fields[i].Type.Compare()
		slices.SortFunc(values, compare)
		c.sorted, c.compare = append(c.sorted, values), append(c.compare, compare)
	}
	return c
}

func (c *curve) place(values []any) (z uint64) {
	bits := min(64/len(values), 16)
	for i, value := range values {
		if value == nil {
			continue
		}
		rank, _ := slices.BinarySearchFunc(c.sorted[i], value, c.compare[i])
		scaled := uint64(rank) << bits / uint64(len(c.sorted[i])+1)
		for bit := range bits {
			z |= scaled >> bit & 1 << (bit*len(values) + i)
		}
	}
	return z
}

// eachInZOrder visits the rows of files along the curve. If they are too many to sort in memory, it first spreads them
// over temporary files, each for a stretch of the curve.
func (t *openTable) eachInZOrder(ctx context.Context, files []*deltalog.Add, ordinals []int, visit func([]any) error) error {
	var sample [][]any
	rows := 0
	err := t.eachRow(ctx, files, ordinals, func(values []any) error {
		if rows++; rows <= sampleRows {
			sample = append(sample, values)
		} else if i := rand.N(rows); i < sampleRows {
			sample[i] = values
		}
		return nil
	})
	if err != nil {
		return err
	}
	c := newCurve(pick(t.fields.Fields, ordinals), sample)
	place := func(row []any) uint64 { return c.place(pick(row, ordinals)) }
	all := func(each func([]any) error) error { return t.eachRow(ctx, files, nil, each) }
	stretches := rows*len(t.fields.Fields)/sortedValues + 1
	if stretches == 1 {
		return eachSorted(all, place, visit)
	}
	places := make([]uint64, len(sample))
	for i, values := range sample {
		places[i] = c.place(values)
	}
	slices.Sort(places)
	spilled, err := t.spread(ctx, all, func(row []any) int {
		z := place(row)
		low, _ := slices.BinarySearch(places, z)
		high, _ := slices.BinarySearch(places, z+1)
		return (low + rand.N(max(high-low, 1))) * stretches / (len(places) + 1) // equal rows fill several stretches
	})
	for len(spilled) > 0 && err == nil {
		count := 1
		for count < len(spilled) && spilled[count].Partition == spilled[0].Partition {
			count++
		}
		err = eachSorted(func(each func([]any) error) error { return t.drain(ctx, spilled[:count], each) }, place, visit)
		spilled = spilled[count:]
	}
	return err
}

// spread writes rows to files that no commit will have, and returns those in the order of their stretches.
func (t *openTable) spread(ctx context.Context, rows func(each func([]any) error) error, stretch func([]any) int) ([]tablefile.Written[int], error) {
	files := tablefile.Files[int]{Fields: t.fields.Fields, Name: func(int) storage.Path { return t.newFile(nil) }}
	defer files.Abort()
	err := rows(func(row []any) error {
		n := stretch(row)
		return files.Append(ctx, binary.AppendUvarint(nil, uint64(n)), func() int { return n }, row)
	})
	if err == nil {
		err = files.Flush()
	}
	slices.SortFunc(files.Done, func(a, b tablefile.Written[int]) int { return a.Partition - b.Partition })
	return files.Done, err
}

func (t *openTable) drain(ctx context.Context, spilled []tablefile.Written[int], visit func([]any) error) error {
	for _, written := range spilled {
		file, err := tablefile.Open(ctx, written.Path, "")
		if err != nil {
			return err
		}
		err = file.Each(ctx, t.fields.Fields, visit)
		if file.Close(); err != nil {
			return err
		}
	}
	return nil
}

func eachSorted(rows func(each func([]any) error) error, place func([]any) uint64, visit func([]any) error) error {
	type placed struct {
		z   uint64
		row []any
	}
	var all []placed
	err := rows(func(row []any) error {
		all = append(all, placed{place(row), row})
		return nil
	})
	slices.SortFunc(all, func(a, b placed) int { return cmp.Compare(a.z, b.z) })
	for i := 0; i < len(all) && err == nil; i++ {
		err = visit(all[i].row)
	}
	return err
}
