package calendar

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func registerTruncate(t define.Table) {
	truncate := framed2(frame.truncate)
	t.Func("date_trunc(text,timestamp)", truncate.plain)
	t.Func("date_trunc(text,timestamptz)", truncate.inSession)
	t.Func("date_trunc(text,timestamptz,text)", truncate.inNamedZone)
	t.Func("date_trunc(text,interval)", function.Of2(truncateInterval))
	t.Func("date_bin(interval,timestamp,timestamp) date_bin(interval,timestamptz,timestamptz)", function.Of3(bin))
}

func (f frame) truncate(name string, t timestamp) (timestamp, error) {
	if !t.IsFinite() {
		return t, nil
	}
	name = strings.ToLower(name)
	days, clock := f.split(t)
	switch unit := civil.UnitNamed(name); {
	case unit == civil.NoUnit || unit > civil.Millennia:
		if f.zone != nil {
			return 0, errUnit(name, unit, types.Timestamptz)
		}
		return 0, errUnit(name, unit, types.Timestamp)
	case unit < civil.Days: // the offset stays, even in an hour that the clocks repeat
		return inRange(t-timestamp(clock%unit.Micros()), true)
	default:
		return f.join(periodStart(unit, days), 0)
	}
}

func periodStart(unit civil.Unit, days int) civil.Date {
	switch unit {
	case civil.Days:
		return civil.DateOf(days)
	case civil.Weeks:
		return civil.DateOf(days - civil.ISOWeekday(days) + 1)
	}
	day := civil.DateOf(days)
	origin := 1 // centuries and millennia start in a year that ends in 1
	if unit == civil.Decades {
		origin = 0
	}
	months := civil.FloorDiv(int64((day.Year-origin)*12+day.Month-1), unit.Months()) * unit.Months()
	years := civil.FloorDiv(months, 12)
	return civil.Date{Year: origin + int(years), Month: int(months-12*years) + 1, Day: 1}
}

func truncateInterval(name string, i interval) (interval, error) {
	name = strings.ToLower(name)
	switch unit := civil.UnitNamed(name); {
	case unit == civil.Weeks:
		return i, errUnit(name, unit, types.Interval).WithDetail("Months usually have fractional weeks.")
	case unit == civil.NoUnit || unit > civil.Millennia:
		return i, errUnit(name, unit, types.Interval)
	case unit >= civil.Months:
		return interval{Months: i.Months - i.Months%int32(unit.Months())}, nil
	case unit == civil.Days:
		i.Micros = 0
	default:
		i.Micros -= i.Micros % unit.Micros()
	}
	return i, nil
}

func bin(stride interval, t, origin timestamp) (timestamp, error) {
	var m checked.Math
	width := m.Add(m.Mul(int64(stride.Days), civil.Day), stride.Micros)
	distance := m.Sub(int64(t), int64(origin))
	switch {
	case !t.IsFinite():
		return t, nil
	case !origin.IsFinite():
		return 0, errRange("origin")
	case stride.Months != 0:
		return 0, sqlerr.New(sqlerr.FeatureNotSupported, "timestamps cannot be binned into intervals containing months or years")
	case m.Overflow:
		return 0, errRange("interval")
	case width <= 0:
		return 0, errOverflow("stride must be greater than zero")
	}
	start := timestamp(m.Add(int64(origin), m.Mul(civil.FloorDiv(distance, width), width)))
	return inRange(start, !m.Overflow && start.IsFinite())
}
