package delta

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/sparksql"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func newMetadata() *deltalog.Metadata {
	return (&deltalog.Metadata{ID: uuid.NewString(), Format: deltalog.Format{Provider: "parquet"}, CreatedTime: new(time.Now().UnixMilli())}).Copy()
}

func declare(work catalog.Work, s *ddl.CreateTable) (*deltalog.Metadata, error) {
	m := newMetadata()
	switch {
	case s.Using != "" && s.Using != typeName:
		return nil, sqlerr.New(sqlerr.UndefinedObject, "access method %q does not exist", s.Using)
	case len(s.Indexes) > 0:
		return nil, sqlerr.Unsupported("an index on a Delta table")
	}
	for _, key := range slices.Sorted(maps.Keys(s.Options)) {
		if key != locationOption && key != partitionOption {
			if err := setProperty(m, key, s.Options[key]); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range s.Columns {
		if err := addColumn(work, m, c); err != nil {
			return nil, err
		}
	}
	for _, c := range s.Constraints {
		if err := addConstraint(m, s.Name.Table, c); err != nil {
			return nil, err
		}
	}
	return m, setPartitions(m, s)
}

func setPartitions(m *deltalog.Metadata, s *ddl.CreateTable) error {
	names, ok := parser.SplitNames(s.Options[partitionOption])
	if !ok {
		return sqlerr.New(sqlerr.InvalidParameterValue, "%s must list columns, as in 'a, b'", partitionOption)
	}
	for _, name := range names {
		i := slices.IndexFunc(s.Columns, func(c ddl.Column) bool { return strings.EqualFold(c.Name, name) })
		switch {
		case i < 0:
			return sqlerr.New(sqlerr.UndefinedColumn, "column %q named in %s does not exist", name, partitionOption)
		case s.Columns[i].Type.IsArray() || s.Columns[i].Type.OID == types.JSON:
			return sqlerr.Unsupported("a partition column of type %s", s.Columns[i].Type)
		case slices.Contains(m.PartitionColumns, s.Columns[i].Name):
			return sqlerr.New(sqlerr.DuplicateColumn, "column %q appears twice in %s", name, partitionOption)
		}
		m.PartitionColumns = append(m.PartitionColumns, s.Columns[i].Name)
	}
	if len(names) == len(s.Columns) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "a Delta table needs a column that is no partition column")
	}
	return nil
}

func setProperty(m *deltalog.Metadata, key, value string) error {
	switches := []string{deltalog.AppendOnly, deltalog.DeletionVectors, deltalog.InCommitTimestamps, deltalog.SymlinkManifest}
	known := append(switches, deltalog.CheckpointInterval, deltalog.FileRetention, deltalog.MappingMode)
	i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, key) })
	if i < 0 {
		return sqlerr.New(sqlerr.InvalidParameterValue, "unrecognized parameter %q", key).
			WithHint("A Delta table takes %s, %s, and these in double quotes: %s.", locationOption, partitionOption, strings.Join(known, ", "))
	}
	key, valid := known[i], false
	m.Configuration[key] = strings.ToLower(value)
	switch key {
	case deltalog.CheckpointInterval:
		n, err := strconv.ParseInt(value, 10, 32)
		valid = err == nil && n > 0
	case deltalog.FileRetention:
		_, err := m.Retention()
		return err
	case deltalog.MappingMode:
		valid = slices.Contains([]string{"none", "name", "id"}, m.Configuration[key])
	default:
		on, err := types.Of(types.Bool).Codec().Parse(value, nil)
		m.Configuration[key], valid = strconv.FormatBool(on == true), err == nil
	}
	if !valid {
		return sqlerr.New(sqlerr.InvalidParameterValue, "invalid value %q of the table property %s", value, key)
	}
	return nil
}

func addColumn(work catalog.Work, m *deltalog.Metadata, c ddl.Column) error {
	switch {
	case c.Numbering != "":
		return sqlerr.Unsupported("a serial or identity column in a Delta table")
	case c.Default != nil:
		return sqlerr.Unsupported("a default for a column of a Delta table")
	case c.Generated != nil:
		return sqlerr.Unsupported("declaring a generated column in a Delta table")
	}
	column, err := deltalog.Declare(c.Name, c.Type, c.NotNull)
	if err != nil {
		return err
	}
	opentable.NoteFixedScale(work, c)
	if c.Comment != "" {
		column.Metadata[commentKey] = deltalog.JSON(c.Comment)
	}
	return m.AddColumn(column)
}

func addConstraint(m *deltalog.Metadata, table string, c ddl.Constraint) error {
	if c.Kind != ddl.Check {
		return sqlerr.Unsupported("a %s constraint on a Delta table", c.Kind).WithDetail("Other writers of the table would not enforce it.")
	}
	var names []string
	for _, column := range m.Columns() {
		names = append(names, column.Name)
	}
	condition, ok := sparksql.FromPostgres(c.Check.SQL, names)
	if !ok || c.NotValid {
		return sqlerr.Unsupported("the constraint CHECK (%s) on a Delta table", c.Check.SQL).
			WithDetail("It must hold for every row, and mean the same in Spark's SQL.")
	}
	name := strings.ToLower(c.Name)
	if _, taken := m.Constraints()[name]; taken {
		return sqlerr.New(sqlerr.DuplicateObject, "constraint %q for relation %q already exists", name, table)
	}
	if len(c.Check.Reads) == 1 {
		table += "_" + c.Check.Reads[0]
	}
	for n := 0; name == ""; n++ {
		if candidate := strings.ToLower(table) + "_check" + strings.TrimPrefix(strconv.Itoa(n), "0"); m.Constraints()[candidate] == "" {
			name = candidate
		}
	}
	// Delta fails a row for which the condition is NULL, and PostgreSQL passes it.
	m.Configuration[deltalog.ConstraintPrefix+name] = "coalesce(" + condition + ", TRUE)"
	return nil
}
