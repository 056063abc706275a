package datetime

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Fields is the set of fields in a type such as INTERVAL DAY TO SECOND, with the bits of PostgreSQL's grammar.
type Fields int

// AllFields is a plain INTERVAL.
const AllFields Fields = 0x7fff

const (
	fieldMonth  Fields = 1 << 1
	fieldYear   Fields = 1 << 2
	fieldDay    Fields = 1 << 3
	fieldHour   Fields = 1 << 10
	fieldMinute Fields = 1 << 11
	fieldSecond Fields = 1 << 12
)

// lastUnits has the smallest unit of each set of fields that SQL allows.
var lastUnits = map[Fields]civil.Unit{
	fieldYear:  civil.Years,
	fieldMonth: civil.Months, fieldYear | fieldMonth: civil.Months,
	fieldDay:  civil.Days,
	fieldHour: civil.Hours, fieldDay | fieldHour: civil.Hours,
	fieldMinute: civil.Minutes, fieldHour | fieldMinute: civil.Minutes, fieldDay | fieldHour | fieldMinute: civil.Minutes,
	fieldSecond: civil.Seconds, fieldMinute | fieldSecond: civil.Seconds, fieldHour | fieldMinute | fieldSecond: civil.Seconds,
	fieldDay | fieldHour | fieldMinute | fieldSecond: civil.Seconds, AllFields: civil.Seconds,
}

// Valid reports whether SQL can spell the set.
func (f Fields) Valid() bool { return lastUnits[f] != civil.NoUnit }

// Keep drops what is smaller than the last of the fields. Seconds keep their fraction.
func (f Fields) Keep(i Interval) Interval {
	switch unit := lastUnits[f]; unit {
	case civil.Years, civil.Months:
		return Interval{Months: i.Months - i.Months%int32(unit.Months())}
	case civil.Days:
		i.Micros = 0
	case civil.Hours, civil.Minutes:
		i.Micros -= i.Micros % unit.Micros()
	}
	return i
}

// ParseInterval reads PostgreSQL's, SQL's and ISO 8601's forms. The fields give a bare number its unit.
func ParseInterval(text string, fields Fields, s *Settings) (Interval, error) {
	var sum intervalSum
	tokens, err := tokenize(nil, text, maxIntervalLength)
	if err == nil {
		r := intervalReading{fields: fields, unit: lastUnits[fields]}
		err = r.read(tokens, s.intervalStyle)
		sum = r.intervalSum
	}
	if errors.Is(err, errSyntax) {
		sum, err = parseISOInterval(text)
	}
	if errors.Is(err, errField) {
		return Interval{}, sqlerr.New(sqlerr.IntervalFieldOverflow, `interval field value out of range: "%s"`, text)
	}
	if err != nil {
		return Interval{}, inputError(err, "interval", text)
	}
	months := sum.Int32(int64(sum.years)*12 + int64(sum.months))
	if sum.Overflow {
		return Interval{}, sqlerr.New(sqlerr.DatetimeFieldOverflow, "interval out of range")
	}
	return Interval{Months: months, Days: sum.days, Micros: sum.micros}, nil
}

// intervalSum adds up amounts of units. The fraction of a unit spills into the smaller ones.
type intervalSum struct {
	checked.Math
	years, months, days int32
	micros              int64
}

func (s *intervalSum) add(unit civil.Unit, whole int64, fraction float64) error {
	grow := func(field *int32, by int64) { *field = s.Int32(int64(*field) + int64(s.Int32(by))) }
	spillDays := func(days float64) {
		grow(&s.days, int64(days))
		s.addFraction(days-math.Trunc(days), civil.Day)
	}
	switch unit {
	case civil.Microseconds, civil.Milliseconds, civil.Seconds, civil.Minutes, civil.Hours:
		s.micros = s.Add(s.micros, s.Mul(whole, unit.Micros()))
		s.addFraction(fraction, unit.Micros())
	case civil.Days:
		grow(&s.days, whole)
		s.addFraction(fraction, civil.Day)
	case civil.Weeks:
		grow(&s.days, s.Mul(whole, 7))
		spillDays(float64(fraction * 7))
	case civil.Months:
		grow(&s.months, whole)
		spillDays(float64(fraction * civil.DaysPerMonth))
	case civil.Years, civil.Decades, civil.Centuries, civil.Millennia:
		years := unit.Months() / 12
		grow(&s.years, s.Mul(whole, years))
		grow(&s.months, int64(math.RoundToEven(fraction*float64(years)*12)))
	default:
		return errSyntax
	}
	return s.err()
}

