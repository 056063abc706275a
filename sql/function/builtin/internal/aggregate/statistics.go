package aggregate

import (
	"cmp"
	"math"
	"math/big"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// Products are wrapped in float64() here so that no compiler fuses them with a sum, which rounds differently.

func registerStatistics(t define.Table) {
	for name, s := range map[string]spread{
		"var_pop": {}, "var_samp": {sample: 1}, "variance": {sample: 1},
		"stddev_pop": {root: true}, "stddev_samp": {sample: 1, root: true}, "stddev": {sample: 1, root: true},
	} {
		for _, f := range t.Aggregate(overloads(name, "int2", "int4", "int8", "numeric"), over(s.exact)) {
			f.FromSums = s.fromSums
		}
		t.Aggregate(overloads(name, "float4", "float8"), over(s.float))
	}
	for name, final := range map[string]func(p pairs) (result float64, defined bool){
		"regr_avgx":  func(p pairs) (float64, bool) { return p.x.sum / p.x.n, true },
		"regr_avgy":  func(p pairs) (float64, bool) { return p.y.sum / p.x.n, true },
		"regr_sxx":   func(p pairs) (float64, bool) { return p.x.squares, true },
		"regr_syy":   func(p pairs) (float64, bool) { return p.y.squares, true },
		"regr_sxy":   func(p pairs) (float64, bool) { return p.products, true },
		"covar_pop":  func(p pairs) (float64, bool) { return p.products / p.x.n, true },
		"covar_samp": func(p pairs) (float64, bool) { return p.products / (p.x.n - 1), p.x.n > 1 },
		"regr_slope": func(p pairs) (float64, bool) { return p.products / p.x.squares, p.x.squares != 0 },
		"regr_intercept": func(p pairs) (float64, bool) {
			return (p.y.sum - p.x.sum*p.products/p.x.squares) / p.x.n, p.x.squares != 0
		},
		"corr": func(p pairs) (float64, bool) {
			return p.products / math.Sqrt(p.x.squares*p.y.squares), p.x.squares != 0 && p.y.squares != 0
		},
		"regr_r2": func(p pairs) (float64, bool) {
			if p.y.squares == 0 {
				return 1, p.x.squares != 0
			}
			return p.products * p.products / (p.x.squares * p.y.squares), p.x.squares != 0
		},
	} {
		t.Aggregate(name+"(float8,float8)", overPairs(final))
	}
	t.Aggregate("regr_count(float8,float8)", func(_ *function.Call, rows [][]types.Datum) (types.Datum, error) {
		var n int64
		for _, row := range rows {
			if row[0] != nil && row[1] != nil {
				n++
			}
		}
		return n, nil
	})
}

// spread is a variance, or its root. sample is the degrees of freedom that are lost.
type spread struct {
	sample int
	root   bool
}

func (s spread) float(_ *function.Call, values []float64) (types.Datum, error) {
	m, err := momentsOf(values)
	if err != nil || len(values) <= s.sample {
		return nil, err
	}
	variance := m.squares / (m.n - float64(s.sample))
	if s.root {
		return math.Sqrt(variance), nil
	}
	return variance, nil
}

func (s spread) exact(_ *function.Call, values []types.Datum) (types.Datum, error) {
	sum, squares := numeric.FromInt(0), numeric.FromInt(0)
	for _, v := range values {
		x := toNumeric(v)
		square, err := x.Mul(x)
		var sumErr, squaresErr error
		sum, sumErr = sum.Add(x)
		squares, squaresErr = squares.Add(square)
		if err := cmp.Or(err, sumErr, squaresErr); err != nil {
			return nil, err
		}
	}
	return s.fromSums(int64(len(values)), sum, squares)
}

func (s spread) fromSums(n int64, sum, squares numeric.Value) (types.Datum, error) {
	if n <= int64(s.sample) {
		return nil, nil
	}
	if !sum.IsFinite() {
		return numeric.NaN(), nil
	}
	scale, total := 2*sum.Scale(), sum.Coefficient()
	const maxScale = 16383 // beyond which the squares were rounded
	if scale > maxScale {
		return nil, sqlerr.Unsupported("the variance of numbers with more than %d decimal places", maxScale/2)
	}
	excess := new(big.Int).Mul(squares.Round(scale).Coefficient(), big.NewInt(n))
	if excess.Sub(excess, new(big.Int).Mul(total, total)).Sign() <= 0 {
		return numeric.FromInt(0), nil
	}
	pairs := new(big.Int).Mul(big.NewInt(n), big.NewInt(n-int64(s.sample)))
	variance, err := numeric.New(excess, scale).Div(numeric.New(pairs, 0))
	if err != nil || !s.root {
		return variance, err
	}
	return variance.SqrtScale(variance.Scale())
}

// moments are a count, a sum, and the sum of squared deviations, kept by the method of Youngs and Cramer.
type moments struct{ n, sum, squares float64 }

// add counts x, and returns its deviation from the new mean, times the new count.
func (m *moments) add(x float64) float64 {
	m.n++
	m.sum += x
	return float64(x*m.n) - m.sum
}

// settle gives NaN for a sum of deviations that is not finite, and an error if finite inputs overflowed it.
func settle(deviations *float64, first bool, inputs ...float64) error {
	finite := true
	for _, input := range inputs {
		finite = finite && !isInf(input)
		if first && (isInf(input) || math.IsNaN(input)) {
			*deviations = math.NaN()
		}
	}
	if isInf(*deviations) {
		if finite {
			return floatOverflow()
		}
		*deviations = math.NaN()
	}
	return nil
}

func momentsOf(values []float64) (m moments, err error) {
	for i, x := range values {
		before := m
		if d := m.add(x); i > 0 {
			m.squares += d * d / (m.n * before.n)
		}
		if err := settle(&m.squares, i == 0, x, before.sum); err != nil {
			return m, err
		}
	}
	return m, nil
}

// pairs are the moments of two variables, with the sum of the products of their deviations.
type pairs struct {
	x, y     moments
	products float64
}

func (p *pairs) add(x, y float64) error {
	before := *p
	dx, dy, first := p.x.add(x), p.y.add(y), before.x.n == 0
	if !first {
		weight := 1 / (p.x.n * before.x.n)
		p.x.squares += float64(dx * dx * weight)
		p.y.squares += float64(dy * dy * weight)
		p.products += float64(dx * dy * weight)
	}
	return cmp.Or(
		settle(&p.x.squares, first, x, before.x.sum),
		settle(&p.y.squares, first, y, before.y.sum),
		settle(&p.products, first, x, before.x.sum, y, before.y.sum),
	)
}

func overPairs(final func(pairs) (float64, bool)) fold {
	return func(_ *function.Call, rows [][]types.Datum) (types.Datum, error) {
		var p pairs
		for _, row := range rows {
			if row[0] != nil && row[1] != nil {
				if err := p.add(row[1].(float64), row[0].(float64)); err != nil {
					return nil, err
				}
			}
		}
		if result, defined := final(p); defined && p.x.n > 0 {
			return result, nil
		}
		return nil, nil
	}
}
