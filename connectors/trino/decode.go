package trino

import (
	"database/sql/driver"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// rows are a query's values in the types that the planner expects.
type rows struct {
	*query
	origins  []string
	decoders []decoder
	row      []types.Datum
}

// decoder reads a value of the driver that is not NULL, and reports whether it fits.
type decoder func(driver.Value) (types.Datum, bool)

func newRows(running *query, q dialect.Query) *rows {
	r := &rows{query: running, origins: q.Origins, row: make([]types.Datum, len(q.Columns))}
	for _, t := range q.Columns {
		r.decoders = append(r.decoders, decoderOf(t))
	}
	return r
}

func (r *rows) AppendNext(b *batch.Builder) error {
	if err := r.fetch(); err != nil {
		return err
	}
	for i, value := range r.values {
		fits := true
		if r.row[i] = nil; value != nil {
			r.row[i], fits = r.decoders[i](value)
		}
		if !fits {
			return r.misfit(value, sqldb.ColumnCalled(r.origins[i]))
		}
	}
	return b.Append(r.row)
}

func (r *rows) misfit(value driver.Value, column string) error {
	if text := fmt.Sprint(value); strings.Contains(text, "\x00") || strings.Contains(text, `\u0000`) {
		return sqlerr.New(sqlerr.CharacterNotInRepertoire, `%s of catalog "%s" holds text with a NUL character`, column, r.source.name)
	}
	r.source.Refresh()
	return sqlerr.New(sqlerr.DataException, `%s of catalog "%s" holds a value that does not fit its type`, column, r.source.name).
		WithHint("The table may have just changed. Run the statement again.")
}

func decoderOf(t types.Type) decoder {
	switch t.OID {
	case types.Bool:
		return as(func(b bool) (types.Datum, bool) { return b, true })
	case types.Int2, types.Int4, types.Int8:
		unused := 64 - 8*t.OID.Size()
		return as(func(n int64) (types.Datum, bool) { return n, n<<unused>>unused == n })
	case types.Float4:
		return as(func(f float64) (types.Datum, bool) { return float64(float32(f)), true })
	case types.Float8:
		return as(func(f float64) (types.Datum, bool) { return f, true })
	case types.Bytea:
		return as(func(b []byte) (types.Datum, bool) { return append([]byte{}, b...), true })
	case types.Date:
		return as(func(at time.Time) (types.Datum, bool) {
			return datetime.Date(datetime.FromTime(at) / datetime.MicrosPerDay), true
		})
	case types.Time:
		return as(func(at time.Time) (types.Datum, bool) {
			return datetime.Time(at.Sub(at.Truncate(24 * time.Hour)).Microseconds()), true
		})
	case types.Timestamp, types.Timestamptz:
		return as(func(at time.Time) (types.Datum, bool) { return datetime.FromTime(at), true })
	case types.JSONB:
		parse := parserOf(t)
		return func(value driver.Value) (types.Datum, bool) {
			if text, ok := value.(string); ok {
				return parse(text)
			}
			text, _ := json.Marshal(forJSON(value)) // a failure leaves no text, which is no JSON
			return parse(string(text))
		}
	}
	if t.IsArray() {
		return as(arrayDecoder(t.Elem()))
	}
	return as(parserOf(t))
}

func as[T any](decode func(T) (types.Datum, bool)) decoder {
	return func(value driver.Value) (types.Datum, bool) {
		if typed, ok := value.(T); ok {
			return decode(typed)
		}
		return nil, false
	}
}

func parserOf(t types.Type) func(string) (types.Datum, bool) {
	codec, format := t.Codec(), types.DefaultFormat()
	return func(text string) (types.Datum, bool) {
		datum, err := codec.Parse(text, format)
		if err == nil {
			datum, err = t.Constrain(datum, false) // which pads a char(n)
		}
		return datum, err == nil && !strings.Contains(text, "\x00")
	}
}

// arrayDecoder takes the elements as they stand in the protocol's JSON.
func arrayDecoder(elem types.Type) func([]any) (types.Datum, bool) {
	parse := parserOf(elem)
	return func(values []any) (types.Datum, bool) {
		elems, fits := make([]types.Datum, len(values)), true
		for i := 0; i < len(values) && fits; i++ {
			if values[i] != nil {
				elems[i], fits = parse(fmt.Sprint(values[i]))
			}
		}
		return types.NewArray(elems), fits
	}
}

// forJSON converts a nested value that Trino cannot cast to JSON itself.
func forJSON(value any) any {
	switch v := value.(type) {
	case trino.Row:
		fields := make(map[string]any, v.Len())
		for i := range v.Len() {
			fields[v.Name(i)] = forJSON(v.Value(i))
		}
		return fields
	case map[string]any:
		for key := range v {
			v[key] = forJSON(v[key])
		}
	case []any:
		for i := range v {
			v[i] = forJSON(v[i])
		}
	case []byte:
		return `\x` + hex.EncodeToString(v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return string(types.Of(types.Float8).Codec().AppendText(nil, v, types.DefaultFormat()))
		}
	}
	return value
}