// addFraction rounds to microseconds, with ties toward zero.
func (s *intervalSum) addFraction(fraction float64, unit int64) {
	whole, rest := math.Modf(fraction * float64(unit))
	if math.Abs(rest) > 0.5 {
		whole += math.Copysign(1, rest)
	}
	s.micros = s.Add(s.micros, int64(whole))
}

func (s *intervalSum) err() error {
	if s.Overflow {
		return errField
	}
	return nil
}

// unitSet has a bit for each civil.Unit.
type unitSet uint32

const (
	secondUnits unitSet = 1<<civil.Seconds | 1<<civil.Milliseconds | 1<<civil.Microseconds
	clockUnits          = secondUnits | 1<<civil.Minutes | 1<<civil.Hours
)

// intervalReading reads tokens from last to first, since a unit follows its number.
type intervalReading struct {
	intervalSum
	fields Fields
	// unit is that of the next number.
	unit        civil.Unit
	allNegative bool
	ago         bool
}

func (r *intervalReading) read(tokens []token, style intervalStyle) error {
	// In the SQL standard a lone leading minus covers every field.
	isSigned := func(t token) bool { return t.text[0] == '-' || t.text[0] == '+' }
	r.allNegative = style == intervalSQL && len(tokens) > 0 && tokens[0].text[0] == '-' &&
		!slices.ContainsFunc(tokens[1:], isSigned)
	var seen unitSet
	for _, t := range slices.Backward(tokens) {
		filled, err := r.token(t)
		if err != nil {
			return err
		}
		if seen&filled != 0 {
			return errSyntax
		}
		seen |= filled
	}
	if seen == 0 {
		return errSyntax
	}
	if r.ago {
		r.years, r.months, r.days = r.Int32(-int64(r.years)), r.Int32(-int64(r.months)), r.Int32(-int64(r.days))
		r.micros = r.Sub(0, r.micros)
	}
	return r.err()
}

func (r *intervalReading) token(t token) (unitSet, error) {
	switch t.shape {
	case shapeWord:
		r.unit, r.ago = civil.UnitNamed(t.text), r.ago || t.text == "ago"
		if r.unit == civil.NoUnit && t.text != "ago" {
			return 0, errSyntax
		}
		return 0, nil
	case shapeClock:
		return clockUnits, r.clock(t.text)
	case shapeSigned:
		if strings.Contains(t.text, ":") && r.clock(t.text) == nil {
			return clockUnits, nil
		}
	}
	return r.amount(t.text)
}

func (r *intervalReading) clock(text string) error {
	negative, text := scan.Sign(text)
	c, err := parseClock(text, r.fields == fieldMinute|fieldSecond)
	if err != nil {
		return err
	}
	var m checked.Math
	hours := m.Mul(int64(c.Hour), civil.Hour)
	c.Hour = 0
	if r.micros = m.Add(hours, c.Micros()); m.Overflow {
		return errField
	}
	if negative || r.allNegative {
		r.micros = -r.micros
	}
	r.unit = civil.Days
	return nil
}

// amount reads a number of the current unit, or SQL's years-months.
func (r *intervalReading) amount(text string) (filled unitSet, err error) {
	n, rest, fits := scan.Int(text, 64)
	if !fits {
		return 0, errField
	}
	whole, fraction, sign := int64(n), 0.0, int64(1)
	if text[0] == '-' {
		sign = -1
	}
	if scan.First(rest) == '-' {
		months, rest, _ := scan.Int(rest[1:], 32)
		if months < 0 || months >= 12 {
			return 0, errField
		}
		if rest != "" {
			return 0, errSyntax
		}
		r.unit, whole = civil.Months, r.Add(r.Mul(whole, 12), sign*int64(months))
	} else if fraction, err = parseFraction(rest); err != nil {
		return 0, err
	}
	if fraction *= float64(sign); r.allNegative {
		whole, fraction = min(whole, -whole), -math.Abs(fraction)
	}
	unit := r.unit
	if unit == civil.Hours {
		r.unit = civil.Days
	}
	if filled = 1 << unit; unit == civil.Seconds && fraction != 0 {
		filled = secondUnits
	}
	return filled, r.add(unit, whole, fraction)
}
