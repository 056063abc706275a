package kernel

import (
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// Decimal adds, subtracts or multiplies two native decimals, without boxing. The engine's own
// operators would take NaN for a number. A result of more digits than a decimal has is ErrOverflow.
func Decimal(op function.Role, left, right, result types.Type) Kernel {
	scale, wide, _ := batch.Decimal(result)
	leftScale, leftWide, _ := batch.Decimal(left)
	rightScale, rightWide, _ := batch.Decimal(right)
	general := anyDecimal(op, left, right, result)
	if wide || leftWide || rightWide {
		return general
	}
	return narrowDecimal(op, scale-leftScale, scale-rightScale, general)
}

func anyDecimal(op function.Role, left, right, result types.Type) Kernel {
	scale, wide, _ := batch.Decimal(result)
	nan, limit := batch.NaN128(), decimal128.GetScaleMultiplier(batch.Digits128)
	most := limit
	if !wide {
		most = decimal128.FromI64(narrowLimit)
	}
	operand := func(t types.Type, v duck.Vector) func(row int) (decimal128.Num, bool) {
		own, ownWide, _ := batch.Decimal(t)
		var read func(row int) decimal128.Num
		if ownWide {
			values := duck.Slice[decimal128.Num](v)
			read = func(row int) decimal128.Num { return values[row] }
		} else {
			values := duck.Slice[int64](v)
			read = func(row int) decimal128.Num { return widen(values[row]) }
		}
		if op == function.Multiply || own == scale {
			return func(row int) (decimal128.Num, bool) { return read(row), true }
		}
		factor := decimal128.GetScaleMultiplier(scale - own)
		return func(row int) (decimal128.Num, bool) {
			if n := read(row); n != nan {
				scaled, ok := multiply(n, factor)
				return scaled, ok && scaled.Abs().Less(limit)
			}
			return nan, true
		}
	}
	return func(args []duck.Vector, out duck.Vector) error {
		validity, err := out.WritableValidity()
		if err != nil {
			return err
		}
		readLeft, readRight := operand(left, args[0]), operand(right, args[1])
		leftValidity, rightValidity := args[0].Validity(), args[1].Validity()
		var wideOut []decimal128.Num
		var narrowOut []int64
		if wide {
			wideOut = duck.Slice[decimal128.Num](out)
		} else {
			narrowOut = duck.Slice[int64](out)
		}
		for row := range out.Len {
			if leftValidity.IsNull(row) || rightValidity.IsNull(row) {
				validity.SetNull(row)
				continue
			}
			a, leftFits := readLeft(row)
			b, rightFits := readRight(row)
			n, fits := nan, true
			switch {
			case a == nan || b == nan:
			case op == function.Multiply:
				n, fits = multiply(a, b)
			case op == function.Add:
				n = a.Add(b)
			default:
				n = a.Sub(b)
			}
			if !leftFits || !rightFits || !fits || a != nan && b != nan && !n.Abs().Less(most) {
				return ErrOverflow
			}
			if wide {
				wideOut[row] = n
			} else {
				narrowOut[row] = narrow(n)
			}
		}
		return nil
	}
}

// multiply returns a × b, and whether that fits in 127 bits.
func multiply(a, b decimal128.Num) (decimal128.Num, bool) {
	x, y := a.Abs(), b.Abs()
	if x.HighBits() != 0 {
		x, y = y, x
	}
	carry, low := bits.Mul64(x.LowBits(), y.LowBits())
	beyond, high := bits.Mul64(x.LowBits(), uint64(y.HighBits()))
	high, wrapped := bits.Add64(high, carry, 0)
	product := decimal128.New(int64(high), low)
	if (a.HighBits() < 0) != (b.HighBits() < 0) {
		product = product.Negate()
	}
	return product, x.HighBits() == 0 && beyond == 0 && wrapped == 0 && int64(high) >= 0
}

func widen(n int64) decimal128.Num {
	if n == batch.NaN64 {
		return batch.NaN128()
	}
	return decimal128.FromI64(n)
}

func narrow(n decimal128.Num) int64 {
	if n == batch.NaN128() {
		return batch.NaN64
	}
	return int64(n.LowBits())
}
