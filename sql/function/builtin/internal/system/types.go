package system

import (
	"strconv"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func formatType(_ *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, nil
	}
	t := types.Of(types.OID(args[0].(int64)))
	mod, given := args[1].(int64)
	if given && mod >= 0 {
		t.Mod = int32(mod)
	}
	scalar, suffix := t, ""
	if t.IsArray() {
		scalar, suffix = t.Elem(), "[]"
	}
	switch {
	case t.OID == 0:
		return "-", nil
	case t.OID.Name() == "":
		return "???", nil
	case given && mod < 0 && scalar.OID == types.Bpchar: // "character" alone would mean character(1)
		return "bpchar" + suffix, nil
	case t.Mod == types.NoMod:
		return t.OID.String(), nil
	}
	switch scalar.OID {
	case types.Bool, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8:
		return t.OID.String(), nil
	case types.Numeric, types.Varchar, types.Bpchar, types.Time, types.Timestamp, types.Timestamptz, types.Interval:
		return t.String(), nil
	}
	return nil, sqlerr.Unsupported("format_type of %s with a modifier", t.OID)
}

// typeOf is pg_typeof.
func typeOf(c *function.Call, _ []types.Datum) (types.Datum, error) { return int64(c.Args[0].OID), nil }

func toRegType(c *function.Call, args []types.Datum) (types.Datum, error) {
	return types.Of(types.RegType).Codec().Parse(args[0].(string), c.Env.Format())
}

// registerRegType implements the casts of regtype as those of oid, which it must follow.
func registerRegType(t define.Table) {
	for _, integer := range []types.OID{types.Int4, types.Int8} {
		t.Cast(types.RegType, integer, t.Registry.Cast(types.ObjectID, integer).Eval).Local()
	}
	t.Cast(types.RegType, types.ObjectID, function.Pure1(func(oid int64) int64 { return oid })).Local()
	for _, from := range []types.OID{types.Int2, types.Int4, types.Int8, types.ObjectID} {
		t.Cast(from, types.RegType, func(c *function.Call, args []types.Datum) (types.Datum, error) {
			return toRegType(c, []types.Datum{strconv.FormatInt(args[0].(int64), 10)})
		}).Local()
	}
}

// inputError returns why args[0] is no value of the type named by args[1], or nil if it is one.
func inputError(c *function.Call, args []types.Datum) (*sqlerr.Error, error) {
	t, err := types.ParseName(args[1].(string))
	if err != nil {
		return nil, err
	}
	if !t.Supported() || t.OID.Category() == types.CategoryPseudo {
		return nil, sqlerr.Unsupported("checking input for type %s", t)
	}
	_, err = t.Codec().Parse(args[0].(string), c.Env.Format())
	if err == nil || sqlerr.Is(err, sqlerr.FeatureNotSupported) || sqlerr.Is(err, sqlerr.StatementTooComplex) {
		return nil, err
	}
	return sqlerr.From(err), nil
}

func inputIsValid(c *function.Call, args []types.Datum) (types.Datum, error) {
	cause, err := inputError(c, args)
	return cause == nil, err
}

func inputErrorInfo(c *function.Call, args []types.Datum) (types.Datum, error) {
	row := make(types.Row, 4)
	cause, err := inputError(c, args)
	if cause != nil {
		for i, text := range []string{cause.Message, cause.Detail, cause.Hint, string(cause.Code)} {
			if text != "" {
				row[i] = text
			}
		}
	}
	return row, err
}
