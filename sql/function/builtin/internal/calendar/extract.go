package calendar

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// The fields that can be extracted beside the units.
const (
	fieldEpoch = civil.ZoneMinute + 1 + iota
	fieldJulian
	fieldISOYear
	fieldWeekday
	fieldISOWeekday
	fieldYearDay
)

var extraFields = map[string]civil.Unit{
	"epoch": fieldEpoch, "julian": fieldJulian, "j": fieldJulian, "jd": fieldJulian, "isoyear": fieldISOYear,
	"dow": fieldWeekday, "isodow": fieldISOWeekday, "doy": fieldYearDay, "mm": civil.Minutes,
}

// amount is a field as extract gives it, and as date_part does, whose rounding errors are its own.
type amount struct {
	exact numeric.Value
	rough float64
	null  bool
}

func whole(n int) amount { return amount{exact: numeric.FromInt(int64(n)), rough: float64(n)} }

// extractor returns a field of a value, and false if the type has no such field.
type extractor func(c *function.Call, field civil.Unit, value types.Datum) (amount, bool)

func registerExtract(t define.Table) {
	for oid, extract := range map[types.OID]extractor{
		types.Date: dateField, types.Time: timeField, types.Interval: intervalField,
		types.Timestamp: frame{}.field,
		types.Timestamptz: func(c *function.Call, field civil.Unit, value types.Datum) (amount, bool) {
			return frame{c.Env.Format().Zone}.field(c, field, value)
		},
	} {
		t.Func("extract(text,"+oid.Name()+")", extract.eval(oid, func(a amount) types.Datum { return a.exact })).Whole(isWholeField)
		if oid != types.Date {
			t.Func("date_part(text,"+oid.Name()+")", extract.eval(oid, roughly))
		}
	}
	ofTimestamp := extractor(frame{}.field).eval(types.Timestamp, roughly)
	t.Func("date_part(text,date)", func(c *function.Call, args []types.Datum) (types.Datum, error) {
		midnight, err := frame{}.midnight(args[1].(date))
		if err != nil {
			return nil, err
		}
		return ofTimestamp(c, []types.Datum{args[0], midnight})
	})
}

func fieldNamed(name string) civil.Unit {
	if field := civil.UnitNamed(name); field != civil.NoUnit {
		return field
	}
	return extraFields[name]
}

func isWholeField(name types.Datum) bool {
	fractional := []civil.Unit{civil.Seconds, civil.Milliseconds, fieldEpoch, fieldJulian}
	return !slices.Contains(fractional, fieldNamed(strings.ToLower(name.(string))))
}

func roughly(a amount) types.Datum { return a.rough }

func (extract extractor) eval(oid types.OID, pick func(amount) types.Datum) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		name := strings.ToLower(args[0].(string))
		field := fieldNamed(name)
		a, ok := extract(c, field, args[1])
		switch {
		case !ok:
			return nil, errUnit(name, field, oid)
		case a.null:
			return nil, nil
		}
		return pick(a), nil
	}
}

func errUnit(name string, unit civil.Unit, oid types.OID) *sqlerr.Error {
	if unit == civil.NoUnit {
		return sqlerr.New(sqlerr.InvalidParameterValue, `unit "%s" not recognized for type %s`, name, oid)
	}
	return sqlerr.New(sqlerr.FeatureNotSupported, `unit "%s" not supported for type %s`, name, oid)
}

// infiniteField is infinite for the fields that only ever grow, and NULL for those that cycle.
func infiniteField(field civil.Unit, sign int) amount {
	grows := field >= civil.Years && field <= civil.Millennia || field >= fieldEpoch && field <= fieldISOYear
	return amount{exact: numeric.Infinity(sign), rough: math.Inf(sign), null: !grows}
}

func clockField(field civil.Unit, micros int64) (amount, bool) {
	c, inMinute := civil.ClockOf(micros), micros%civil.Minute
	switch field {
	case civil.Microseconds:
		return whole(int(inMinute)), true
	case civil.Milliseconds:
		return amount{exact: numeric.FromScaled(inMinute, 3), rough: float64(c.Second*1000) + float64(c.Micro)/1e3}, true
	case civil.Seconds:
		return amount{exact: numeric.FromScaled(inMinute, 6), rough: float64(c.Second) + float64(c.Micro)/1e6}, true
	case civil.Minutes:
		return whole(c.Minute), true
	case civil.Hours:
		return whole(c.Hour), true
	}
	return amount{}, false
}

