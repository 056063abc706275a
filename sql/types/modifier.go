package types

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/internal/checked"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// PostgreSQL's limits on modifiers.
const (
	maxNumericDigits = 1000
	maxStringLength  = 10 << 20
	maxSecondDigits  = 6
)

// anyPrecision fills the lower half of an interval's modifier that has only fields.
const anyPrecision = 0xffff

// WithModifiers returns the type that SQL spells name(args…). For interval, args are the grammar's: fields, precision.
func WithModifiers(oid OID, args []int) (Type, error) {
	if len(args) == 0 {
		return Of(oid), nil
	}
	var mod int32
	var err error
	switch scalar := Of(oid).Scalar().OID; scalar {
	case Numeric:
		mod, err = numericMod(args)
	case Varchar:
		mod, err = lengthMod("varchar", args)
	case Bpchar:
		mod, err = lengthMod("char", args)
	case Time:
		mod, err = precisionMod("TIME(%d)", args)
	case Timestamp:
		mod, err = precisionMod("TIMESTAMP(%d)", args)
	case Timestamptz:
		mod, err = precisionMod("TIMESTAMP(%d) WITH TIME ZONE", args)
	case Interval:
		mod, err = intervalMod(args)
	default:
		err = sqlerr.New(sqlerr.SyntaxError, `type modifier is not allowed for type "%s"`, scalar.Name())
		if !Of(scalar).HasValues() {
			err = sqlerr.Unsupported("type %s", scalar)
		}
	}
	return Type{OID: oid, Mod: mod}, err
}

func errModifier(format string, args ...any) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, format, args...)
}

func numericMod(args []int) (int32, error) {
	precision, scale := args[0], 0
	if len(args) > 1 {
		scale = args[1]
	}
	switch {
	case len(args) > 2:
		return 0, errModifier("invalid NUMERIC type modifier")
	case precision < 1 || precision > maxNumericDigits:
		return 0, errModifier("NUMERIC precision %d must be between 1 and %d", precision, maxNumericDigits)
	case scale < -maxNumericDigits || scale > maxNumericDigits:
		return 0, errModifier("NUMERIC scale %d must be between %d and %d", scale, -maxNumericDigits, maxNumericDigits)
	}
	return NumericOf(precision, scale).Mod, nil
}

func lengthMod(name string, args []int) (int32, error) {
	switch {
	case len(args) > 1:
		return 0, errModifier("invalid type modifier")
	case args[0] < 1:
		return 0, errModifier("length for type %s must be at least 1", name)
	case args[0] > maxStringLength:
		return 0, errModifier("length for type %s cannot exceed %d", name, maxStringLength)
	}
	return int32(args[0]) + modHeader, nil
}

func precisionMod(spelling string, args []int) (int32, error) {
	switch {
	case len(args) > 1:
		return 0, errModifier("invalid type modifier")
	case args[0] < 0:
		return 0, errModifier(spelling+" precision must not be negative", args[0])
	}
	return int32(min(args[0], maxSecondDigits)), nil
}

func intervalMod(args []int) (int32, error) {
	switch fields := datetime.Fields(args[0]); {
	case len(args) > 2 || !fields.Valid():
		return 0, errModifier("invalid INTERVAL type modifier")
	case len(args) == 2:
		precision, err := precisionMod("INTERVAL(%d)", args[1:])
		return int32(fields)<<16 | precision, err
	case fields == datetime.AllFields:
		return NoMod, nil
	default:
		return int32(fields)<<16 | anyPrecision, nil
	}
}

func intervalFields(mod int32) datetime.Fields { return datetime.Fields(mod>>16) & datetime.AllFields }

// Constrain applies the modifier to a non-NULL value. An explicit cast cuts a string that an assignment refuses.
func (t Type) Constrain(d Datum, explicit bool) (Datum, error) {
	if t.Mod < 0 {
		return d, nil
	}
	boxed := d
	switch d := d.(type) {
	case *Array:
		return t.Elem().constrainElems(d, explicit)
	case numeric.Value:
		if precision, scale, ok := t.Digits(); ok {
			fitted, err := d.Constrain(precision, scale)
			if err == nil && fitted == d {
				return boxed, nil // which saves an allocation
			}
			return fitted, err
		}
	case string:
		if length, ok := t.Length(); ok {
			return t.constrainString(d, length, explicit)
		}
	case datetime.Time:
		micros, err := roundMicros(int64(d), t.Mod)
		return datetime.Time(micros), err
	case datetime.Timestamp:
		if d.IsFinite() {
			micros, err := roundMicros(int64(d), t.Mod)
			if !datetime.Timestamp(micros).InRange() { // PostgreSQL makes a value here that it cannot read back
				return nil, errOutOfRange("timestamp")
			}
			return datetime.Timestamp(micros), err
		}
	case datetime.Interval:
		var err error
		d = intervalFields(t.Mod).Keep(d)
		d.Micros, err = roundMicros(d.Micros, t.Mod&anyPrecision)
		return d, err
	}
	return d, nil
}

func (t Type) constrainElems(array *Array, explicit bool) (_ Datum, err error) {
	elems := make([]Datum, len(array.Elems))
	for i, elem := range array.Elems {
		if elem == nil {
			continue
		}
		if elems[i], err = t.Constrain(elem, explicit); err != nil {
			return nil, err
		}
	}
	return &Array{Dims: array.Dims, Elems: elems}, nil
}

func (t Type) constrainString(s string, length int, explicit bool) (Datum, error) {
	count := utf8.RuneCountInString(s)
	if count < length && t.OID == Bpchar {
		return s + strings.Repeat(" ", length-count), nil
	}
	for ; count > length; count-- {
		last, size := utf8.DecodeLastRuneInString(s)
		if last != ' ' && !explicit {
			return nil, sqlerr.New(sqlerr.StringDataRightTruncation, "value too long for type %s", t)
		}
		s = s[:len(s)-size]
	}
	return s, nil
}

// roundMicros keeps so many digits of the seconds, with ties away from zero. Only an interval can overflow.
func roundMicros(micros int64, digits int32) (int64, error) {
	if digits >= maxSecondDigits {
		return micros, nil
	}
	var m checked.Math
	unit := int64(math.Pow10(int(maxSecondDigits - digits)))
	if micros < 0 {
		micros = m.Sub(micros, unit/2)
	} else {
		micros = m.Add(micros, unit/2)
	}
	if m.Overflow {
		return 0, errOutOfRange("interval")
	}
	return micros - micros%unit, nil
}

// constrainedCodec applies a type's modifier to what its codec reads.
type constrainedCodec struct {
	Codec
	typ Type
}

func (c constrainedCodec) Parse(text string, f *Format) (Datum, error) {
	return c.constrain(c.Codec.Parse(text, f))
}

func (c constrainedCodec) Decode(data []byte) (Datum, error) {
	return c.constrain(c.Codec.Decode(data))
}

func (c constrainedCodec) constrain(d Datum, err error) (Datum, error) {
	if err != nil {
		return nil, err
	}
	return c.typ.Constrain(d, false)
}
