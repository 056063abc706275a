package aggregate

import (
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func registerOrderedSets(t define.Table) {
	t.Aggregate("percentile_disc(float8,anyelement) percentile_disc(_float8,anyelement)", percentile(discrete))
	t.Aggregate("percentile_cont(float8,float8) percentile_cont(_float8,float8)", percentile(continuous(interpolateFloats)))
	t.Aggregate("percentile_cont(float8,interval) percentile_cont(_float8,interval)",
		percentile(continuous(intervalOperators(t).interpolate)))
	t.Aggregate("mode(anyelement)", over(mode))
	t.Aggregate("rank(any)", hypothetical(func(p place) types.Datum { return p.before + 1 }))
	t.Aggregate("dense_rank(any)", hypothetical(func(p place) types.Datum { return p.distinctBefore + 1 }))
	t.Aggregate("percent_rank(any)", hypothetical(func(p place) types.Datum { return float64(p.before) / float64(max(p.rows, 1)) }))
	t.Aggregate("cume_dist(any)", hypothetical(func(p place) types.Datum { return float64(p.before+p.peers+1) / float64(p.rows+1) }))
}

// picker returns the value at a fraction of sorted values, of which there is at least one.
type picker func(c *function.Call, sorted []types.Datum, fraction float64) (types.Datum, error)

func percentile(pick picker) fold {
	return func(c *function.Call, rows [][]types.Datum) (_ types.Datum, err error) {
		sorted := column[types.Datum](rows, 1)
		at := func(d types.Datum) (types.Datum, error) {
			fraction, given := d.(float64)
			if !(fraction >= 0 && fraction <= 1) {
				text := strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(strconv.FormatFloat(fraction, 'g', 6, 64))
				return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "percentile value %s is not between 0 and 1", text)
			}
			if !given || len(sorted) == 0 {
				return nil, nil
			}
			return pick(c, sorted, fraction)
		}
		fractions, several := rows[0][0].(*types.Array)
		if !several {
			return at(rows[0][0])
		}
		if len(sorted) == 0 {
			return nil, nil
		}
		result := &types.Array{Dims: fractions.Dims, Elems: make([]types.Datum, len(fractions.Elems))}
		for i, fraction := range fractions.Elems {
			if result.Elems[i], err = at(fraction); err != nil {
				return nil, err
			}
		}
		return result, nil
	}
}

func discrete(_ *function.Call, sorted []types.Datum, fraction float64) (types.Datum, error) {
	return sorted[max(int(math.Ceil(fraction*float64(len(sorted)))), 1)-1], nil
}

func continuous(interpolate func(c *function.Call, low, high types.Datum, share float64) (types.Datum, error)) picker {
	return func(c *function.Call, sorted []types.Datum, fraction float64) (types.Datum, error) {
		whole, share := math.Modf(fraction * float64(len(sorted)-1))
		if share == 0 {
			return sorted[int(whole)], nil
		}
		return interpolate(c, sorted[int(whole)], sorted[int(whole)+1], share)
	}
}

func interpolateFloats(_ *function.Call, low, high types.Datum, share float64) (types.Datum, error) {
	return low.(float64) + float64(share*(high.(float64)-low.(float64))), nil
}

func mode(c *function.Call, sorted []types.Datum) (types.Datum, error) {
	codec := c.Result.Codec()
	best, longest, start := 0, 0, 0
	for i, v := range sorted {
		if codec.Compare(v, sorted[start]) != 0 {
			start = i
		}
		if run := i - start + 1; run > longest {
			best, longest = start, run
		}
	}
	return sorted[best], nil
}

// place is where a hypothetical row would sort among the rows of a group.
type place struct{ rows, before, distinctBefore, peers int64 }

func hypothetical(final func(place) types.Datum) fold {
	return func(c *function.Call, rows [][]types.Datum) (types.Datum, error) {
		keys, compare := len(c.Order), rowOrder(c)
		sought, p := rows[0][:keys], place{rows: int64(len(rows) - 1)}
		for i := 1; i < len(rows); i++ {
			switch order := compare(rows[i][keys:], sought); {
			case order == 0:
				p.peers++
			case order < 0:
				p.before++
				if i == 1 || compare(rows[i][keys:], rows[i-1][keys:]) != 0 {
					p.distinctBefore++
				}
			}
		}
		return final(p), nil
	}
}

// rowOrder compares the keys of WITHIN GROUP.
func rowOrder(c *function.Call) func(a, b []types.Datum) int {
	codecs := make([]types.Codec, len(c.Order))
	for i := range codecs {
		codecs[i] = c.Args[i].Codec()
	}
	return func(a, b []types.Datum) int {
		for i, direction := range c.Order {
			order, reversed := 0, direction.NullsFirst
			switch {
			case a[i] != nil && b[i] != nil:
				order, reversed = codecs[i].Compare(a[i], b[i]), direction.Descending
			case a[i] != nil:
				order = -1
			case b[i] != nil:
				order = 1
			}
			if reversed {
				order = -order
			}
			if order != 0 {
				return order
			}
		}
		return 0
	}
}
