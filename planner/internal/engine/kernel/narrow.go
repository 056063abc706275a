package kernel

import (
	"math"
	"math/bits"

	"github.com/pgweir/pgweir/planner/internal/engine/duck"
	"github.com/pgweir/pgweir/sql/function"
)

// narrowLimit is the first number with more than batch.Digits64 digits.
const narrowLimit = 1e17

// narrowDecimal is Decimal where all three are held in 64 bits. A sum's operands gain so many digits first.
// It leaves a vector with a NaN or an overflow to general, and so needs no branch on what a row holds.
func narrowDecimal(op function.Role, leftShift, rightShift int, general Kernel) Kernel {
	leftFactor, rightFactor := int64(math.Pow10(leftShift)), int64(math.Pow10(rightShift))
	leftMost, rightMost := uint64((narrowLimit-1)/leftFactor), uint64((narrowLimit-1)/rightFactor)
	if op == function.Subtract {
		rightFactor = -rightFactor
	}
	return func(args []duck.Vector, out duck.Vector) error {
		result := duck.Slice[int64](out)
		left, right := duck.Slice[int64](args[0])[:len(result)], duck.Slice[int64](args[1])[:len(result)]
		leftValidity, rightValidity := args[0].Validity(), args[1].Validity()
		a, b := largest(left, leftValidity), largest(right, rightValidity)
		if op == function.Multiply {
			if beyond, product := bits.Mul64(a, b); beyond != 0 || product >= narrowLimit {
				return general(args, out)
			}
			for i := range result {
				result[i] = left[i] * right[i]
			}
		} else {
			if a > leftMost || b > rightMost || a*magnitude(leftFactor)+b*magnitude(rightFactor) >= narrowLimit {
				return general(args, out)
			}
			for i := range result {
				result[i] = left[i]*leftFactor + right[i]*rightFactor
			}
		}
		return copyNulls(out, leftValidity, rightValidity)
	}
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

// largest returns a number that no value's magnitude exceeds, and that is at most twice the greatest.
func largest(values []int64, validity duck.Validity) uint64 {
	var all int64
	if validity == nil {
		for _, value := range values {
			all |= value ^ value>>63
		}
		return uint64(all) + 1
	}
	for row, value := range values {
		if !validity.IsNull(row) {
			all |= value ^ value>>63
		}
	}
	return uint64(all) + 1
}

// copyNulls makes NULL the rows that are so in either of two masks.
func copyNulls(out duck.Vector, left, right duck.Validity) error {
	if left == nil && right == nil && out.Validity() == nil {
		return nil
	}
	validity, err := out.WritableValidity()
	for _, mask := range []duck.Validity{left, right} {
		for i := 0; i < len(mask) && err == nil; i++ {
			validity[i] &= mask[i]
		}
	}
	return err
}
