package iceberg

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// The options of CREATE TABLE that are no table properties.
const (
	locationOption  = "location"
	partitionOption = "partitioned_by"
	versionOption   = "format_version"
)

func (v *view) createTable(ctx context.Context, work catalog.Work, s *ddl.CreateTable) error {
	tx, name := v.tx, nameOf(s.Name)
	if existing, err := v.find(ctx, s.Name); err != nil {
		return err
	} else if existing != nil {
		return sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", s.Name.Table)
	} else if err := tx.registry.CheckName(name.Table); err != nil {
		return err
	}
	if names, err := v.Namespaces(ctx); err != nil { // the name may have been resolved by an older listing
		return err
	} else if !slices.Contains(names, name.Namespace) {
		return sqlerr.New(sqlerr.InvalidSchemaName, "schema %q does not exist", name.Namespace)
	}
	if slices.Contains(tx.Now().dropped, name) {
		if old, err := tx.registry.Load(ctx, name); err != nil {
			return err
		} else if old != nil {
			return tx.replace(ctx, work, s, old)
		}
	}
	d, err := declare(work, s, nil)
	if err != nil {
		return err
	}
	if slices.Contains(tx.Now().made, name.Namespace) && !slices.Contains(tx.tentative, name.Namespace) {
		if err := tx.registry.CreateNamespace(ctx, name.Namespace); err != nil {
			return err
		}
		tx.tentative = append(tx.tentative, name.Namespace)
	}
	staged, err := tx.registry.Stage(ctx, name, d.Definition)
	if err == nil {
		err = staged.CheckSpec()
	}
	if err != nil {
		return err
	}
	t, err := tx.starting(ctx, work, s.Name, staged, false)
	if err != nil {
		return err
	}
	return t.created(ctx, work, change{updates: propertyUpdates(d.typeProperties(staged.CurrentSchema()), nil)})
}

// starting begins the change that makes a table from a state.
func (tx *transaction) starting(ctx context.Context, work catalog.Work, name plan.TableName, state *tablemeta.State, lock bool) (*openTable, error) {
	snapshot, err := state.Current()
	if err != nil {
		return nil, err
	}
	t := (&openTable{tx: tx, name: name, seen: tx.Now().draft}).showing(snapshot)
	return t, t.begin(ctx, work, lock)
}

func (t *openTable) created(ctx context.Context, work catalog.Work, c change) error {
	c.statement = "CREATE TABLE"
	err := t.apply(ctx, work, c)
	if err == nil {
		t.tx.Update(func(p *pending) { p.dropped = held.Without(p.dropped, nameOf(t.name)) })
	}
	return err
}

// replace makes DROP and CREATE one commit, in which the new table continues the history of the old.
func (tx *transaction) replace(ctx context.Context, work catalog.Work, s *ddl.CreateTable, old *tablemeta.State) error {
	t, err := tx.starting(ctx, work, s.Name, old, true)
	if err != nil {
		return err
	}
	d, err := declare(work, s, old)
	if err != nil {
		return err
	} else if d.Location != "" && lakepath.Canonical(d.Location) != lakepath.Canonical(t.Location()) {
		return sqlerr.Unsupported("dropping an Iceberg table and creating it at another location in one transaction")
	}
	c := change{exclusive: true}
	if version, given := d.Properties[icetable.PropertyFormatVersion]; given {
		number, _ := strconv.Atoi(version) // declare has checked it
		c.updates = append(c.updates, icetable.NewUpgradeFormatVersionUpdate(number))
		delete(d.Properties, icetable.PropertyFormatVersion)
	}
	maps.Copy(d.Properties, d.typeProperties(d.Schema))
	c.updates = slices.Concat(c.updates, []icetable.Update{
		icetable.NewAddSchemaUpdate(d.Schema), icetable.NewSetCurrentSchemaUpdate(-1),
		icetable.NewAddPartitionSpecUpdate(&d.Spec, false), icetable.NewSetDefaultSpecUpdate(-1),
		icetable.NewAddSortOrderUpdate(new(icetable.UnsortedSortOrder)), icetable.NewSetDefaultSortOrderUpdate(-1),
	}, propertyUpdates(d.Properties, held.Without(slices.Sorted(maps.Keys(old.Properties())), tablemeta.FormerLocations)))
	if c.Removes, err = t.snapshot.Entries(ctx); err != nil {
		return err
	}
	t.committed = old
	return t.created(ctx, work, c)
}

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
	if column.Type.Scalar().Equal(types.Of(types.Numeric)) {
		work.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "column %q is stored as decimal(38,%d), and keeps no trailing zeros", f.Name, tablefile.UnconstrainedScale).
			WithHint("Give it a precision and a scale, as in numeric(20,2)."))
	}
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
