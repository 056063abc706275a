package calendar

import (
	"math"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func registerIntervals(t define.Table) {
	t.Func("+(interval,interval)", function.Of2(addIntervals))
	t.Func("-(interval,interval)", function.Of2(subtractIntervals))
	t.Func("-(interval)", function.Of1(negate))
	t.Func("*(interval,float8)", function.Of2(multiply))
	t.Func("*(float8,interval)", function.Of2(func(factor float64, i interval) (interval, error) { return multiply(i, factor) }))
	t.Func("/(interval,float8)", function.Of2(divide))
	t.Func("justify_hours(interval)", function.Of1(justifyHours))
	t.Func("justify_days(interval)", function.Of1(justifyDays))
	t.Func("justify_interval(interval)", function.Of1(justify))
}

// newInterval fails if a field is out of range, or m overflowed in computing one.
func newInterval(m *checked.Math, months, days, micros int64) (interval, error) {
	i := interval{Months: m.Int32(months), Days: m.Int32(days), Micros: micros}
	if m.Overflow {
		return interval{}, errRange("interval")
	}
	return i, nil
}

func addIntervals(a, b interval) (interval, error) {
	var m checked.Math
	return newInterval(&m, int64(a.Months)+int64(b.Months), int64(a.Days)+int64(b.Days), m.Add(a.Micros, b.Micros))
}

func subtractIntervals(a, b interval) (interval, error) {
	var m checked.Math
	return newInterval(&m, int64(a.Months)-int64(b.Months), int64(a.Days)-int64(b.Days), m.Sub(a.Micros, b.Micros))
}

func negate(i interval) (interval, error) { return subtractIntervals(interval{}, i) }

func multiply(i interval, factor float64) (interval, error) {
	return scale(i, func(x float64) float64 { return float64(x * factor) })
}

func divide(i interval, divisor float64) (interval, error) {
	if divisor == 0 {
		return interval{}, sqlerr.New(sqlerr.DivisionByZero, "division by zero")
	}
	return scale(i, func(x float64) float64 { return x / divisor })
}

// scale applies a factor to each field. Fractions spill from months to days to time, and never upward.
func scale(i interval, apply func(float64) float64) (interval, error) {
	const secondsPerDay = civil.Day / civil.Second
	sixDigits := func(x float64) float64 { return math.RoundToEven(x*1e6) / 1e6 }
	months, monthFraction := math.Modf(apply(float64(i.Months)))
	days, dayFraction := math.Modf(apply(float64(i.Days)))
	spilledDays := sixDigits(monthFraction * civil.DaysPerMonth)
	seconds := sixDigits((dayFraction + spilledDays - math.Trunc(spilledDays)) * secondsPerDay)
	carry := math.Trunc(seconds / secondsPerDay)
	micros := math.RoundToEven(apply(float64(i.Micros)) + float64((seconds-carry*secondsPerDay)*civil.Second))
	var m checked.Math
	return newInterval(&m, m.Whole(months), m.Whole(days+carry+math.Trunc(spilledDays)), m.Whole(micros))
}

// carry moves whole units from the small field to the large, and leaves the two with one sign.
func carry(large, small, unit int64) (int64, int64) {
	large, small = large+small/unit, small%unit
	switch {
	case large > 0 && small < 0:
		return large - 1, small + unit
	case large < 0 && small > 0:
		return large + 1, small - unit
	}
	return large, small
}

func justifyHours(i interval) (interval, error) {
	days, micros := carry(int64(i.Days), i.Micros, civil.Day)
	return newInterval(&checked.Math{}, int64(i.Months), days, micros)
}

func justifyDays(i interval) (interval, error) {
	months, days := carry(int64(i.Months), int64(i.Days), civil.DaysPerMonth)
	return newInterval(&checked.Math{}, months, days, i.Micros)
}

func justify(i interval) (interval, error) {
	days, micros := i.Span()
	days, micros = carry(days, micros, civil.Day)
	return newInterval(&checked.Math{}, days/civil.DaysPerMonth, days%civil.DaysPerMonth, micros)
}
