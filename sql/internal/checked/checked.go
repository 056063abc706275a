// Package checked does integer arithmetic that notices overflow.
package checked

import "math"

// Math remembers whether any step overflowed, so that a formula needs one check at its end.
type Math struct{ Overflow bool }

// Add returns a + b.
func (m *Math) Add(a, b int64) int64 {
	m.Require((a+b > a) == (b > 0))
	return a + b
}

// Sub returns a - b.
func (m *Math) Sub(a, b int64) int64 {
	m.Require((a-b < a) == (b > 0))
	return a - b
}

// Mul returns a * b.
func (m *Math) Mul(a, b int64) int64 {
	m.Require(a == 0 || a*b/a == b && (a != -1 || b != math.MinInt64))
	return a * b
}

// Int32 narrows n.
func (m *Math) Int32(n int64) int32 {
	m.Require(n == int64(int32(n)))
	return int32(n)
}

// Whole returns the whole part of f.
func (m *Math) Whole(f float64) int64 {
	m.Require(f >= math.MinInt64 && f < -math.MinInt64)
	return int64(f)
}

// Require records an overflow unless ok.
func (m *Math) Require(ok bool) { m.Overflow = m.Overflow || !ok }
