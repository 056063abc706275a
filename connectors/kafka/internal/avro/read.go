package avro

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	lib "github.com/twmb/avro"

	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// Unframe splits a value into its schema's id and its data.
func Unframe(value []byte) (id uint32, data []byte, ok bool) {
	if len(value) < 5 || value[0] != 0 {
		return 0, nil, false
	}
	return binary.BigEndian.Uint32(value[1:]), value[5:], true
}

// Reader turns records into JSON objects. One goroutine uses it.
type Reader struct {
	Registry *Registry
	// Current, unless nil, gives its defaults and aliases to the records that were written by other schemas.
	Current *Schema

	writers map[uint32]writer
	out     []byte
}

type writer struct {
	*Schema
	// evolved reads a record as one of the current schema. It may be nil.
	evolved *lib.Schema
}

// Read returns an object that is valid until the next call. A fault is the record's, and an error the registry's.
func (r *Reader) Read(ctx context.Context, value []byte) (object []byte, fault, err error) {
	id, data, ok := Unframe(value)
	if !ok {
		return nil, errors.New("the value does not start with the id of a schema"), nil
	}
	w, err := r.writer(ctx, id)
	if err != nil || w.Fault != nil {
		return nil, w.Fault, err
	}
	record, fault := decode(w.codec, data, w.bare)
	if fault != nil {
		return nil, fault, nil
	}
	r.out = w.appendMembers(append(r.out[:0], '{'), record, w.fields, nil)
	if w.evolved != nil {
		if evolved, fault := decode(w.evolved, data, r.Current.bare); fault == nil { // or else what was written is all there is
			for name := range record {
				delete(evolved, name)
			}
			r.out = r.Current.appendMembers(r.out, evolved, r.Current.fields, nil)
		}
	}
	r.out = append(r.out, '}')
	return r.out, nil, nil
}

func (r *Reader) writer(ctx context.Context, id uint32) (writer, error) {
	const remembered = 1000
	w, known := r.writers[id]
	if known {
		return w, nil
	} else if r.writers == nil || len(r.writers) == remembered {
		r.writers = map[uint32]writer{}
	}
	var err error
	if w.Schema, err = r.Registry.ByID(ctx, id); err != nil {
		return writer{Schema: &Schema{}}, err
	}
	if r.Current != nil && r.Current.Fault == nil && w.Fault == nil && r.Current.ID != id {
		w.evolved, _ = lib.Resolve(w.codec, r.Current.codec) // schemas that do not resolve are matched by name alone
	}
	r.writers[id] = w
	return w, nil
}

func decode(codec *lib.Schema, data []byte, bare bool) (map[string]any, error) {
	var value any
	if rest, err := codec.Decode(data, &value); err != nil {
		return nil, err
	} else if len(rest) > 0 {
		return nil, fmt.Errorf("the Avro record is followed by %d more bytes", len(rest))
	} else if bare {
		return map[string]any{bareField: value}, nil
	}
	record, _ := value.(map[string]any)
	return record, nil
}

// appendMembers appends those of a record with fields, or of a map with values, to an open object.
func (s *Schema) appendMembers(out []byte, members map[string]any, fields []lib.SchemaField, values *lib.SchemaNode) []byte {
	add := func(name string, node *lib.SchemaNode) {
		if value, given := members[name]; given {
			if out[len(out)-1] != '{' {
				out = append(out, ',')
			}
			out = s.appendJSON(append(jsonb.AppendQuoted(out, name), ':'), value, node)
		}
	}
	for i := range fields {
		add(fields[i].Name, &fields[i].Type)
	}
	if fields == nil {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			add(name, values)
		}
	}
	return out
}

func (s *Schema) appendJSON(out []byte, value any, n *lib.SchemaNode) []byte {
	switch n = s.plain(n); v := value.(type) {
	case nil:
		return append(out, "null"...)
	case bool, int32, int64:
		return fmt.Append(out, v)
	case float32:
		return appendFloat(out, float64(v), 32)
	case float64:
		return appendFloat(out, v, 64)
	case *big.Rat:
		scale, _ := v.FloatPrec()
		return append(out, v.FloatString(max(scale, n.Scale))...)
	case map[string]any:
		return append(s.appendMembers(append(out, '{'), v, n.Fields, n.Values), '}')
	case []any:
		out = append(out, '[')
		for i, elem := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = s.appendJSON(out, elem, n.Items)
		}
		return append(out, ']')
	}
	return jsonb.AppendQuoted(out, textOf(value, n.LogicalType))
}

func appendFloat(out []byte, f float64, bits int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return jsonb.AppendQuoted(out, strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(fmt.Sprint(f)))
	}
	return strconv.AppendFloat(out, f, 'g', -1, bits)
}

// textOf returns PostgreSQL's text for a value that is a string in JSON.
func textOf(value any, logical string) string {
	switch v := value.(type) {
	case []byte:
		return `\x` + hex.EncodeToString(v)
	case [16]byte:
		return uuid.UUID(v).String()
	case time.Duration:
		if v >= 0 && v < 24*time.Hour {
			return time.Time{}.Add(v).Format("15:04:05.999999")
		}
	case lib.Duration:
		return fmt.Sprintf("%d months %d days %d milliseconds", v.Months, v.Days, v.Milliseconds)
	case time.Time:
		layout, year, era := "-01-02T15:04:05.999999999-07:00", v.Year(), ""
		if logical == "date" {
			layout = "-01-02"
		} else if strings.HasPrefix(logical, "local") {
			layout = strings.TrimSuffix(layout, "-07:00")
		}
		if year < 1 {
			year, era = 1-year, " BC"
		}
		return fmt.Sprintf("%04d%s%s", year, v.Format(layout), era)
	}
	return fmt.Sprint(value)
}
