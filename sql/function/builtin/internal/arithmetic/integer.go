package arithmetic

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/types"
)

// integer is one of the three integer types.
type integer struct {
	oid  types.OID
	bits int
}

var (
	int2     = integer{types.Int2, 16}
	int4     = integer{types.Int4, 32}
	bigint   = integer{types.Int8, 64}
	integers = []integer{int2, int4, bigint}
)

// wrap keeps the low bits of n.
func (i integer) wrap(n int64) int64 { return n << (64 - i.bits) >> (64 - i.bits) }

// fit returns n if it was computed without overflow, and is in range.
func (i integer) fit(n int64, exact bool) (int64, error) {
	if !exact || i.wrap(n) != n {
		return 0, errRange("%s out of range", i.oid)
	}
	return n, nil
}

// duckDBCast spells a cast of an argument to this type, whose SQL name DuckDB shares.
func (i integer) duckDBCast(arg string) string {
	return "CAST(" + arg + " AS " + strings.ToUpper(i.oid.String()) + ")"
}

func (i integer) add(a, b int64) (int64, error) {
	var m checked.Math
	sum := m.Add(a, b)
	return i.fit(sum, !m.Overflow)
}

func (i integer) subtract(a, b int64) (int64, error) {
	var m checked.Math
	difference := m.Sub(a, b)
	return i.fit(difference, !m.Overflow)
}

func (i integer) multiply(a, b int64) (int64, error) {
	var m checked.Math
	product := m.Mul(a, b)
	return i.fit(product, !m.Overflow)
}

func (i integer) divide(a, b int64) (int64, error) {
	switch b {
	case 0:
		return 0, errDivisionByZero()
	case -1:
		return i.negate(a)
	}
	return a / b, nil
}

func (i integer) negate(a int64) (int64, error) { return i.subtract(0, a) }

func (i integer) abs(a int64) (int64, error) {
	if a < 0 {
		return i.negate(a)
	}
	return a, nil
}

func (i integer) gcd(a, b int64) (int64, error) { return i.abs(signedGCD(a, b)) }

func (i integer) lcm(a, b int64) (int64, error) {
	if a == 0 || b == 0 {
		return 0, nil
	}
	factor, err := i.divide(a, signedGCD(a, b))
	if err != nil {
		return 0, err
	}
	product, err := i.multiply(factor, b)
	if err != nil {
		return 0, err
	}
	return i.abs(product)
}

func signedGCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func modulo(a, b int64) (int64, error) {
	if b == 0 {
		return 0, errDivisionByZero()
	}
	return a % b, nil
}

// shiftCount wraps as the processor does, which shifts a smallint as 32 bits.
func (i integer) shiftCount(n int64) int64 { return n & int64(max(i.bits, 32)-1) }

func identity(_ *function.Call, args []types.Datum) (types.Datum, error) { return args[0], nil }

func registerIntegers(t define.Table) {
	for l, left := range integers {
		for r, right := range integers {
			result, args := integers[max(l, r)], "("+left.oid.Name()+","+right.oid.Name()+")"
			native := func(symbol string, role function.Role, eval func(a, b int64) (int64, error)) {
				t.Func(symbol+args, function.Of2(eval)).Role(role).
					Spell(function.DuckDB, "("+result.duckDBCast("$1")+" "+symbol+" "+result.duckDBCast("$2")+")")
			}
			native("+", function.Add, result.add)
			native("-", function.Subtract, result.subtract)
			native("*", function.Multiply, result.multiply)
			t.Func("/"+args, function.Of2(result.divide))
		}
		left.register(t)
	}
}

// register implements what takes only this type, for which T stands in the signatures.
func (i integer) register(t define.Table) {
	implement := func(signatures string, eval function.Eval) define.Entry {
		return t.Func(strings.ReplaceAll(signatures, "T", i.oid.Name()), eval)
	}
	implement("+(T)", identity)
	implement("-(T)", function.Of1(i.negate)).Role(function.Negate)
	implement("@(T) abs(T)", function.Of1(i.abs))
	implement("%(T,T) mod(T,T)", function.Of2(modulo))
	implement("~(T)", function.Pure1(func(a int64) int64 { return ^a }))
	implement("&(T,T)", function.Pure2(func(a, b int64) int64 { return a & b }))
	implement("|(T,T)", function.Pure2(func(a, b int64) int64 { return a | b }))
	implement("#(T,T)", function.Pure2(func(a, b int64) int64 { return a ^ b }))
	implement("<<(T,int4)", function.Pure2(func(a, n int64) int64 { return i.wrap(a << i.shiftCount(n)) }))
	implement(">>(T,int4)", function.Pure2(func(a, n int64) int64 { return a >> i.shiftCount(n) }))
	if i != int2 {
		implement("gcd(T,T)", function.Of2(i.gcd))
		implement("lcm(T,T)", function.Of2(i.lcm))
	}
}
