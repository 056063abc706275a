package optimizer

import (
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// compareAsDates rewrites the comparison of a date with a constant timestamp, such as date + interval gives, as one of
// two dates, which every source and every file's bounds understand. It is legal for a finite midnight without a zone.
func (o *Optimizer) compareAsDates(e *plan.Call) plan.Expr {
	if !e.Func.Role.IsComparison() {
		return e
	}
	for i, arg := range e.Args {
		constant, ok := arg.(*plan.Const)
		if !ok || constant.T.OID != types.Timestamp || e.Args[1-i].Type().OID != types.Date {
			continue
		}
		instant, known := constant.Value.(datetime.Timestamp)
		same := Comparison(o.Functions, e.Func.Name, types.Date, types.Date)
		if known && instant.IsFinite() && int64(instant)%datetime.MicrosPerDay == 0 && same != nil && same.Role == e.Func.Role {
			args := []plan.Expr{e.Args[0], e.Args[1]}
			args[i] = &plan.Const{Value: datetime.Date(int64(instant) / datetime.MicrosPerDay), T: types.Of(types.Date)}
			return &plan.Call{Func: same, Args: args, T: e.T}
		}
	}
	return e
}
