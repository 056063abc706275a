package tablefile

import (
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// textFormat is that of values in files, which no session's settings may change.
var textFormat = sync.OnceValue(types.DefaultFormat)

func errNotText() error {
	return sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
}

// ToSQL turns a stored value into one of t.SQL().
func (t *Type) ToSQL(stored any) (_ types.Datum, err error) {
	switch v := stored.(type) {
	case string:
		if !utf8.ValidString(v) || strings.IndexByte(v, 0) >= 0 {
			return nil, errNotText()
		} else if t.As.OID != 0 && t.As.OID != types.Varchar {
			return t.As.Codec().Parse(v, textFormat())
		}
	case numeric.Value:
		if t.As.OID != 0 && t.As.Mod == types.NoMod {
			return v.Round(v.MinScale()), nil
		} else if _, scale, ok := t.As.Digits(); ok {
			return v.Round(max(scale, 0)), nil
		}
	case []any:
		if !t.isArray() {
			return t.toJSON(v)
		}
		elems := make([]types.Datum, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			elems[i], err = t.Fields[0].Type.ToSQL(v[i])
		}
		return types.NewArray(elems), err
	}
	return stored, nil
}

// FromSQL turns a value of the field's SQL type into a stored one. A value that the field cannot hold exactly is an error.
func (f *Field) FromSQL(value types.Datum) (any, error) {
	stored, err := f.fromSQL(value)
	if err != nil {
		failure := *sqlerr.From(err)
		failure.Message, failure.Column = inColumn(f, err).Error(), f.Name
		return nil, &failure
	}
	return stored, nil
}

func (f *Field) fromSQL(value types.Datum) (any, error) {
	switch t := &f.Type; {
	case value == nil:
		return nil, f.allowNull()
	case t.isArray():
		return t.fromArray(value.(*types.Array))
	case t.Nested():
		return f.fromDocument(value)
	default:
		return t.fromScalar(value)
	}
}

func (f *Field) allowNull() error {
	if f.Required {
		return sqlerr.New(sqlerr.NotNullViolation, "null value in %q violates not-null constraint", f.Name)
	}
	return nil
}

func (t *Type) fromArray(a *types.Array) (_ any, err error) {
	if len(a.Dims) > 1 || len(a.Dims) == 1 && a.Dims[0].Lower != 1 {
		return nil, sqlerr.New(sqlerr.ArrayElementError, "type %s holds only arrays of one dimension that start at 1", t)
	}
	elems := make([]any, len(a.Elems))
	for i := 0; i < len(elems) && err == nil; i++ {
		elems[i], err = t.Fields[0].fromSQL(a.Elems[i])
	}
	return elems, err
}

func (t *Type) fromScalar(value types.Datum) (any, error) {
	if t.Kind == String {
		if text, ok := value.(string); ok {
			return text, nil
		}
		return string(t.As.Codec().AppendText(nil, value, textFormat())), nil
	}
	fits, code := true, sqlerr.NumericValueOutOfRange
	switch v := value.(type) {
	case int64:
		fits = t.Kind.holds(v)
	case numeric.Value:
		held, err := v.Constrain(t.Precision, t.Scale)
		if fits = err == nil && v.IsFinite() && held.Cmp(v) == 0; fits {
			return held, nil
		}
	case []byte:
		fits, code = t.Length == 0 || len(v) == t.Length, sqlerr.StringDataLengthMismatch
	case datetime.Time:
		fits, code = int64(v) < datetime.MicrosPerDay, sqlerr.DatetimeFieldOverflow
	case datetime.Date:
		fits, code = v.IsFinite(), sqlerr.DatetimeFieldOverflow
	case datetime.Timestamp:
		fits, code = v.IsFinite() && int64(v) <= math.MaxInt64+unixMicros, sqlerr.DatetimeFieldOverflow
	}
	if !fits {
		return nil, sqlerr.New(code, "type %s cannot hold the value %.80s exactly", t, t.Text(value))
	}
	return value, nil
}

// Text returns PostgreSQL's text for a stored scalar, in UTC and ISO style.
func (t *Type) Text(stored any) string {
	return string(t.own().Codec().AppendText(nil, stored, textFormat()))
}

// Parse reads a stored scalar from PostgreSQL's text for it. A timestamp without a zone is in UTC.
func (t *Type) Parse(text string) (any, error) {
	if t.Kind == String {
		return text, nil
	}
	value, err := t.own().Unconstrained().Codec().Parse(text, textFormat())
	if err != nil {
		return nil, err
	}
	return t.fromScalar(value)
}

// Compare orders two stored scalars.
func (t *Type) Compare() func(a, b any) int { return t.own().Unconstrained().Codec().Compare }
