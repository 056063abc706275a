// Package overload holds PostgreSQL's rules of type resolution: which casts apply unasked,
// the common type of several values, and which overload a call means.
package overload

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// Rules resolves types against the casts of a registry.
type Rules struct{ *function.Registry }

// CanCast reports whether a value of one type converts to another in a context.
func (r Rules) CanCast(from, to types.OID, context function.CastContext) bool {
	if from == to || from == types.Unknown {
		return true
	}
	if cast := r.Cast(from, to); cast != nil {
		return cast.Context <= context
	}
	if from.Elem() != 0 && to.Elem() != 0 && !to.IsVector() && r.CanCast(from.Elem(), to.Elem(), context) {
		return true
	}
	return to.Category() == types.CategoryString && context >= function.Assignment ||
		from.Category() == types.CategoryString && context == function.Explicit
}

// Common picks the type that several values are converted to, as UNION and CASE do. If two cannot be
// reconciled it returns the choice so far and the index of the offender; otherwise that index is -1.
func (r Rules) Common(oids []types.OID) (common types.OID, clash int) {
	common = types.Unknown
	for i, oid := range oids {
		switch {
		case oid == types.Unknown || oid == common:
		case common == types.Unknown:
			common = oid
		case oid.Category() != common.Category():
			return common, i
		case !common.Preferred() && r.CanCast(common, oid, function.Implicit) && !r.CanCast(oid, common, function.Implicit):
			common = oid
		}
	}
	if common == types.Unknown {
		return types.Text, -1
	}
	return common, -1
}
