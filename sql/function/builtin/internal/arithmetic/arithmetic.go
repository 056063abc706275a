// Package arithmetic implements the operators, casts and mathematical functions of the number types.
package arithmetic

import (
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Register implements the family.
func Register(t define.Table) {
	registerIntegers(t)
	registerFloats(t)
	registerTrigonometry(t)
	registerNumerics(t)
	registerCasts(t)
	registerBuckets(t)
	registerSeries(t)
}

func errDivisionByZero() error { return sqlerr.New(sqlerr.DivisionByZero, "division by zero") }

func errRange(format string, args ...any) error {
	return sqlerr.New(sqlerr.NumericValueOutOfRange, format, args...)
}
