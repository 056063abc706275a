package civil

import "strings"

// Unit is a part of a date, a time or an interval that SQL can name.
type Unit uint8

// The units. Those up to Millennia are lengths of time, in increasing order.
const (
	NoUnit Unit = iota
	Microseconds
	Milliseconds
	Seconds
	Minutes
	Hours
	Days
	Weeks
	Months
	Quarters
	Years
	Decades
	Centuries
	Millennia
	ZoneOffset
	ZoneHour
	ZoneMinute
)

// significantLetters is how much of a unit's name PostgreSQL looks at.
const significantLetters = 10

var unitsByName = func() map[string]Unit {
	units := map[string]Unit{}
	for unit, names := range map[Unit]string{
		Microseconds: "us usec usecs usecond useconds microsecon",
		Milliseconds: "ms msec msecs msecond mseconds millisecon",
		Seconds:      "s sec secs second seconds",
		Minutes:      "m min mins minute minutes",
		Hours:        "h hr hrs hour hours",
		Days:         "d day days",
		Weeks:        "w week weeks",
		Months:       "mon mons month months",
		Quarters:     "qtr quarter",
		Years:        "y yr yrs year years",
		Decades:      "dec decs decade decades",
		Centuries:    "c cent century centuries",
		Millennia:    "mil mils millennium millennia",
		ZoneOffset:   "timezone",
		ZoneHour:     "timezone_h",
		ZoneMinute:   "timezone_m",
	} {
		for name := range strings.FieldsSeq(names) {
			units[name] = unit
		}
	}
	return units
}()

// UnitNamed returns the unit with a lower-case name, or NoUnit.
func UnitNamed(name string) Unit { return unitsByName[name[:min(len(name), significantLetters)]] }

// Micros returns the length of a unit from Microseconds to Days.
func (u Unit) Micros() int64 { return [...]int64{0, 1, 1000, Second, Minute, Hour, Day}[u] }

// Months returns the length of a unit from Months to Millennia.
func (u Unit) Months() int64 { return [...]int64{1, 3, 12, 120, 1200, 12000}[u-Months] }
