package arithmetic

import (
	"math"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/libm"
	"github.com/pgweir/pgweir/sql/types"
)

const radiansPerDegree = math.Pi / 180

func registerTrigonometry(t define.Table) {
	const finite, unbounded = math.MaxFloat64, 0
	for _, f := range []struct {
		name    string
		compute func(float64) float64
		// bound is the greatest magnitude of the argument.
		bound float64
	}{
		{"sin", libm.Sin, finite}, {"cos", libm.Cos, finite}, {"tan", libm.Tan, finite},
		{"cot", func(x float64) float64 { return 1 / libm.Tan(x) }, finite},
		{"asin", libm.Asin, 1}, {"acos", libm.Acos, 1}, {"atan", libm.Atan, unbounded},
		{"sind", sinDegrees, finite}, {"cosd", cosDegrees, finite},
		{"tand", func(x float64) float64 { return degreeRatio(x, sinQuadrant, cosQuadrant) }, finite},
		{"cotd", func(x float64) float64 { return degreeRatio(x, cosQuadrant, sinQuadrant) }, finite},
		{"asind", asinDegrees, 1}, {"acosd", acosDegrees, 1},
		{"atand", func(x float64) float64 { return atan2Degrees(x, 1) }, unbounded},
		{"sinh", libm.Sinh, unbounded}, {"cosh", libm.Cosh, unbounded}, {"tanh", libm.Tanh, unbounded},
		{"asinh", libm.Asinh, unbounded}, {"atanh", libm.Atanh, 1},
	} {
		t.Func(f.name+"(float8)", function.Of1(func(x float64) (float64, error) {
			if f.bound != unbounded && math.Abs(x) > f.bound {
				return 0, errRange("input is out of range")
			}
			return f.compute(x), nil
		}))
	}
	t.Func("acosh(float8)", function.Of1(func(x float64) (float64, error) {
		if x < 1 {
			return 0, errRange("input is out of range")
		}
		return libm.Acosh(x), nil
	}))
	t.Func("atan2(float8,float8)", function.Pure2(libm.Atan2))
	t.Func("atan2d(float8,float8)", function.Pure2(atan2Degrees))
	t.Func("pi()", func(*function.Call, []types.Datum) (types.Datum, error) { return math.Pi, nil })
	t.Func("degrees(float8)", function.Of1(func(x float64) (float64, error) { return float8.divide(x, radiansPerDegree) }))
	t.Func("radians(float8)", function.Of1(func(x float64) (float64, error) { return float8.multiply(x, radiansPerDegree) }))
}

// The functions of degrees scale each result by the one at 30, 45 or 60 degrees, so that those angles come out exact.

func sinTo30(x float64) float64 {
	sin := func(x float64) float64 { return libm.Sin(x * radiansPerDegree) }
	return sin(x) / sin(30) / 2
}

func cosTo60(x float64) float64 {
	versine := func(x float64) float64 { return 1 - libm.Cos(x*radiansPerDegree) }
	return 1 - versine(x)/versine(60)/2
}

func sinQuadrant(x float64) float64 {
	if x <= 30 {
		return sinTo30(x)
	}
	return cosTo60(90 - x)
}

func cosQuadrant(x float64) float64 {
	if x <= 60 {
		return cosTo60(x)
	}
	return sinTo30(90 - x)
}

// firstQuadrant folds an angle into 0 to 90 degrees, and gives the signs that its sine and cosine had.
func firstQuadrant(x float64) (angle, sinSign, cosSign float64) {
	angle, sinSign, cosSign = math.Mod(x, 360), 1, 1
	if angle < 0 {
		angle, sinSign = -angle, -sinSign
	}
	if angle > 180 {
		angle, sinSign = 360-angle, -sinSign
	}
	if angle > 90 {
		angle, cosSign = 180-angle, -1
	}
	return angle, sinSign, cosSign
}

func sinDegrees(x float64) float64 {
	angle, sign, _ := firstQuadrant(x)
	return sign * sinQuadrant(angle)
}

func cosDegrees(x float64) float64 {
	angle, _, sign := firstQuadrant(x)
	return sign * cosQuadrant(angle)
}

func degreeRatio(x float64, above, below func(float64) float64) float64 {
	angle, sinSign, cosSign := firstQuadrant(x)
	ratio := sinSign * cosSign * (above(angle) / below(angle) / (above(45) / below(45)))
	if ratio == 0 {
		return 0 // never -0
	}
	return ratio
}

// The conversions below keep a product from fusing with the sum that follows it.

func asinTo30(x float64) float64 { return float64(libm.Asin(x) / libm.Asin(0.5) * 30) }
func acosTo60(x float64) float64 { return float64(libm.Acos(x) / libm.Acos(0.5) * 60) }

func asinDegrees(x float64) float64 {
	switch {
	case x < 0:
		return -asinDegrees(-x)
	case x <= 0.5:
		return asinTo30(x)
	}
	return 90 - acosTo60(x)
}

func acosDegrees(x float64) float64 {
	switch {
	case x < 0:
		return 90 + asinDegrees(-x)
	case x <= 0.5:
		return 90 - asinTo30(x)
	}
	return acosTo60(x)
}

func atan2Degrees(y, x float64) float64 { return libm.Atan2(y, x) / (math.Pi / 4) * 45 }
