package tablemeta

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	ice "github.com/apache/iceberg-go"
	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// unixMicros is the Unix epoch as a datetime.Timestamp.
const unixMicros = int64(datetime.UnixEpoch) * datetime.MicrosPerDay

// storedOf converts one of the library's values. It returns nil if that is no value of t.
func storedOf(t *tablefile.Type, value any) any {
	switch v := value.(type) {
	case bool:
		return only(t.Kind == tablefile.Bool, v)
	case int:
		return counted(t, int64(v))
	case int32:
		return counted(t, int64(v))
	case int64:
		return counted(t, v)
	case ice.Time:
		return counted(t, int64(v))
	case ice.Timestamp:
		return counted(t, int64(v))
	case ice.TimestampNano:
		return counted(t, time.Unix(0, int64(v)).UnixMicro())
	case time.Time:
		return counted(t, v.UnixMicro())
	case ice.Date:
		if t.Kind == tablefile.LocalTimestamp { // the column has been promoted
			return only(max(v, -v) < 1e8, counted(t, int64(v)*datetime.MicrosPerDay))
		}
		return counted(t, int64(v))
	case float32:
		return storedOf(t, float64(v))
	case float64:
		return only(t.Kind == tablefile.Float32 || t.Kind == tablefile.Float64, v)
	case string:
		return only(t.Kind == tablefile.String, v)
	case []byte:
		if t.Kind == tablefile.UUID && len(v) == len(uuid.UUID{}) {
			return [16]byte(v)
		}
		return only(t.Kind == tablefile.Binary, v)
	case uuid.UUID:
		return only(t.Kind == tablefile.UUID, [16]byte(v))
	case [16]byte: // the library leaves a type as Avro has it where a partition has it twice
		return storedOf(t, v[:])
	case *big.Rat:
		parsed, err := t.Parse(v.FloatString(t.Scale))
		return only(t.Kind == tablefile.Decimal && err == nil, parsed)
	case ice.DecimalLiteral:
		return storedOf(t, ice.Decimal(v))
	case ice.Decimal:
		return only(t.Kind == tablefile.Decimal, numeric.New(v.Val.BigInt(), t.Scale))
	}
	return nil
}

func only(ok bool, value any) any {
	if !ok {
		return nil
	}
	return value
}

// counted returns the value of t that is n of its units from its origin.
func counted(t *tablefile.Type, n int64) any {
	switch t.Kind {
	case tablefile.Int16, tablefile.Int32, tablefile.Int64:
		return n
	case tablefile.Time:
		return datetime.Time(n)
	case tablefile.Date:
		day := datetime.Date(n + int64(datetime.UnixEpoch))
		return only(int64(day) == n+int64(datetime.UnixEpoch) && day.InRange(), day)
	case tablefile.Timestamp, tablefile.LocalTimestamp:
		instant := datetime.Timestamp(n + unixMicros)
		return only(int64(instant) < n && instant.InRange(), instant)
	default:
		return nil
	}
}

// literalOf converts a stored scalar that is not NULL.
func literalOf(t *tablefile.Type, stored any) ice.Literal {
	switch v := stored.(type) {
	case bool:
		return ice.BoolLiteral(v)
	case int64:
		if t.Kind == tablefile.Int64 {
			return ice.Int64Literal(v)
		}
		return ice.Int32Literal(v)
	case float64:
		if t.Kind == tablefile.Float64 {
			return ice.Float64Literal(v)
		}
		return ice.Float32Literal(v)
	case numeric.Value:
		return ice.DecimalLiteral{Val: decimal128.FromBigInt(v.Round(t.Scale).Coefficient()), Scale: t.Scale}
	case string:
		return ice.StringLiteral(v)
	case [16]byte:
		return ice.UUIDLiteral(v)
	case datetime.Date:
		return ice.DateLiteral(v - datetime.UnixEpoch)
	case datetime.Time:
		return ice.TimeLiteral(v)
	case datetime.Timestamp:
		return ice.TimestampLiteral(int64(v) - unixMicros)
	default:
		return ice.BinaryLiteral(stored.([]byte))
	}
}

// Transform returns the partition value of a stored one, or nil for NULL.
func Transform(transform ice.Transform, t *tablefile.Type, stored any) (any, error) {
	if stored == nil {
		return nil, nil
	}
	source := literalOf(t, stored)
	if micros, ok := source.(ice.TimestampLiteral); ok && transform == (ice.HourTransform{}) && int64(micros)/time.Hour.Microseconds() > math.MaxInt32 {
		return nil, sqlerr.New(sqlerr.DatetimeFieldOverflow, "no partition by hour can hold the value %s", t.Text(stored))
	}
	if result := transform.Apply(ice.Optional[ice.Literal]{Valid: true, Val: source}); result.Valid {
		return result.Val.Any(), nil
	} else if transform != (ice.VoidTransform{}) {
		return nil, sqlerr.Unsupported("writing to an Iceberg table that is partitioned by %s of a %s", transform, t)
	}
	return nil, nil
}

// AppendKey spells a partition value, or a stored scalar, so that equal ones have equal keys even across a promotion.
func AppendKey(key []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return append(key, 'n')
	case int64:
		return append(strconv.AppendInt(key, v, 10), ';')
	case string:
		return append(append(strconv.AppendInt(key, int64(len(v)), 10), '"'), v...)
	case []byte:
		return AppendKey(key, string(v))
	case float32:
		return AppendKey(key, float64(v))
	case numeric.Value:
		return append(v.Coefficient().Append(key, 10), ';')
	case ice.DecimalLiteral:
		return AppendKey(key, ice.Decimal(v))
	case ice.Decimal:
		return append(v.Val.BigInt().Append(key, 10), ';')
	case float64:
		return append(strconv.AppendFloat(key, v, 'g', -1, 64), ';')
	case *big.Rat:
		return AppendKey(key, v.String())
	case bool:
		return strconv.AppendBool(key, v)
	case time.Time:
		return AppendKey(key, v.UnixMicro())
	}
	return fmt.Appendf(key, "%d;", value)
}
