package backend

import (
	"context"
	"time"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

func sleep(c *function.Call, args []types.Datum) (types.Datum, error) {
	const longest = 1e9 // seconds, which a Duration can hold
	var seconds float64
	switch arg := args[0].(type) {
	case float64:
		seconds = arg
	case datetime.Interval:
		days, micros := arg.Span()
		seconds = (float64(days)*datetime.MicrosPerDay + float64(micros)) / 1e6
	case datetime.Timestamp:
		seconds = (float64(arg) - float64(datetime.FromTime(time.Now()))) / 1e6
	}
	if !(seconds > 0) {
		return void, nil
	}
	select {
	case <-time.After(time.Duration(min(seconds, longest) * float64(time.Second))):
		return void, nil
	case <-c.Context.Done():
		return nil, context.Cause(c.Context)
	}
}
