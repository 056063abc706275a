package libm

import "math"

const (
	// From oneSided on, e^-x vanishes beside e^x.
	oneSided = 22
	// Below tiny, x² vanishes beside 1; above huge, 1 vanishes beside x².
	tiny, huge = 0x1p-28, 0x1p28
)

// halfExp returns e^x / 2, which is finite a little beyond where e^x is.
func halfExp(x float64) float64 {
	if e := Exp(x); isFinite(e) {
		return e / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh returns the hyperbolic sine.
func Sinh(x float64) float64 {
	switch size, t := math.Abs(x), math.Expm1(math.Abs(x)); {
	case size < tiny:
		return x
	case size < 1:
		return math.Copysign((2*t-t*t/(t+1))/2, x)
	case size < oneSided:
		return math.Copysign((t+t/(t+1))/2, x)
	default:
		return math.Copysign(halfExp(size), x)
	}
}

// Cosh returns the hyperbolic cosine.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < math.Ln2/2:
		t := math.Expm1(x)
		return 1 + t*t/(2*(1+t))
	case x < oneSided:
		t := Exp(x)
		return t/2 + 0.5/t
	}
	return halfExp(x)
}

// Tanh returns the hyperbolic tangent.
func Tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size >= oneSided:
		return math.Copysign(1, x)
	case size >= 1:
		return math.Copysign(1-2/(math.Expm1(2*size)+2), x)
	default:
		t := math.Expm1(-2 * size)
		return math.Copysign(t/(t+2), x)
	}
}

// Asinh returns the inverse hyperbolic sine.
func Asinh(x float64) float64 {
	switch size, square := math.Abs(x), float64(x*x); {
	case size < tiny:
		return x
	case size > huge:
		return math.Copysign(Log(size)+math.Ln2, x)
	case size > 2:
		return math.Copysign(Log(2*size+1/(math.Sqrt(square+1)+size)), x)
	default:
		return math.Copysign(math.Log1p(size+square/(1+math.Sqrt(1+square))), x)
	}
}

// Acosh returns the inverse hyperbolic cosine.
func Acosh(x float64) float64 {
	switch {
	case x >= huge:
		return Log(x) + math.Ln2
	case x > 2:
		return Log(2*x - 1/(x+math.Sqrt(float64(x*x)-1)))
	}
	t := x - 1
	return math.Log1p(t + math.Sqrt(2*t+float64(t*t)))
}

// Atanh returns the inverse hyperbolic tangent, for which package math has the same formula.
func Atanh(x float64) float64 { return math.Atanh(x) }