// dayFields compute the fields of a day number. There is no year 0, and no century 0.
var dayFields = map[civil.Unit]func(days int) int{
	civil.Days:      func(days int) int { return civil.DateOf(days).Day },
	civil.Weeks:     func(days int) int { _, week := civil.ISOWeek(days); return week },
	civil.Months:    func(days int) int { return civil.DateOf(days).Month },
	civil.Quarters:  func(days int) int { return (civil.DateOf(days).Month + 2) / 3 },
	civil.Years:     func(days int) int { return ordinal(civil.DateOf(days).Year, 1) },
	civil.Decades:   func(days int) int { return int(civil.FloorDiv(int64(civil.DateOf(days).Year), 10)) },
	civil.Centuries: func(days int) int { return ordinal(civil.DateOf(days).Year, 100) },
	civil.Millennia: func(days int) int { return ordinal(civil.DateOf(days).Year, 1000) },
	fieldEpoch:      func(days int) int { return (days - int(datetime.UnixEpoch)) * (civil.Day / civil.Second) },
	fieldJulian:     func(days int) int { return days + civil.JulianEpoch },
	fieldISOYear:    func(days int) int { year, _ := civil.ISOWeek(days); return ordinal(year, 1) },
	fieldWeekday:    civil.Weekday,
	fieldISOWeekday: civil.ISOWeekday,
	fieldYearDay:    func(days int) int { return civil.DateOf(days).YearDay() },
}

// ordinal numbers the periods of so many years, from 1 forward and from -1 backward.
func ordinal(year, length int) int {
	if year > 0 {
		return (year + length - 1) / length
	}
	return (year - length) / length
}

func dateField(_ *function.Call, field civil.Unit, value types.Datum) (amount, bool) {
	d, compute := value.(date), dayFields[field]
	if compute == nil || !d.IsFinite() {
		return infiniteField(field, int(d)), compute != nil
	}
	return whole(compute(int(d))), true
}

func timeField(_ *function.Call, field civil.Unit, value types.Datum) (amount, bool) {
	micros := int64(value.(timeOfDay))
	if field == fieldEpoch {
		return amount{exact: numeric.FromScaled(micros, 6), rough: float64(micros) / 1e6}, true
	}
	return clockField(field, micros)
}

func (f frame) field(_ *function.Call, field civil.Unit, value types.Datum) (amount, bool) {
	t := value.(timestamp)
	if !t.IsFinite() {
		return infiniteField(field, int(t)), field != civil.NoUnit
	}
	days, clock := f.split(t)
	offset := int((f.local(t) - t) / civil.Second)
	switch field {
	case fieldEpoch:
		return sinceUnixEpoch(t), true
	case fieldJulian:
		day := whole(days + civil.JulianEpoch)
		fraction, _ := numeric.FromInt(clock).Div(numeric.FromInt(civil.Day))
		day.exact, _ = day.exact.Add(fraction)
		day.rough += (float64(clock/civil.Second) + float64(clock%civil.Second)/1e6) / (civil.Day / civil.Second)
		return day, true
	case civil.ZoneOffset:
		return whole(offset), f.zone != nil
	case civil.ZoneHour:
		return whole(offset / 3600), f.zone != nil
	case civil.ZoneMinute:
		return whole(offset / 60 % 60), f.zone != nil
	}
	if compute := dayFields[field]; compute != nil {
		return whole(compute(days)), true
	}
	return clockField(field, clock)
}

func sinceUnixEpoch(t timestamp) amount {
	const shift = civil.UnixSeconds * civil.Second
	if t < math.MaxInt64-shift {
		return amount{exact: numeric.FromScaled(int64(t+shift), 6), rough: float64(t+shift) / 1e6}
	}
	// In the last thirty years of the range PostgreSQL divides, and so loses digits.
	micros, _ := numeric.FromInt(int64(t)).Add(numeric.FromInt(shift))
	seconds, _ := micros.Div(numeric.FromInt(civil.Second))
	return amount{exact: seconds.Round(6), rough: (float64(t) + shift) / 1e6}
}

func intervalField(_ *function.Call, field civil.Unit, value types.Datum) (amount, bool) {
	i := value.(interval)
	switch field {
	case civil.Days:
		return whole(int(i.Days)), true
	case civil.Months:
		return whole(int(i.Months % 12)), true
	case civil.Quarters:
		return whole(int(i.Months%12/3 + 1)), true
	case civil.Years, civil.Decades, civil.Centuries, civil.Millennia:
		return whole(int(int64(i.Months) / field.Months())), true
	case fieldEpoch:
		return intervalSeconds(i), true
	}
	return clockField(field, i.Micros)
}

// intervalSeconds counts a year as 365.25 days, and the remaining months as 30.
func intervalSeconds(i interval) amount {
	const day = civil.Day / civil.Second
	years, months, days := int64(i.Months/12)*(365.25*day), int64(i.Months%12)*civil.DaysPerMonth*day, int64(i.Days)*day
	micros := big.NewInt(years + months + days)
	micros.Add(micros.Mul(micros, big.NewInt(civil.Second)), big.NewInt(i.Micros))
	return amount{
		exact: numeric.New(micros, 6),
		rough: float64(i.Micros)/1e6 + float64(years) + float64(months) + float64(days),
	}
}
