package calendar

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func registerOperators(t define.Table) {
	plus := func(left, right string, eval function.Eval) {
		t.Func("+("+left+","+right+")", eval)
		t.Func("+("+right+","+left+")", func(c *function.Call, args []types.Datum) (types.Datum, error) {
			return eval(c, []types.Datum{args[1], args[0]})
		})
	}
	add, subtract := framed2(frame.add), framed2(frame.subtract)
	plus("timestamp", "interval", add.plain)
	plus("timestamptz", "interval", add.inSession)
	t.Func("-(timestamp,interval)", subtract.plain)
	t.Func("-(timestamptz,interval) date_subtract(timestamptz,interval)", subtract.inSession)
	t.Func("date_add(timestamptz,interval)", add.inSession)
	t.Func("date_add(timestamptz,interval,text)", add.inNamedZone)
	t.Func("date_subtract(timestamptz,interval,text)", subtract.inNamedZone)
	t.Func("-(timestamp,timestamp) -(timestamptz,timestamptz)", function.Of2(elapsed))
	t.Func("age(timestamp,timestamp)", framed2(frame.age).plain)
	t.Func("age(timestamptz,timestamptz)", framed2(frame.age).inSession)

	plus("date", "int4", function.Of2(addDays))
	plus("date", "interval", fromMidnight(frame.add))
	plus("date", "time", framed2(frame.dateAt).plain)
	t.Func("timestamp(date,time)", framed2(frame.dateAt).plain)
	t.Func("timestamptz(date,time)", framed2(frame.dateAt).inSession)
	t.Func("-(date,int4)", function.Of2(func(d date, days int64) (date, error) { return addDays(d, -days) }))
	t.Func("-(date,interval)", fromMidnight(frame.subtract))
	t.Func("-(date,date)", function.Of2(daysBetween))

	plus("time", "interval", function.Pure2(func(t timeOfDay, i interval) timeOfDay { return wrapDay(int64(t) + i.Micros) }))
	t.Func("-(time,interval)", function.Pure2(func(t timeOfDay, i interval) timeOfDay { return wrapDay(int64(t) - i.Micros) }))
	t.Func("-(time,time)", function.Pure2(func(a, b timeOfDay) interval { return interval{Micros: int64(a - b)} }))

	t.Func("isfinite(date)", function.Pure1(date.IsFinite))
	t.Func("isfinite(timestamp) isfinite(timestamptz)", function.Pure1(timestamp.IsFinite))
	t.Func("isfinite(interval)", function.Pure1(func(interval) bool { return true }))
}

// add moves by the months and then the days on the calendar, and last by the elapsed time.
func (f frame) add(t timestamp, i interval) (_ timestamp, err error) {
	if !t.IsFinite() {
		return t, nil
	}
	if i.Months != 0 {
		days, clock := f.split(t)
		day := civil.DateOf(days)
		months := day.Year*12 + day.Month - 1 + int(i.Months)
		day.Year = int(civil.FloorDiv(int64(months), 12))
		day.Month = months - day.Year*12 + 1
		day.Day = min(day.Day, civil.DaysInMonth(day.Year, day.Month))
		if t, err = f.join(day, clock); err != nil {
			return 0, err
		}
	}
	if i.Days != 0 {
		days, clock := f.split(t)
		if t, err = f.join(civil.DateOf(days+int(i.Days)), clock); err != nil {
			return 0, err
		}
	}
	var m checked.Math
	t = timestamp(m.Add(int64(t), i.Micros))
	return inRange(t, !m.Overflow && t.IsFinite())
}

// subtract lets an interval that cannot be negated wrap, since add finds it out of range either way.
func (f frame) subtract(t timestamp, i interval) (timestamp, error) {
	return f.add(t, interval{Months: -i.Months, Days: -i.Days, Micros: -i.Micros})
}

func fromMidnight(move func(frame, timestamp, interval) (timestamp, error)) function.Eval {
	return function.Of2(func(d date, i interval) (timestamp, error) {
		t, err := frame{}.midnight(d)
		if err != nil {
			return 0, err
		}
		return move(frame{}, t, i)
	})
}

func (f frame) dateAt(d date, clock timeOfDay) (timestamp, error) {
	t, err := frame{}.midnight(d)
	if err != nil || !t.IsFinite() {
		return t, err
	}
	return f.instant(t + timestamp(clock))
}

func addDays(d date, days int64) (date, error) {
	if !d.IsFinite() {
		return d, nil
	}
	var m checked.Math
	if d = date(m.Int32(int64(d) + days)); m.Overflow || !d.InRange() {
		return 0, errRange("date")
	}
	return d, nil
}

func daysBetween(a, b date) (int64, error) {
	if !a.IsFinite() || !b.IsFinite() {
		return 0, errOverflow("cannot subtract infinite dates")
	}
	return int64(a - b), nil
}

func elapsed(a, b timestamp) (interval, error) {
	if !a.IsFinite() || !b.IsFinite() {
		return interval{}, errOverflow("cannot subtract infinite timestamps")
	}
	var m checked.Math
	micros := m.Sub(int64(a), int64(b))
	return newInterval(&m, 0, micros/civil.Day, micros%civil.Day)
}

// age subtracts field by field. A month that is borrowed has the length of the earlier timestamp's.
func (f frame) age(a, b timestamp) (interval, error) {
	if min(a, b) == datetime.TimestampNegInfinity {
		return interval{}, errRange("timestamp")
	}
	if max(a, b) == datetime.TimestampInfinity {
		return interval{}, sqlerr.Unsupported("age of an infinite timestamp")
	}
	toDays, toClock := f.split(max(a, b))
	fromDays, fromClock := f.split(min(a, b))
	to, from := civil.DateOf(toDays), civil.DateOf(fromDays)
	months, days, micros := (to.Year-from.Year)*12+to.Month-from.Month, to.Day-from.Day, toClock-fromClock
	if micros < 0 {
		days, micros = days-1, micros+civil.Day
	}
	for days < 0 {
		months, days = months-1, days+civil.DaysInMonth(from.Year, from.Month)
	}
	result := interval{Months: int32(months), Days: int32(days), Micros: micros}
	if a < b {
		return negate(result)
	}
	return result, nil
}
