package overload

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Binding holds what the polymorphic types of one call stand for. A zero OID is not determined.
type Binding struct{ element, compatible types.Type }

func isPolymorphic(oid types.OID) bool {
	return oid.Category() == types.CategoryPseudo && strings.HasPrefix(oid.Name(), "any")
}

// Accepts reports whether arguments convert implicitly to the declared types, and binds the polymorphic ones.
func (r Rules) Accepts(args []types.Type, declared []types.OID) (b Binding, ok bool) {
	var compatible []types.Type
	scalarElement, scalarCompatible, wantsCompatible := false, false, false
	for i, want := range declared {
		arg := args[i].Unconstrained()
		scalarElement = scalarElement || want == types.AnyNonArray
		scalarCompatible = scalarCompatible || want == types.AnyCompatibleNonArray
		isCompatible := want == types.AnyCompatible || want == types.AnyCompatibleArray || want == types.AnyCompatibleNonArray
		wantsCompatible = wantsCompatible || isCompatible
		if arg.OID == types.Unknown || want == types.Any {
			if want.Name() == "anyenum" {
				return b, false
			}
			continue
		}
		if want == types.AnyArray || want == types.AnyCompatibleArray {
			if !arg.IsArray() {
				return b, false
			}
			arg = arg.Elem()
		}
		switch {
		case isCompatible:
			compatible = append(compatible, arg)
		case want == types.AnyArray || want == types.AnyElement || want == types.AnyNonArray:
			if b.element.OID != 0 && b.element.OID != arg.OID {
				return b, false
			}
			b.element = arg
		case isPolymorphic(want) || !r.CanCast(arg.OID, want, function.Implicit):
			return b, false // the other polymorphic types are enums and ranges, which have no values here
		}
	}
	if wantsCompatible {
		if b.compatible, ok = r.commonOf(compatible); !ok {
			return b, false
		}
	}
	return b, (!scalarElement || !b.element.IsArray()) && (!scalarCompatible || !b.compatible.IsArray())
}

func (r Rules) commonOf(all []types.Type) (types.Type, bool) {
	oid, clash := r.Common(OIDs(all))
	common := types.Of(oid)
	for _, t := range all {
		if clash >= 0 || !r.CanCast(t.OID, oid, function.Implicit) {
			return common, false
		}
		if common.Fields == nil {
			common.Fields = t.Fields
		}
	}
	return common, true
}

// OIDs returns the oid of each type.
func OIDs(all []types.Type) []types.OID {
	oids := make([]types.OID, len(all))
	for i, t := range all {
		oids[i] = t.OID
	}
	return oids
}

// Resolve returns the actual type of a declared one.
func (b Binding) Resolve(declared types.OID) (types.Type, *sqlerr.Error) {
	if !isPolymorphic(declared) || declared == types.Any {
		return types.Of(declared), nil
	}
	actual := b.element
	if strings.HasPrefix(declared.Name(), "anycompatible") {
		actual = b.compatible
	}
	switch {
	case actual.OID == 0:
		return actual, sqlerr.New(sqlerr.DatatypeMismatch, "could not determine polymorphic type because input has type unknown")
	case declared != types.AnyArray && declared != types.AnyCompatibleArray:
		return actual, nil
	case actual.OID.Array() == 0:
		return actual, sqlerr.New(sqlerr.UndefinedObject, "could not find array type for data type %s", actual.OID)
	}
	return actual.Array(), nil
}
