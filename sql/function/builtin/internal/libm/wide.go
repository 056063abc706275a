// Package libm computes elementary functions to the last bit of the C library that PostgreSQL
// calls on Linux, which package math often misses by one.
//
// Exp, Log, Pow and the trigonometric functions round correctly, as glibc's nearly always do.
// The others are built from them by the classic formulas, whose rounding errors are glibc's too.
//
// A conversion such as float64(a*b) keeps the compiler from fusing the product with a sum.
package libm

import "math"

// wide is the unrounded sum of two floats, good for about 32 digits. hi is its nearest float.
type wide struct{ hi, lo float64 }

func widen(x float64) wide { return wide{x, 0} }

// sum returns a + b exactly.
func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

// product returns a * b exactly.
func product(a, b float64) wide {
	hi := float64(a * b)
	return wide{hi, math.FMA(a, b, -hi)}
}

func (a wide) neg() wide       { return wide{-a.hi, -a.lo} }
func (a wide) sub(b wide) wide { return a.add(b.neg()) }

func (a wide) add(b wide) wide {
	his, los := sum(a.hi, b.hi), sum(a.lo, b.lo)
	his = sum(his.hi, his.lo+los.hi)
	return sum(his.hi, his.lo+los.lo)
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+(a.hi*b.lo+a.lo*b.hi))
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return sum(q, a.sub(b.mul(widen(q))).hi/b.hi)
}

func (a wide) sqrt() wide {
	if a.hi == 0 {
		return a
	}
	root := math.Sqrt(a.hi)
	return sum(root, a.sub(product(root, root)).hi/(2*root))
}

// polynomial evaluates coefficients that start with the constant term.
func polynomial(coefficients []wide, x wide) wide {
	var result wide
	for i := len(coefficients) - 1; i >= 0; i-- {
		result = result.mul(x).add(coefficients[i])
	}
	return result
}

// taylor returns the count coefficients 1/first!, 1/(first+step)! and so on.
func taylor(first, step, count int) []wide {
	var coefficients []wide
	for n, term := 0, widen(1); len(coefficients) < count; n++ {
		if term = term.div(widen(float64(max(n, 1)))); n >= first && (n-first)%step == 0 {
			coefficients = append(coefficients, term)
		}
	}
	return coefficients
}

func isFinite(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) }
