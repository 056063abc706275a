package libm

import "math"

const ln2Hi = 0x1.62e42fefa39efp-1

var (
	ln2       = wide{ln2Hi, math.Ln2 - ln2Hi}
	expSeries = taylor(0, 1, 19)
	// atanhSeries is 2/1, 2/3, 2/5…
	atanhSeries = func() []wide {
		coefficients := make([]wide, 17)
		for i := range coefficients {
			coefficients[i] = widen(2).div(widen(float64(2*i + 1)))
		}
		return coefficients
	}()
)

// Exp returns e^x.
func Exp(x float64) float64 { return exp(widen(x)) }

func exp(x wide) float64 {
	const beyondRange = 800
	if !(math.Abs(x.hi) < beyondRange) {
		return math.Exp(x.hi)
	}
	twos := math.Round(x.hi / math.Ln2)
	return math.Ldexp(polynomial(expSeries, x.sub(ln2.mul(widen(twos)))).hi, int(twos))
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	if x <= 0 || !isFinite(x) {
		return math.Log(x)
	}
	return log(x).hi
}

// log takes out the powers of two, which leaves m near 1, where ln(m) = 2 atanh((m-1)/(m+1)).
func log(x float64) wide {
	m, twos := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, twos = 2*m, twos-1
	}
	s := widen(m - 1).div(sum(m, 1))
	return s.mul(polynomial(atanhSeries, s.mul(s))).add(ln2.mul(widen(float64(twos))))
}

// Log10 returns the decimal logarithm.
func Log10(x float64) float64 {
	const log2Hi = 0x1.34413509f6p-2 // short enough to multiply exactly
	if x <= 0 || !isFinite(x) {
		return math.Log(x)
	}
	m, twos := math.Frexp(x)
	if twos > 0 {
		m, twos = 2*m, twos-1
	}
	n := float64(twos)
	return float64(n*(math.Ln2/math.Ln10-log2Hi)) + float64(Log(m)*(1/math.Ln10)) + n*log2Hi
}

// Pow returns x^y for finite arguments. If x is negative, y must be whole.
func Pow(x, y float64) float64 {
	const maxProducts = 64
	rough := math.Pow(x, y)
	switch size := math.Abs(rough); {
	case x == 0 || math.Abs(x) == 1:
		return rough
	case y > 0 && y <= maxProducts && y == math.Trunc(y) && size > 1e-280 && size < 1e280:
		// Multiplying is quicker, and settles a result that lies exactly between two floats.
		result := widen(x)
		for range int(y) - 1 {
			result = result.mul(widen(x))
		}
		return result.hi
	case math.Abs(y) > 1e30:
		return rough // zero or infinity
	}
	return math.Copysign(exp(log(math.Abs(x)).mul(widen(y))), rough)
}

// cbrtEstimate approximates the cube root from 0.5 to 1, highest power first.
// The last bit of Cbrt depends on these very coefficients.
var cbrtEstimate = [...]float64{
	-0.145263899385486377, 0.784932344976639262, -1.83469277483613086, 2.44693122563534430,
	-2.11499494167371287, 1.50819193781584896, 0.354895765043919860,
}

// Cbrt returns the cube root, by one step of Halley's method.
func Cbrt(x float64) float64 {
	const cbrt2, cbrt4 float64 = 1.2599210498948731648, 1.5874010519681994748
	if x == 0 || !isFinite(x) {
		return x
	}
	m, twos := math.Frexp(math.Abs(x))
	root := 0.0
	for _, coefficient := range cbrtEstimate {
		root = float64(root*m) + coefficient
	}
	cube := float64(root * root * root)
	root = root * (cube + 2*m) / (2*cube + m) * [...]float64{1 / cbrt4, 1 / cbrt2, 1, cbrt2, cbrt4}[2+twos%3]
	return math.Copysign(math.Ldexp(root, twos/3), x)
}
