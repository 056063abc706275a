package iceberg

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// declaration is a table's definition, with what it has to remember of its SQL types.
type declaration struct {
	registry.Definition
	columns
}

// columns are those of a schema in the making.
type columns struct {
	fields []ice.NestedField
	// sqlTypes has the value of each new column's type property, by its name.
	sqlTypes map[string]string
	lastID   int
}

func (c *columns) nextID() int {
	c.lastID++
	return c.lastID
}

func (c *columns) add(work catalog.Work, column ddl.Column) (err error) {
	switch {
	case column.Numbering != "":
		return sqlerr.Unsupported("a serial or identity column in an Iceberg table")
	case column.Default != nil:
		return sqlerr.Unsupported("declaring a default for a column of an Iceberg table")
	case column.Generated != nil:
		return sqlerr.Unsupported("a generated column in an Iceberg table")
	}
	f := ice.NestedField{ID: c.nextID(), Name: column.Name, Required: column.NotNull, Doc: column.Comment}
	if f.Type, c.sqlTypes[f.Name], err = tablemeta.Declare(f.Name, column.Type, c.nextID); err != nil {
		return err
	}
	opentable.NoteFixedScale(work, column)
	c.fields = append(c.fields, f)
	return nil
}

// typeProperties takes the schema as the catalog has numbered it.
func (c *columns) typeProperties(schema *ice.Schema) map[string]string {
	properties := map[string]string{}
	for _, f := range schema.Fields() {
		if value := c.sqlTypes[f.Name]; value != "" {
			properties[tablemeta.TypeProperty+strconv.Itoa(f.ID)] = value
		}
	}
	return properties
}

func nextSchemaID(state *tablemeta.State) (id int) {
	for _, schema := range state.Schemas() {
		id = max(id, schema.ID+1)
	}
	return id
}

// declare reads CREATE TABLE. Its ids follow those of the table that it replaces, unless that is nil.
func declare(work catalog.Work, s *ddl.CreateTable, old *tablemeta.State) (d declaration, err error) {
	switch {
	case s.Using != "" && s.Using != typeName:
		return d, sqlerr.New(sqlerr.UndefinedObject, "access method %q does not exist", s.Using)
	case len(s.Indexes) > 0:
		return d, sqlerr.Unsupported("copying an index to an Iceberg table")
	case len(s.Constraints) > 0:
		return d, unsupportedConstraint(s.Constraints[0])
	case len(s.Columns) == 0:
		return d, sqlerr.New(sqlerr.InvalidTableDefinition, "an Iceberg table needs a column")
	}
	schemaID, lastPartitionID := 0, ice.PartitionDataIDStart-1
	if d.sqlTypes = (map[string]string{}); old != nil {
		if d.lastID, schemaID = old.LastColumnID(), nextSchemaID(old); old.LastPartitionSpecID() != nil {
			lastPartitionID = max(lastPartitionID, *old.LastPartitionSpecID())
		}
	}
	for _, c := range s.Columns {
		if err := d.add(work, c); err != nil {
			return d, err
		}
	}
	d.Schema, d.Location = ice.NewSchema(schemaID, d.fields...), s.Options[locationOption]
	if d.Properties, err = propertiesOf(s.Options); err != nil {
		return d, err
	}
	d.Spec, err = parseSpec(s.Options[partitionOption], d.fields, lastPartitionID)
	return d, err
}

func unsupportedConstraint(c ddl.Constraint) error {
	return sqlerr.Unsupported("a %s constraint on an Iceberg table", c.Kind).WithDetail("Other writers of the table would not enforce it.")
}

// propertiesOf takes any name with a dot for a table property.
func propertiesOf(options map[string]string) (ice.Properties, error) {
	properties, modes := ice.Properties{}, []string{"copy-on-write", "merge-on-read"}
	choices := map[string][]string{
		icetable.PropertyFormatVersion: {"1", "2", "3"}, "write.delete.mode": modes, "write.update.mode": modes, "write.merge.mode": modes,
		"write.format.default": {"parquet"},
	}
	for _, key := range slices.Sorted(maps.Keys(options)) {
		value := options[key]
		if key == versionOption {
			key = icetable.PropertyFormatVersion
		}
		switch valid := choices[key]; {
		case key == locationOption || key == partitionOption:
		case valid != nil && !slices.Contains(valid, value):
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "invalid value %q of the table property %s", value, key).
				WithHint("It must be one of: %s.", strings.Join(valid, ", "))
		case valid == nil && key != commentProperty && (!strings.Contains(key, ".") || strings.HasPrefix(key, "pgweir.")):
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized parameter %q", key).
				WithHint(`An Iceberg table takes %s, %s, %s, and table properties such as "write.delete.mode".`, locationOption, partitionOption, versionOption)
		default:
			properties[key] = value
		}
	}
	return properties, nil
}
