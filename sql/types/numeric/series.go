package numeric

import (
	"math"
	"math/big"
)

// Logarithms and exponentials are summed in binary floats of whatever precision the result needs.

// bitsFor returns a precision that gives so many decimal digits, with plenty to spare.
func bitsFor(digits int) uint { return uint(max(digits, 0))*10/3 + 160 }

func (v Value) toFloat(precision uint) *big.Float {
	x := new(big.Float).SetPrec(precision).SetInt(v.view())
	return x.Quo(x, new(big.Float).SetInt(pow10(v.Scale())))
}

// fromFloat rounds x, which it overwrites, to a scale.
func fromFloat(x *big.Float, scale int) Value {
	coefficient, _ := x.Mul(x, new(big.Float).SetInt(pow10(scale+1))).Int(nil)
	return adopt(quotient(coefficient, pow10(1), halfAway), scale)
}

// negligible reports whether a term no longer changes a sum.
func negligible(term, sum *big.Float) bool {
	return term.Sign() == 0 || term.MantExp(nil) < sum.MantExp(nil)-int(sum.Prec())
}

// expFloat halves x until the Taylor series converges quickly, and squares the sum back.
func expFloat(x *big.Float) *big.Float {
	halvings := max(x.MantExp(nil)+8, 0)
	x = new(big.Float).SetMantExp(x, -halvings)
	sum := new(big.Float).SetPrec(x.Prec()).SetInt64(1)
	term := new(big.Float).Set(sum)
	for n := 1.0; !negligible(term, sum); n++ {
		sum.Add(sum, term.Quo(term.Mul(term, x), big.NewFloat(n)))
	}
	for range halvings {
		sum.Mul(sum, sum)
	}
	return sum
}

// lnFloat takes square roots of x, which it overwrites, until it is near 1.
// There ln(x) = 2 atanh((x-1)/(x+1)) converges quickly.
func lnFloat(x *big.Float) *big.Float {
	roots := 0
	for f, _ := x.Float64(); math.Abs(f-1) > 0.001; f, _ = x.Float64() {
		x.Sqrt(x)
		roots++
	}
	one := big.NewFloat(1)
	power := new(big.Float).Sub(x, one)
	power.Quo(power, x.Add(x, one))
	square := new(big.Float).Mul(power, power)
	sum, term := new(big.Float).Set(power), new(big.Float).Set(power)
	for n := 3.0; !negligible(term, sum); n += 2 {
		sum.Add(sum, term.Quo(power.Mul(power, square), big.NewFloat(n)))
	}
	return sum.SetMantExp(sum, roots+1)
}
