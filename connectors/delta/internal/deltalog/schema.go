package deltalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Schema is a table's columns. It is shared, so never change it.
type Schema struct {
	Fields []tablefile.Field
	// Columns has the declaration of each field.
	Columns []Column
	// Partition has the indexes of the partition columns.
	Partition []int
	// Mapping is the column mapping mode: name, id, or empty.
	Mapping string
	// NestedInvariant says that a field inside a column has an invariant.
	NestedInvariant bool

	miscounted map[string]bool
}

// Column is a column or a struct's field as the log spells it.
type Column struct {
	Name     string                     `json:"name"`
	Type     json.RawMessage            `json:"type"`
	Nullable bool                       `json:"nullable"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// The keys of a column's metadata.
const (
	mappedID   = "delta.columnMapping.id"
	mappedName = "delta.columnMapping.physicalName"
	Invariant  = "delta.invariants"
)

// Text returns a string of the column's metadata, or an empty one.
func (c *Column) Text(key string) (text string) {
	_ = json.Unmarshal(c.Metadata[key], &text) // there may be none
	return text
}

// StoredName returns the name that the column has in files, and keeps when it is renamed.
func (c *Column) StoredName() string { return cmp.Or(c.Text(mappedName), c.Name) }

func (c *Column) number(key string) (n int) {
	_ = json.Unmarshal(c.Metadata[key], &n) // there may be none
	return n
}

// nestedType is a struct, an array or a map.
type nestedType struct {
	Type              string          `json:"type"`
	Fields            []Column        `json:"fields,omitzero"`
	ElementType       json.RawMessage `json:"elementType,omitempty"`
	ContainsNull      *bool           `json:"containsNull,omitempty"`
	KeyType           json.RawMessage `json:"keyType,omitempty"`
	ValueType         json.RawMessage `json:"valueType,omitempty"`
	ValueContainsNull *bool           `json:"valueContainsNull,omitempty"`
}

// Copy returns metadata that may be changed, and whose lists and maps do not encode as null.
func (m *Metadata) Copy() *Metadata {
	c := *m
	c.Configuration, c.Format.Options, c.PartitionColumns = map[string]string{}, map[string]string{}, append([]string{}, m.PartitionColumns...)
	maps.Copy(c.Configuration, m.Configuration)
	maps.Copy(c.Format.Options, m.Format.Options)
	return &c
}

// Columns returns the declarations of all columns, or nil if they do not parse.
func (m *Metadata) Columns() []Column {
	var top nestedType
	if json.Unmarshal([]byte(m.SchemaString), &top) != nil {
		return nil
	}
	return top.Fields
}

// SetColumns replaces the schema.
func (m *Metadata) SetColumns(columns []Column) {
	m.SchemaString = string(JSON(nestedType{Type: "struct", Fields: columns}))
}

func parseSchema(root storage.Path, p *Protocol, m *Metadata) (*Schema, error) {
	if err := p.CheckRead(root.String()); err != nil {
		return nil, err
	}
	s := &Schema{miscounted: map[string]bool{}}
	if mode := strings.ToLower(m.Configuration[MappingMode]); mode != "none" && p.Has("columnMapping") {
		s.Mapping = mode
	}
	switch provider := cmp.Or(m.Format.Provider, "parquet"); {
	case !strings.EqualFold(provider, "parquet"):
		return nil, sqlerr.Unsupported("the Delta table %s, whose files are %s,", root, provider)
	case s.Mapping != "" && s.Mapping != "name" && s.Mapping != "id":
		return nil, sqlerr.Unsupported("the Delta table %s, whose column mapping mode is %q,", root, s.Mapping)
	case m.Columns() == nil:
		return nil, corrupt(root.Join(Folder), "its schema does not parse")
	}
	var err error
	if s.Fields, s.Columns, err = s.fields(m.Columns()); sqlerr.Is(err, sqlerr.FeatureNotSupported) {
		return nil, sqlerr.From(err).WithDetail("The Delta table is %s.", root)
	} else if err != nil {
		return nil, corrupt(root.Join(Folder), "its schema: %v", err)
	}
	s.noteMiscounted(s.Fields, false)
	for _, name := range m.PartitionColumns {
		i := s.Find(name)
		if i < 0 || s.Fields[i].Type.Nested() {
			return nil, corrupt(root.Join(Folder), "its schema lacks the partition column %q", name)
		}
		s.Partition = append(s.Partition, i)
	}
	return s, nil
}

// Find returns the index of a column, or -1. Delta's names ignore case.
func (s *Schema) Find(name string) int {
	return slices.IndexFunc(s.Fields, func(f tablefile.Field) bool { return strings.EqualFold(f.Name, name) })
}

// fields leaves out the columns of type void, as the protocol recommends.
func (s *Schema) fields(columns []Column) (fields []tablefile.Field, kept []Column, err error) {
	for _, c := range columns {
		if string(c.Type) == `"void"` {
			continue
		}
		f := tablefile.Field{Name: c.Name, Required: !c.Nullable}
		if f.Type, err = s.typeOf(c.Type); err != nil {
			return nil, nil, err
		}
		c.restoreType(&f.Type)
		if s.Mapping != "" {
			f.Stored, f.ID, f.MatchID = []string{c.StoredName()}, c.number(mappedID), s.Mapping == "id"
		}
		fields, kept = append(fields, f), append(kept, c)
	}
	return fields, kept, nil
}

func (s *Schema) typeOf(spelled json.RawMessage) (t tablefile.Type, err error) {
	var name string
	if json.Unmarshal(spelled, &name) == nil {
		return scalarType(name)
	}
	var n nestedType
	if err := json.Unmarshal(spelled, &n); err != nil {
		return t, err
	}
	part := func(name string, spelled json.RawMessage, nullable *bool) {
		f := tablefile.Field{Name: name, Required: nullable != nil && !*nullable}
		if err == nil {
			f.Type, err = s.typeOf(spelled)
		}
		t.Fields = append(t.Fields, f)
	}
	switch n.Type {
	case "struct":
		t.Kind = tablefile.Struct
		t.Fields, _, err = s.fields(n.Fields)
		s.NestedInvariant = s.NestedInvariant || slices.ContainsFunc(n.Fields, func(c Column) bool { return c.Text(Invariant) != "" })
	case "array":
		t.Kind = tablefile.List
		part("element", n.ElementType, n.ContainsNull)
	case "map":
		t.Kind = tablefile.Map
		part("key", n.KeyType, new(false))
		part("value", n.ValueType, n.ValueContainsNull)
	default:
		err = sqlerr.Unsupported("the Delta type %q", n.Type)
	}
	return t, err
}

// scalarType reads the name of a primitive type.
func scalarType(name string) (tablefile.Type, error) {
	t := tablefile.Type{Kind: tablefile.Decimal, Precision: 10}
	_, err := fmt.Sscanf(strings.ReplaceAll(name, " ", ""), "decimal(%d,%d)", &t.Precision, &t.Scale)
	if name == "decimal" || err == nil && tablefile.IsDecimal(t.Precision, t.Scale) {
		return t, nil
	}
	for kind := tablefile.Bool; kind < tablefile.Struct; kind++ {
		if t = (tablefile.Type{Kind: kind}); t.String() == name && kind != tablefile.Decimal && kind != tablefile.UUID && kind != tablefile.Time {
			return t, nil
		}
	}
	if name == "variant" {
		return t, sqlerr.Unsupported("a column of the Delta feature variantType")
	}
	return t, sqlerr.Unsupported("the Delta type %q", name)
}
