package sqlite

import (
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

func (s *source) Decoder(t types.Type, origin string) func(driver.Value) (types.Datum, error) {
	return func(stored driver.Value) (types.Datum, error) {
		if value, fits := convert(stored, t); fits {
			return value, nil
		}
		return nil, s.misfit(stored, t, origin)
	}
}

const misfitHint = "SQLite does not enforce declared types. Correct the value, or read it through a view that casts it."

func (s *source) misfit(stored any, t types.Type, origin string) *sqlerr.Error {
	s.Refresh() // The table may have been made anew, with other types.
	return sqlerr.New(sqlerr.DataException, `%s of catalog "%s" holds %s, which does not fit type %s`,
		sqldb.ColumnCalled(origin), s.name, describe(stored), t).WithHint(misfitHint)
}

// convert turns a stored int64, float64, string or []byte into a value of t, if it stands for exactly one.
func convert(stored any, t types.Type) (types.Datum, bool) {
	switch t.OID {
	case types.Int8, types.Int4, types.Int2:
		n, ok := stored.(int64)
		unused := 64 - 8*t.OID.Size()
		return n, ok && n<<unused>>unused == n
	case types.Float8:
		if n, ok := stored.(int64); ok {
			return float64(n), int64(float64(n)) == n
		}
		f, ok := stored.(float64)
		return f, ok
	case types.Text, types.Varchar:
		s, ok := stored.(string)
		return stored, ok && utf8.ValidString(s) && !strings.Contains(s, "\x00")
	case types.Bytea:
		if s, ok := stored.(string); ok {
			return []byte(s), true
		}
		b, ok := stored.([]byte)
		return b, ok
	case types.Bool:
		return toBool(stored)
	case types.Numeric:
		return toNumeric(stored, t)
	case types.Timestamp, types.Timestamptz:
		return toTimestamp(stored)
	case types.Date:
		ts, ok := toTimestamp(stored)
		return datetime.Date(ts / datetime.MicrosPerDay), ok && ts%datetime.MicrosPerDay == 0
	}
	return nil, false
}

func toBool(stored any) (value, ok bool) {
	switch v := stored.(type) {
	case int64:
		return v == 1, v == 0 || v == 1
	case string:
		value, err := strconv.ParseBool(v)
		return value, err == nil
	}
	return false, false
}

func toNumeric(stored any, t types.Type) (types.Datum, bool) {
	var spellings []string
	switch v := stored.(type) {
	case int64:
		spellings = []string{strconv.FormatInt(v, 10)}
	case float64:
		// SQLite keeps decimals as floats, in which 15 digits are certain: 0.1 + 0.2 stands for 0.30.
		spellings = []string{strconv.FormatFloat(v, 'g', -1, 64), strconv.FormatFloat(v, 'g', 15, 64)}
	case string:
		spellings = []string{v}
	}
	for _, text := range spellings {
		n, err := numeric.Parse(text)
		if err != nil {
			break
		}
		if fitted, err := t.Constrain(n, false); err == nil && n.Cmp(fitted.(numeric.Value)) == 0 {
			return fitted, true
		}
	}
	return nil, false
}

// toTimestamp reads the text forms of SQLite's date functions, and like them turns a zone into UTC.
// A number could count days, seconds or milliseconds.
func toTimestamp(stored any) (datetime.Timestamp, bool) {
	text, _ := stored.(string)
	text = strings.Replace(text, "T", " ", 1)
	for _, layout := range [...]string{
		time.DateOnly, time.DateTime, time.DateTime + "Z07:00", "2006-01-02 15:04", "2006-01-02 15:04Z07:00", time.DateTime + "Z07",
	} {
		if t, err := time.Parse(layout, text); err == nil {
			return datetime.Timestamp(t.Round(time.Microsecond).UnixMicro() + int64(datetime.UnixEpoch)*datetime.MicrosPerDay), true
		}
	}
	return 0, false
}

func describe(stored any) string {
	switch v := stored.(type) {
	case string:
		return fmt.Sprintf("the text %.60q", v)
	case []byte:
		return "a blob"
	}
	return fmt.Sprintf("the number %v", stored)
}
