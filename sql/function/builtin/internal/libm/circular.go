package libm

import (
	"math"
	"math/big"
	"sync"
)

var sinSeries, cosSeries = taylor(1, 2, 12), taylor(0, 2, 13)

// Sin returns the sine.
func Sin(x float64) float64 {
	if x == 0 {
		return x
	}
	sin, _ := sincos(x)
	return sin.hi
}

// Cos returns the cosine.
func Cos(x float64) float64 {
	_, cos := sincos(x)
	return cos.hi
}

// Tan returns the tangent.
func Tan(x float64) float64 {
	if x == 0 {
		return x
	}
	sin, cos := sincos(x)
	return sin.div(cos).hi
}

func sincos(x float64) (sin, cos wide) {
	if !isFinite(x) {
		return widen(math.NaN()), widen(math.NaN())
	}
	rest, quarters := reduce(x)
	minusSquare := rest.mul(rest).neg()
	sin, cos = rest.mul(polynomial(sinSeries, minusSquare)), polynomial(cosSeries, minusSquare)
	for range quarters & 3 {
		sin, cos = cos, sin.neg()
	}
	return sin, cos
}

// reduce splits an angle into quarter turns, of which only the last two bits count, and a rest of at most π/4.
func reduce(x float64) (rest wide, quarters int) {
	const hi, mid = 0x1.921fb54442d18p0, 0x1.1a62633145c07p-54
	if math.Abs(x) < 1e9 {
		n := math.Round(x / hi)
		return widen(x).sub(product(n, hi)).sub(product(n, mid)).sub(product(n, math.Pi/2-hi-mid)), int(n)
	}
	turns := new(big.Float).Quo(big.NewFloat(x), halfPi())
	whole, _ := new(big.Float).Add(turns, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	turns.Mul(turns.Sub(turns, new(big.Float).SetInt(whole)), halfPi())
	rest.hi, _ = turns.Float64()
	rest.lo, _ = turns.Sub(turns, big.NewFloat(rest.hi)).Float64()
	return rest, int(whole.And(whole, big.NewInt(3)).Int64())
}

// halfPi has enough bits to reduce the largest float. It sums π/2 = 1 + 1/3 + 1·2/(3·5) + …
var halfPi = sync.OnceValue(func() *big.Float {
	const bits = 1280
	total, term := new(big.Float), big.NewFloat(1).SetPrec(bits)
	for n := 1.0; n < bits; n++ {
		total.Add(total, term)
		term.Quo(term.Mul(term, big.NewFloat(n)), big.NewFloat(2*n+1))
	}
	return total
})

// Atan returns the inverse tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if rough := math.Atan2(y, x); !isFinite(x) || !isFinite(y) || y == 0 || math.Abs(rough) < 1e-100 {
		return rough
	}
	_, twos := math.Frexp(max(math.Abs(x), math.Abs(y)))
	return math.Copysign(angle(widen(math.Ldexp(math.Abs(y), -twos)), widen(math.Ldexp(x, -twos))), y)
}

// angle corrects an estimate by the small angle that remains when the point is turned back by it.
func angle(y, x wide) float64 {
	estimate := math.Atan2(y.hi, x.hi)
	sin, cos := sincos(estimate)
	return estimate + y.mul(cos).sub(x.mul(sin)).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

// otherLeg returns the square root of 1 - x².
func otherLeg(x float64) wide { return sum(1, x).mul(sum(1, -x)).sqrt() }

// Asin returns the inverse sine.
func Asin(x float64) float64 { return math.Copysign(angle(widen(x), otherLeg(x)), x) }

// Acos returns the inverse cosine.
func Acos(x float64) float64 { return angle(otherLeg(x), widen(x)) }
