package system

import (
	"cmp"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func formatType(c *function.Call, args []types.Datum) (types.Datum, error) {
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
		if objects := c.Env.Format().Objects; objects != nil {
			return cmp.Or(objects.Name(types.RegType, uint32(t.OID)), "???"), nil
		}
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

// inputError returns why args[0] is no value of the type named by args[1], or nil if it is one.
func inputError(c *function.Call, args []types.Datum) (*sqlerr.Error, error) {
	t, err := types.ParseName(args[1].(string))
	if err != nil {
		return nil, err
	}
	if !t.HasValues() || t.OID.Category() == types.CategoryPseudo {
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
