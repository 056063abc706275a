package formatting

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// This file turns each type of number into digits, which numberWriter then lays out.

func numericToChar(_ *function.Call, t *numberTemplate, v numeric.Value) (types.Datum, error) {
	switch {
	case t.has["RN"]:
		return romanToChar(t, v)
	case t.has["EEEE"] && !v.IsFinite():
		return " " + overflow(t.whole, t.fraction+len("e+00")), nil
	case t.has["EEEE"]:
		return spaceForPlus(scientific(v, t.fraction)), nil
	}
	v, err := v.Mul(numeric.New(big.NewInt(1), -t.shift))
	if err != nil {
		return nil, err
	}
	return t.write(v.Round(t.fraction).String(), t.fraction)
}

func romanToChar(t *numberTemplate, v numeric.Value) (types.Datum, error) {
	switch n, fits := v.Int64(); {
	case v.IsNaN():
		return nil, sqlerr.New(sqlerr.FeatureNotSupported, "cannot convert NaN to integer")
	case !v.IsFinite():
		return nil, sqlerr.New(sqlerr.FeatureNotSupported, "cannot convert infinity to integer")
	case !fits || n != int64(int32(n)):
		return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "integer out of range")
	default:
		return t.writeRoman(float64(n)), nil
	}
}

func scientific(v numeric.Value, decimals int) string {
	exponent := 0
	if !v.IsZero() {
		exponent = v.Magnitude() - 1
	}
	return fmt.Sprintf("%se%+03d", numeric.New(v.Coefficient(), v.Scale()+exponent).Round(decimals), exponent)
}

func spaceForPlus(number string) string {
	if number[0] == '-' {
		return number
	}
	return " " + number
}

func int4ToChar(c *function.Call, t *numberTemplate, n int64) (types.Datum, error) {
	if t.has["EEEE"] {
		return floatToChar(64)(c, t, float64(n))
	}
	return integerToChar(c, t, n, types.Int4)
}

func int8ToChar(c *function.Call, t *numberTemplate, n int64) (types.Datum, error) {
	return integerToChar(c, t, n, types.Int8)
}

// integerToChar shifts for a V within the range of the type.
func integerToChar(c *function.Call, t *numberTemplate, n int64, oid types.OID) (types.Datum, error) {
	if t.shift > 0 && !t.has["RN"] {
		shifted := strconv.FormatInt(cmp.Or(n, 1), 10) + strings.Repeat("0", t.shift)
		if _, err := strconv.ParseInt(shifted, 10, 8*int(oid.Size())); err != nil {
			return nil, sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", oid)
		}
	}
	return numericToChar(c, t, numeric.FromInt(n))
}

// floatToChar drops the places of the template that the type has no sure digits for.
func floatToChar(bits int) func(*function.Call, *numberTemplate, float64) (types.Datum, error) {
	sureDigits, narrow := 15, func(x float64) float64 { return x }
	if bits == 32 {
		sureDigits, narrow = 6, func(x float64) float64 { return float64(float32(x)) }
	}
	return func(c *function.Call, t *numberTemplate, x float64) (types.Datum, error) {
		switch special := math.IsNaN(x) || math.IsInf(x, 0); {
		case t.has["RN"]:
			return t.writeRoman(math.RoundToEven(x)), nil
		case t.has["EEEE"] && special:
			return numericToChar(c, t, numeric.NaN())
		case t.has["EEEE"]:
			return spaceForPlus(strconv.FormatFloat(x, 'e', t.fraction, 64)), nil
		}
		x = narrow(x * narrow(math.Pow10(t.shift)))
		fraction := min(t.fraction, max(sureDigits-len(fixed(math.Abs(x), 0)), 0))
		return t.write(fixed(x, fraction), fraction)
	}
}

func fixed(x float64, decimals int) string {
	if math.IsInf(x, 0) {
		return numeric.Infinity(int(math.Copysign(1, x))).String()
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}
