package avro

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	lib "github.com/twmb/avro"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/sql/types"
)

// Schema is a registered schema.
type Schema struct {
	ID uint32
	// Kind is AVRO, JSON or PROTOBUF.
	Kind string
	// Fault says why the schema cannot be used.
	Fault error

	codec *lib.Schema
	// fields are those of a record. Any other type counts as a record with the one field "value".
	fields []lib.SchemaField
	bare   bool
	named  map[string]*lib.SchemaNode
}

const bareField = "value"

func (s *Schema) parse(cache *lib.SchemaCache, texts []string) (err error) {
	s.named = map[string]*lib.SchemaNode{}
	for _, text := range texts {
		if s.codec, err = cache.Parse(text); err != nil {
			return err
		}
		s.collect(s.codec.Root())
	}
	root := s.codec.Root()
	if record := s.plain(root); record.Type == "record" {
		s.fields = record.Fields
	} else {
		s.fields, s.bare = []lib.SchemaField{{Name: bareField, Type: *root}}, true
	}
	return nil
}

func (s *Schema) collect(n *lib.SchemaNode) {
	if n == nil {
		return
	} else if n.Name != "" {
		s.named[n.Name], s.named[n.Namespace+"."+n.Name] = n, n
	}
	s.collect(cmp.Or(n.Items, n.Values))
	for i := range n.Fields {
		s.collect(&n.Fields[i].Type)
	}
	for i := range n.Branches {
		s.collect(&n.Branches[i])
	}
}

// plain follows a name, and looks through a union with null. Any other union stays one.
func (s *Schema) plain(n *lib.SchemaNode) *lib.SchemaNode {
	if n == nil {
		return &lib.SchemaNode{}
	}
	for i, branch := range n.Branches {
		if branch.Type != "null" && (len(n.Branches) == 1 || len(n.Branches) == 2 && n.Branches[1-i].Type == "null") {
			return s.plain(&n.Branches[i])
		}
	}
	return cmp.Or(s.named[n.Type], n)
}

func fieldIn(fields []lib.SchemaField, name string) *lib.SchemaNode {
	for i := range fields {
		if fields[i].Name == name {
			return &fields[i].Type
		}
	}
	return nil
}

// sqlTypes goes by a logical type, or else by the type itself.
var sqlTypes = map[string]types.OID{
	"boolean": types.Bool, "int": types.Int4, "long": types.Int8, "float": types.Float4, "double": types.Float8,
	"string": types.Text, "enum": types.Text, "bytes": types.Bytea, "fixed": types.Bytea,
	"uuid": types.UUID, "date": types.Date, "time-millis": types.Time, "time-micros": types.Time, "duration": types.Interval,
	"timestamp-millis": types.Timestamptz, "timestamp-micros": types.Timestamptz, "timestamp-nanos": types.Timestamptz,
	"local-timestamp-millis": types.Timestamp, "local-timestamp-micros": types.Timestamp, "local-timestamp-nanos": types.Timestamp,
	"decimal": types.Numeric, "big-decimal": types.Numeric,
}

func (s *Schema) typeOf(n *lib.SchemaNode) types.Type {
	switch n = s.plain(n); {
	case n.LogicalType == "decimal" && n.Precision > 0 && n.Precision <= 1000:
		return types.NumericOf(n.Precision, n.Scale)
	case n.Type == "array":
		if elem := s.typeOf(n.Items); !elem.IsArray() && elem.OID != types.JSONB {
			return elem.Array()
		}
	}
	return types.Of(cmp.Or(sqlTypes[n.LogicalType], sqlTypes[n.Type], types.JSONB))
}

// Fields returns a column for each field.
func (s *Schema) Fields() []jsonrow.Field {
	keys, fields := make([]string, len(s.fields)), make([]jsonrow.Field, len(s.fields))
	for i, f := range s.fields {
		keys[i] = f.Name
	}
	for i, name := range cell.Names(keys) {
		fields[i] = jsonrow.Field{Name: name, Key: keys[i], Type: s.typeOf(&s.fields[i].Type)}
	}
	return fields
}

// avroTypes has those that are not written as strings.
var avroTypes = map[types.OID]string{
	types.Bool: `"boolean"`, types.Int2: `"int"`, types.Int4: `"int"`, types.Int8: `"long"`, types.Float4: `"float"`, types.Float8: `"double"`,
	types.Bytea: `"bytes"`, types.UUID: `{"type":"string","logicalType":"uuid"}`, types.Date: `{"type":"int","logicalType":"date"}`,
	types.Time: `{"type":"long","logicalType":"time-micros"}`, types.Timestamptz: `{"type":"long","logicalType":"timestamp-micros"}`,
	types.Timestamp: `{"type":"long","logicalType":"local-timestamp-micros"}`,
}

// SchemaFor returns the text of a schema that holds columns.
func SchemaFor(fields []jsonrow.Field) (string, error) {
	var parts []string
	for _, f := range fields {
		name, _ := json.Marshal(f.Key) // any text can be marshalled
		parts = append(parts, fmt.Sprintf(`{"name":%s,"type":%s,"default":null}`, name, avroType(f.Type)))
	}
	text := `{"type":"record","name":"Row","fields":[` + strings.Join(parts, ",") + "]}"
	_, err := lib.Parse(text)
	return text, err
}

func avroType(t types.Type) string {
	own := cmp.Or(avroTypes[t.OID], `"string"`)
	if precision, scale, ok := t.Digits(); ok && scale >= 0 && scale <= precision {
		own = fmt.Sprintf(`{"type":"bytes","logicalType":"decimal","precision":%d,"scale":%d}`, precision, scale)
	} else if t.IsArray() && t.Elem().OID != types.JSON && t.Elem().OID != types.JSONB {
		own = `{"type":"array","items":` + avroType(t.Elem()) + "}"
	}
	return `["null",` + own + "]"
}
