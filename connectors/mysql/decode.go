package mysql

import (
	"bytes"
	"database/sql/driver"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// decoder reads what the driver has parsed, or else the server's text. It returns the kind of fault that it finds.
type decoder func(driver.Value) (types.Datum, fault)

const misfit fault = "misfit"

func (s *source) Decoder(t types.Type, origin string) func(driver.Value) (types.Datum, error) {
	decode := decoderOf(t)
	return func(value driver.Value) (types.Datum, error) {
		datum, found := decode(value)
		switch {
		case found == "":
			return datum, nil
		case found == zeroDate && s.zeroDatesAreNull:
			return nil, nil
		}
		return nil, s.unreadable(found, origin)
	}
}

func unless(ok bool, f fault) fault {
	if ok {
		return ""
	}
	return f
}

func decoderOf(t types.Type) decoder {
	switch t.OID {
	case types.Bool:
		return func(value driver.Value) (types.Datum, fault) {
			n, ok := integerOf(value)
			return n == 1, unless(ok && (n == 0 || n == 1), notBoolean)
		}
	case types.Int2, types.Int4, types.Int8:
		unused := 64 - 8*t.OID.Size()
		return func(value driver.Value) (types.Datum, fault) {
			n, ok := integerOf(value)
			return n, unless(ok && n<<unused>>unused == n, misfit)
		}
	case types.Float4, types.Float8:
		return func(value driver.Value) (types.Datum, fault) {
			f, ok := value.(float64)
			if !ok {
				var err error
				f, err = strconv.ParseFloat(string(textOf(value)), 64)
				ok = err == nil
			}
			if t.OID == types.Float4 {
				f = float64(float32(f))
			}
			return f, unless(ok && !math.IsInf(f, 0), misfit)
		}
	case types.Bytea:
		return func(value driver.Value) (types.Datum, fault) { return append([]byte{}, textOf(value)...), "" }
	case types.Date, types.Timestamp, types.Timestamptz:
		return func(value driver.Value) (types.Datum, fault) {
			at, found := timestampOf(textOf(value))
			if t.OID == types.Date && found == "" {
				return datetime.Date(at / datetime.MicrosPerDay), unless(at%datetime.MicrosPerDay == 0, misfit)
			}
			return at, found
		}
	}
	codec, format, unparsed := t.Codec(), types.DefaultFormat(), misfit
	if t.OID == types.Time {
		unparsed = longTime
	}
	return func(value driver.Value) (types.Datum, fault) {
		text := textOf(value)
		if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			return nil, notText
		}
		datum, err := codec.Parse(string(text), format)
		return datum, unless(err == nil && (t.OID != types.Time || text[0] != '-'), unparsed)
	}
}

func textOf(value driver.Value) []byte {
	switch v := value.(type) {
	case []byte:
		return v
	case int64:
		return strconv.AppendInt(nil, v, 10)
	case float64:
		return strconv.AppendFloat(nil, v, 'g', -1, 64)
	case float32:
		return strconv.AppendFloat(nil, float64(v), 'g', -1, 32)
	}
	return nil
}

func integerOf(value driver.Value) (int64, bool) {
	if n, ok := value.(int64); ok {
		return n, true
	}
	n, err := strconv.ParseInt(string(textOf(value)), 10, 64)
	return n, err == nil
}

// timestampOf reads YYYY-MM-DD, with or without a time of day. The server's dates may have any day of any month.
func timestampOf(text []byte) (datetime.Timestamp, fault) {
	const shape = "0000-00-00 00:00:00.000000"
	if len(text) < len(time.DateOnly) || len(text) > len(shape) {
		return 0, misfit
	}
	var fields [7]int
	for i, field := 0, 0; i < len(shape); i++ {
		c := shape[i]
		if i < len(text) {
			c = text[i]
		}
		if shape[i] != '0' && c == shape[i] {
			field++
		} else if shape[i] != '0' || c < '0' || c > '9' {
			return 0, misfit
		} else {
			fields[field] = fields[field]*10 + int(c-'0')
		}
	}
	at := time.Date(fields[0], time.Month(fields[1]), fields[2], fields[3], fields[4], fields[5], fields[6]*1000, time.UTC)
	return datetime.FromTime(at), unless(fields[0] > 0 && int(at.Month()) == fields[1], zeroDate)
}
