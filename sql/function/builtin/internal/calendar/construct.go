package calendar

import (
	"math"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func registerConstructors(t define.Table) {
	t.Func("make_date(int4,int4,int4)", function.Of3(makeDate))
	t.Func("make_time(int4,int4,float8)", function.Of3(makeTime))
	t.Func("make_timestamp(int4,int4,int4,int4,int4,float8)", framed(frame.makeTimestamp).plain)
	t.Func("make_timestamptz(int4,int4,int4,int4,int4,float8)", framed(frame.makeTimestamp).inSession)
	t.Func("make_timestamptz(int4,int4,int4,int4,int4,float8,text)", makeTimestampInZone)
	t.Func("make_interval(int4,int4,int4,int4,int4,int4,float8)", makeInterval)
	t.Func("to_timestamp(float8)", function.Of1(fromUnixSeconds))
}

// makeDate takes a negative year as BC.
func makeDate(year, month, day int64) (date, error) {
	d := civil.Date{Year: int(year), Month: int(month), Day: int(day)}
	if year < 0 {
		d.Year++
	}
	if year == 0 || !d.Exists() {
		return 0, errOverflow("date field value out of range: %d-%02d-%02d", d.Year, month, day)
	}
	var m checked.Math
	if result := date(m.Int32(int64(d.Days()))); !m.Overflow && result.InRange() {
		return result, nil
	}
	return 0, errOverflow("date out of range: %d-%02d-%02d", d.Year, month, day)
}

func makeTime(hour, minute int64, seconds float64) (timeOfDay, error) {
	micros := math.RoundToEven(seconds * civil.Second)
	if c := (civil.Clock{Hour: int(hour), Minute: int(minute)}); c.Exists() && micros >= 0 && micros <= civil.Minute {
		if total := c.Micros() + int64(micros); total <= civil.Day {
			return timeOfDay(total), nil
		}
	}
	return 0, errOverflow("time field value out of range: %d:%02d:%02.6g", hour, minute, seconds)
}

func (f frame) makeTimestamp(args []types.Datum) (types.Datum, error) {
	d, err := makeDate(args[0].(int64), args[1].(int64), args[2].(int64))
	if err != nil {
		return nil, err
	}
	clock, err := makeTime(args[3].(int64), args[4].(int64), args[5].(float64))
	if err != nil {
		return nil, err
	}
	return f.join(civil.DateOf(int(d)), int64(clock))
}

func makeTimestampInZone(_ *function.Call, args []types.Datum) (types.Datum, error) {
	local, err := frame{}.makeTimestamp(args)
	if err != nil {
		return nil, err
	}
	zone, err := datetime.LookupOffsetOrZone(args[6].(string))
	if err != nil {
		return nil, err
	}
	return frame{zone}.instant(local.(timestamp))
}

func makeInterval(_ *function.Call, args []types.Datum) (types.Datum, error) {
	var m checked.Math
	n := func(i int) int64 { return args[i].(int64) }
	seconds := m.Whole(math.RoundToEven(args[6].(float64) * civil.Second))
	return newInterval(&m, n(0)*12+n(1), n(2)*7+n(3), m.Add(n(4)*civil.Hour+n(5)*civil.Minute, seconds))
}

func fromUnixSeconds(seconds float64) (timestamp, error) {
	switch {
	case math.IsNaN(seconds):
		return 0, errOverflow("timestamp cannot be NaN")
	case math.IsInf(seconds, 1):
		return datetime.TimestampInfinity, nil
	case math.IsInf(seconds, -1):
		return datetime.TimestampNegInfinity, nil
	}
	var m checked.Math
	if t := timestamp(m.Whole(math.RoundToEven((seconds - civil.UnixSeconds) * civil.Second))); !m.Overflow && t.InRange() {
		return t, nil
	}
	return 0, errOverflow(`timestamp out of range: "%.6g"`, seconds)
}
