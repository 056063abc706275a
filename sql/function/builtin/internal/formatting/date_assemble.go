package formatting

import (
	"cmp"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func toDate(_ *function.Call, template dateTemplate, text string) (types.Datum, error) {
	r, err := template.read(text)
	if err != nil {
		return nil, err
	}
	date, _, err := r.assemble()
	if err != nil {
		return nil, err
	}
	var m checked.Math
	if d := datetime.Date(m.Int32(int64(date.Days()))); !m.Overflow && d.InRange() {
		return d, nil
	}
	return nil, sqlerr.New(sqlerr.DatetimeFieldOverflow, `date out of range: "%s"`, text)
}

func toTimestamp(c *function.Call, template dateTemplate, text string) (types.Datum, error) {
	r, err := template.read(text)
	if err != nil {
		return nil, err
	}
	date, clock, err := r.assemble()
	if err != nil {
		return nil, err
	}
	local, fits := date.At(clock.Micros())
	t := datetime.Timestamp(local)
	switch offset := datetime.Timestamp(r.slots[slotZoneHour]*civil.Hour + r.slots[slotZoneMinute]*civil.Minute); {
	case !r.hasZone:
		t = c.Env.Format().Zone.Instant(t)
	case r.zoneWest:
		t += offset
	default:
		t -= offset
	}
	if !fits || !t.InRange() {
		return nil, sqlerr.New(sqlerr.DatetimeFieldOverflow, "timestamp out of range")
	}
	return types.Type{OID: types.Timestamptz, Mod: int32(cmp.Or(r.precision, 6))}.Constrain(t, true)
}

// assemble makes a date and a time of the slots. What is not given is that of 1 BC, January 1, midnight.
func (r *dateReader) assemble() (civil.Date, civil.Clock, error) {
	clock := r.clock()
	date := r.date()
	within := func(n, limit int) bool { return n >= 0 && n < limit }
	valid := date
	if r.slots[slotYear] == 0 && r.slots[slotCentury] == 0 && r.slots[slotJulian] == 0 && within(date.Month-1, 12) {
		valid.Month = 1 // without a year, any day up to 31 passes and carries over
	}
	if !valid.Exists() || !within(clock.Hour, 24) || !within(clock.Minute, 60) || !within(clock.Second, 60) ||
		!within(clock.Micro, civil.Second) {
		r.fail(sqlerr.New(sqlerr.DatetimeFieldOverflow, `date/time field value out of range: "%s"`, r.text))
	}
	if !within(r.slots[slotZoneHour], 16) || !within(r.slots[slotZoneMinute], 60) {
		r.fail(sqlerr.New(sqlerr.InvalidTimeZoneDisplacementValue, `time zone displacement out of range: "%s"`, r.text))
	}
	return date, clock, r.err
}

func (r *dateReader) clock() civil.Clock {
	s := &r.slots
	c := civil.ClockOf(int64(s[slotSecondOfDay]) * civil.Second)
	c = civil.Clock{
		Hour: cmp.Or(s[slotHour], c.Hour), Minute: cmp.Or(s[slotMinute], c.Minute), Second: cmp.Or(s[slotSecond], c.Second),
		Micro: s[slotMilli]*1000 + s[slotMicro],
	}
	if r.twelveHour {
		if c.Hour < 1 || c.Hour > 12 {
			r.fail(errFormat(`hour "%d" is invalid for the 12-hour clock`, c.Hour).
				WithHint("Use the 24-hour clock, or give an hour between 1 and 12."))
		}
		c.Hour = c.Hour%12 + 12*s[slotPM]
	}
	return c
}

// year counts 1 BC as 0. A century applies to a year of two digits, and by itself means its first year.
func (r *dateReader) year() int {
	era := 1 - 2*r.slots[slotBC]
	year, century := r.slots[slotYear], r.slots[slotCentury]*era
	switch inCentury := cmp.Or(year%100, 100); {
	case century == 0 || year != 0 && r.yearDigits > 2:
		year *= era
	case year == 0 && century > 0:
		year = century*100 - 99
	case year == 0:
		year = century * 100
	case century > 0:
		year = (century-1)*100 + inCentury
	default:
		year = (century+1)*100 - inCentury
	}
	if year < 0 {
		return year + 1
	}
	return year
}

func (r *dateReader) date() civil.Date {
	s := r.slots
	d := civil.Date{Year: r.year(), Month: 1, Day: 1}
	if s[slotJulian] != 0 {
		d = civil.DateOf(s[slotJulian] - civil.JulianEpoch)
	}
	if s[slotWeek] != 0 && r.convention == isoWeeks {
		sinceMonday := cmp.Or(s[slotWeekday], 2) - 2
		if sinceMonday < 0 {
			sinceMonday = 6
		}
		d = civil.DateOf(civil.ISOWeekStart(d.Year, s[slotWeek]) + sinceMonday)
	} else if s[slotWeek] != 0 {
		s[slotYearDay] = s[slotWeek]*7 - 6
	}
	if s[slotMonthWeek] != 0 {
		s[slotDay] = s[slotMonthWeek]*7 - 6
	}
	d.Month, d.Day = cmp.Or(s[slotMonth], d.Month), cmp.Or(s[slotDay], d.Day)
	if s[slotYearDay] != 0 && (d.Month <= 1 || d.Day <= 1) {
		return r.withYearDay(d, s[slotYearDay])
	}
	return d
}

// withYearDay fills in the month and the day, where the text did not give them.
func (r *dateReader) withYearDay(d civil.Date, day int) civil.Date {
	if d.Year == 0 && r.slots[slotBC] == 0 {
		r.fail(errFormat("cannot calculate day of year without year information"))
	}
	if r.convention == isoWeeks {
		return civil.DateOf(civil.ISOWeekStart(d.Year, 1) + day - 1)
	}
	month := 1
	for ; month <= 12 && day > civil.DaysInMonth(d.Year, month); month++ {
		day -= civil.DaysInMonth(d.Year, month)
	}
	if d.Month <= 1 {
		d.Month = month
	}
	if d.Day <= 1 {
		d.Day = day
	}
	return d
}
