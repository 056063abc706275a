// Package civil is the proleptic Gregorian calendar, without zones. Days count from 2000-01-01,
// and year 0 is 1 BC.
package civil

import (
	"time"

	"github.com/pgweir/pgweir/sql/internal/checked"
)

// Lengths of time in microseconds.
const (
	Second = 1_000_000
	Minute = 60 * Second
	Hour   = 60 * Minute
	Day    = 24 * Hour
)

const (
	// JulianEpoch is the Julian day of 2000-01-01.
	JulianEpoch = 2451545
	// UnixSeconds is the Unix time of 2000-01-01.
	UnixSeconds = 946_684_800
	// DaysPerMonth is the length of a month where no date says otherwise.
	DaysPerMonth  = 30
	secondsPerDay = Day / Second
)

// Date is a day of the calendar.
type Date struct{ Year, Month, Day int }

// DateOf returns the date of a day number.
func DateOf(days int) Date {
	year, month, day := midnight(days).Date()
	return Date{year, int(month), day}
}

func midnight(days int) time.Time { return time.Unix(int64(days)*secondsPerDay+UnixSeconds, 0).UTC() }

// Days returns the day number. A month or day beyond its range carries over.
func (d Date) Days() int {
	return int((time.Date(d.Year, time.Month(d.Month), d.Day, 0, 0, 0, 0, time.UTC).Unix() - UnixSeconds) / secondsPerDay)
}

// Exists reports whether the month and the day are in their ranges.
func (d Date) Exists() bool {
	return d.Month >= 1 && d.Month <= 12 && d.Day >= 1 && d.Day <= DaysInMonth(d.Year, d.Month)
}

// YearDay returns the day of the year, from 1.
func (d Date) YearDay() int { return d.Days() - Date{d.Year, 1, 0}.Days() }

// At returns the microseconds from the epoch to a time of this day, and whether they fit.
func (d Date) At(clock int64) (int64, bool) {
	var m checked.Math
	micros := m.Add(m.Mul(int64(d.Days()), Day), clock)
	return micros, !m.Overflow
}

// DaysInMonth returns the length of a month from 1 to 12.
func DaysInMonth(year, month int) int {
	if month == 2 && year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return [...]int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[month-1]
}

// Weekday returns the day of the week, from Sunday as 0.
func Weekday(days int) int { return ((days+6)%7 + 7) % 7 }

// ISOWeekday returns the day of the week, from Monday as 1.
func ISOWeekday(days int) int { return Weekday(days-1) + 1 }

// ISOWeek returns the ISO 8601 year and week of a day.
func ISOWeek(days int) (year, week int) { return midnight(days).ISOWeek() }

// ISOWeekStart returns the Monday of an ISO 8601 week.
func ISOWeekStart(year, week int) int {
	fourth := Date{year, 1, 4}.Days()
	return fourth - ISOWeekday(fourth) + 1 + 7*(week-1)
}

// EraYear returns a year as it is written, and whether it is BC.
func EraYear(year int) (written int, bc bool) {
	if year <= 0 {
		return 1 - year, true
	}
	return year, false
}

// Split divides microseconds from the epoch into a day number and a time of day.
func Split(micros int64) (days int, clock int64) {
	whole := FloorDiv(micros, Day)
	return int(whole), micros - whole*Day
}

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// Clock is a time of day, or a span whose parts share one sign.
type Clock struct{ Hour, Minute, Second, Micro int }

// ClockOf splits microseconds into a Clock.
func ClockOf(micros int64) Clock {
	return Clock{int(micros / Hour), int(micros / Minute % 60), int(micros / Second % 60), int(micros % Second)}
}

// Micros is the inverse of ClockOf.
func (c Clock) Micros() int64 {
	return int64(c.Hour)*Hour + int64(c.Minute)*Minute + int64(c.Second)*Second + int64(c.Micro)
}

// Exists reports whether c is a time of day. That includes a leap second and 24:00.
func (c Clock) Exists() bool {
	return min(c.Hour, c.Minute, c.Second, c.Micro) >= 0 &&
		c.Hour <= 24 && c.Minute < 60 && c.Second <= 60 && c.Micro <= Second && c.Micros() <= Day
}
