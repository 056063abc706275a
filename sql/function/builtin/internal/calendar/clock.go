package calendar

import (
	"time"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func registerClock(t define.Table) {
	clock := func(signatures string, read func(*types.Format) types.Datum) {
		t.Func(signatures, func(c *function.Call, _ []types.Datum) (types.Datum, error) { return read(c.Env.Format()), nil }).LocalUnlessStored()
	}
	clock("now() transaction_timestamp()", func(f *types.Format) types.Datum { return f.Now })
	clock("statement_timestamp()", func(f *types.Format) types.Datum { return f.StatementStart })
	clock("clock_timestamp()", func(*types.Format) types.Datum { return datetime.FromTime(time.Now()) })
	clock("timeofday()", func(f *types.Format) types.Datum {
		now := time.Now()
		return now.In(time.FixedZone(f.Zone.At(datetime.FromTime(now)))).Format("Mon Jan 02 15:04:05.000000 2006 MST")
	})
	t.Func("age(timestamp)", func(c *function.Call, args []types.Datum) (types.Datum, error) {
		return frame{}.ageToday(c.Env.Format(), args[0].(timestamp))
	}).LocalUnlessStored()
	t.Func("age(timestamptz)", func(c *function.Call, args []types.Datum) (types.Datum, error) {
		return frame{c.Env.Format().Zone}.ageToday(c.Env.Format(), args[0].(timestamp))
	}).LocalUnlessStored()
}

func (f frame) ageToday(format *types.Format, t timestamp) (interval, error) {
	today, _ := frame{format.Zone}.split(format.Now)
	midnight, err := f.midnight(date(today))
	if err != nil {
		return interval{}, err
	}
	return f.age(midnight, t)
}
