// Package calendar implements the operators, casts and functions of dates, times and intervals.
package calendar

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

type (
	date      = datetime.Date
	timeOfDay = datetime.Time
	timestamp = datetime.Timestamp
	interval  = datetime.Interval
)

// Register implements the family.
func Register(t define.Table) {
	registerCasts(t)
	registerZones(t)
	registerOperators(t)
	registerIntervals(t)
	registerExtract(t)
	registerTruncate(t)
	registerConstructors(t)
	registerPeriods(t)
	registerClock(t)
}

// frame is how timestamps map to the calendar: through a zone, or as they are if that is nil.
type frame struct{ zone *datetime.Zone }

func (f frame) local(t timestamp) timestamp {
	if f.zone == nil {
		return t
	}
	return f.zone.Local(t)
}

func (f frame) instant(local timestamp) (timestamp, error) {
	if f.zone == nil || !local.IsFinite() {
		return inRange(local, true)
	}
	t := f.zone.Instant(local)
	return inRange(t, t.IsFinite())
}

// split returns the day and the time of day of a finite timestamp.
func (f frame) split(t timestamp) (days int, clock int64) { return civil.Split(int64(f.local(t))) }

func (f frame) join(day civil.Date, clock int64) (timestamp, error) {
	micros, fits := day.At(clock)
	if !fits || !timestamp(micros).IsFinite() {
		return 0, errRange("timestamp")
	}
	return f.instant(timestamp(micros))
}

// framed is a function of timestamps, with or without time zone.
type framed func(f frame, args []types.Datum) (types.Datum, error)

// plain runs it for timestamps without time zone.
func (compute framed) plain(_ *function.Call, args []types.Datum) (types.Datum, error) {
	return compute(frame{}, args)
}

// inSession runs it in the session's zone.
func (compute framed) inSession(c *function.Call, args []types.Datum) (types.Datum, error) {
	return compute(frame{c.Env.Format().Zone}, args)
}

// inNamedZone runs it in the zone that the last argument names.
func (compute framed) inNamedZone(c *function.Call, args []types.Datum) (types.Datum, error) {
	zone, err := namedZone(c, args[len(args)-1].(string))
	if err != nil {
		return nil, err
	}
	return compute(frame{zone}, args)
}

func framed1[A, R any](compute func(frame, A) (R, error)) framed {
	return func(f frame, args []types.Datum) (types.Datum, error) { return compute(f, args[0].(A)) }
}

func framed2[A, B, R any](compute func(frame, A, B) (R, error)) framed {
	return func(f frame, args []types.Datum) (types.Datum, error) { return compute(f, args[0].(A), args[1].(B)) }
}

// inRange passes an infinity or a valid timestamp, if it was computed without overflow.
func inRange(t timestamp, exact bool) (timestamp, error) {
	if !exact || t.IsFinite() && !t.InRange() {
		return 0, errRange("timestamp")
	}
	return t, nil
}

func errRange(typeName string) error { return errOverflow("%s out of range", typeName) }

func errOverflow(format string, args ...any) error {
	return sqlerr.New(sqlerr.DatetimeFieldOverflow, format, args...)
}
