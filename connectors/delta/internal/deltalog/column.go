package deltalog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// The keys of a column's metadata that keep a SQL type which Delta lacks. The first is Spark's.
const (
	charType     = "__CHAR_VARCHAR_TYPE_STRING"
	sqlType      = "pgweir.type"
	typeModifier = "pgweir.typmod"
)

// Declare returns a new column of a SQL type.
func Declare(name string, t types.Type, notNull bool) (Column, error) {
	scalar := t.Scalar()
	stored, known := tablefile.StoredAs(scalar)
	if !known {
		return Column{}, sqlerr.Unsupported("column %q of type %s in a Delta table", name, t).
			WithHint("Cast it to a type that Delta has, such as text, or numeric of at most %d digits.", tablefile.MaxPrecision)
	}
	field := tablefile.Field{Name: name, Type: stored, Required: notNull}
	if t.IsArray() {
		field.Type = group(tablefile.List, tablefile.Field{Type: stored})
	}
	c := ColumnOf(field)
	if length, limited := t.Length(); limited {
		c.Metadata[charType] = JSON(fmt.Sprintf("%s(%d)", map[types.OID]string{types.Varchar: "varchar", types.Bpchar: "char"}[t.OID], length))
	} else if !stored.SQL().Equal(scalar) {
		if c.Metadata[sqlType] = JSON(scalar.OID.String()); scalar.Mod != types.NoMod {
			c.Metadata[typeModifier] = JSON(scalar.Mod)
		}
	}
	return c, nil
}

// restoreType gives a column the SQL type that it was declared with, unless another writer has changed it since.
func (c *Column) restoreType(t *tablefile.Type) {
	var length int
	for pattern, oid := range map[string]types.OID{"varchar(%d)": types.Varchar, "char(%d)": types.Bpchar} {
		if _, err := fmt.Sscanf(c.Text(charType), pattern, &length); err == nil && t.Kind == tablefile.String && length > 0 && length <= 10<<20 {
			t.As = types.WithLength(oid, length)
		}
	}
	if t.Kind == tablefile.List {
		t = &t.Fields[0].Type
	}
	modifier := types.NoMod
	if c.Metadata[typeModifier] != nil {
		modifier = int32(c.number(typeModifier))
	}
	if declared, known := tablefile.Declared(c.Text(sqlType), modifier); known {
		if stored, _ := tablefile.StoredAs(declared); stored.String() == t.String() {
			t.As = declared
		}
	}
}

// ColumnOf spells a field for the log.
func ColumnOf(f tablefile.Field) Column {
	return Column{Name: f.Name, Type: spell(f.Type), Nullable: !f.Required, Metadata: map[string]json.RawMessage{}}
}

func spell(t tablefile.Type) json.RawMessage {
	switch t.Kind {
	case tablefile.Struct:
		n := nestedType{Type: "struct", Fields: []Column{}}
		for _, f := range t.Fields {
			n.Fields = append(n.Fields, ColumnOf(f))
		}
		return JSON(n)
	case tablefile.List:
		return JSON(nestedType{Type: "array", ElementType: spell(t.Fields[0].Type), ContainsNull: new(!t.Fields[0].Required)})
	case tablefile.Map:
		return JSON(nestedType{Type: "map", KeyType: spell(t.Fields[0].Type), ValueType: spell(t.Fields[1].Type), ValueContainsNull: new(!t.Fields[1].Required)})
	}
	return JSON(t.String())
}

// AddColumn appends a column whose type holds no struct. Under column mapping it gets an id and a physical name.
func (m *Metadata) AddColumn(c Column) error {
	columns := m.Columns()
	if i := slices.IndexFunc(columns, func(other Column) bool { return strings.EqualFold(other.Name, c.Name) }); i >= 0 {
		return sqlerr.New(sqlerr.DuplicateColumn, "column %q already exists", columns[i].Name).WithDetail("The names of a Delta table's columns ignore case.")
	}
	if mode := strings.ToLower(m.Configuration[MappingMode]); mode == "name" || mode == "id" {
		id, _ := strconv.Atoi(m.Configuration[MaxColumnID]) // a new table has none
		for _, other := range columns {
			id = max(id, other.number(mappedID))
		}
		m.Configuration[MaxColumnID] = strconv.Itoa(id + 1)
		c.Metadata[mappedID], c.Metadata[mappedName] = JSON(id+1), JSON("col-"+uuid.NewString())
	}
	m.SetColumns(append(columns, c))
	return nil
}

// Needs returns the features that a table with this metadata must support.
func (m *Metadata) Needs() (names []string) {
	mode := strings.ToLower(m.Configuration[MappingMode])
	for name, needed := range map[string]bool{
		"appendOnly": m.Enabled(AppendOnly), "deletionVectors": m.Enabled(DeletionVectors), "changeDataFeed": m.Enabled(ChangeDataFeed),
		"inCommitTimestamp": m.Enabled(InCommitTimestamps), "columnMapping": mode == "name" || mode == "id",
		"checkConstraints": len(m.Constraints()) > 0,
		"timestampNtz":     slices.ContainsFunc(m.Columns(), func(c Column) bool { return strings.Contains(string(c.Type), `"timestamp_ntz"`) }),
	} {
		if needed {
			names = append(names, name)
		}
	}
	return names
}

// Constraints returns the CHECK constraints by name, in Spark's SQL.
func (m *Metadata) Constraints() map[string]string {
	constraints := map[string]string{}
	for key, condition := range m.Configuration {
		if len(key) > len(ConstraintPrefix) && strings.EqualFold(key[:len(ConstraintPrefix)], ConstraintPrefix) {
			constraints[key[len(ConstraintPrefix):]] = condition
		}
	}
	return constraints
}
