package calendar

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func registerCasts(t define.Table) {
	cast := func(from, to types.OID, eval function.Eval) {
		t.Cast(from, to, eval)
		t.Func(to.Name()+"("+from.Name()+")", eval)
	}
	cast(types.Date, types.Timestamp, framed1(frame.midnight).plain)
	cast(types.Date, types.Timestamptz, framed1(frame.midnight).inSession)
	cast(types.Timestamp, types.Date, framed1(frame.dateOf).plain)
	cast(types.Timestamptz, types.Date, framed1(frame.dateOf).inSession)
	cast(types.Timestamp, types.Time, framed1(frame.timeOf).plain)
	cast(types.Timestamptz, types.Time, framed1(frame.timeOf).inSession)
	cast(types.Timestamp, types.Timestamptz, framed1(frame.instant).inSession)
	cast(types.Timestamptz, types.Timestamp, framed1(frame.wallClock).inSession)
	cast(types.Time, types.Interval, function.Pure1(func(t timeOfDay) interval { return interval{Micros: int64(t)} }))
	cast(types.Interval, types.Time, function.Pure1(func(i interval) timeOfDay { return wrapDay(i.Micros) }))
}

func (f frame) midnight(d date) (timestamp, error) {
	switch d {
	case datetime.DateInfinity:
		return datetime.TimestampInfinity, nil
	case datetime.DateNegInfinity:
		return datetime.TimestampNegInfinity, nil
	}
	if int64(d) < int64(datetime.TimestampInfinity)/civil.Day {
		local := timestamp(d) * civil.Day
		if t, err := f.instant(local); err == nil && local.InRange() {
			return t, nil
		}
	}
	return 0, errOverflow("date out of range for timestamp")
}

func (f frame) dateOf(t timestamp) (date, error) {
	switch t {
	case datetime.TimestampInfinity:
		return datetime.DateInfinity, nil
	case datetime.TimestampNegInfinity:
		return datetime.DateNegInfinity, nil
	}
	days, _ := f.split(t)
	if !date(days).InRange() {
		return 0, errRange("date")
	}
	return date(days), nil
}

func (f frame) timeOf(t timestamp) (types.Datum, error) {
	if !t.IsFinite() {
		return nil, nil
	}
	return wrapDay(int64(f.local(t))), nil
}

func (f frame) wallClock(t timestamp) (timestamp, error) { return inRange(f.local(t), true) }

func wrapDay(micros int64) timeOfDay {
	_, clock := civil.Split(micros)
	return timeOfDay(clock)
}
