package calendar

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func registerZones(t define.Table) {
	t.Func("timezone(text,timestamptz)", atZone(frame.wallClock))
	t.Func("timezone(text,timestamp)", atZone(frame.instant))
	t.Func("timezone(interval,timestamptz)", atOffset(1))
	t.Func("timezone(interval,timestamp)", atOffset(-1))
}

type cachedZone struct {
	name string
	zone *datetime.Zone
}

// namedZone looks a zone up, and remembers it for the next row.
func namedZone(c *function.Call, name string) (*datetime.Zone, error) {
	if cached, ok := c.Cache.(cachedZone); ok && cached.name == name {
		return cached.zone, nil
	}
	zone, err := datetime.LookupZone(name)
	if err == nil {
		c.Cache = cachedZone{name, zone}
	}
	return zone, err
}

func atZone(convert func(frame, timestamp) (timestamp, error)) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		t := args[1].(timestamp)
		if !t.IsFinite() {
			return t, nil
		}
		zone, err := namedZone(c, args[0].(string))
		if err != nil {
			return nil, err
		}
		return convert(frame{zone}, t)
	}
}

func atOffset(direction int64) function.Eval {
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		offset, t := args[0].(interval), args[1].(timestamp)
		if t.IsFinite() && (offset.Months != 0 || offset.Days != 0) {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue,
				`interval time zone "%s" must not include months or days`, c.Env.Format().AppendInterval(nil, offset))
		}
		return frame{}.add(t, interval{Micros: offset.Micros / civil.Second * civil.Second * direction})
	}
}
