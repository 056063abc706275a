package delta

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/sparksql"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// The options of CREATE TABLE that are no table properties. Whoever opens the table sees to its location.
const (
	locationOption  = "location"
	partitionOption = "partitioned_by"
)

// Create makes a table in a folder that has none, or whose table the transaction has dropped.
func (t *openTable) Create(ctx context.Context, work catalog.Work, s *ddl.CreateTable) error {
	metadata, err := declare(work, s)
	if err != nil {
		return err
	}
	if err := t.begin(ctx, work, slices.Contains(t.tx.changes.Now().dropped, t.log.Root)); err != nil {
		return err
	}
	c := change{metadata: metadata, operation: operation{name: createOperation, parameters: map[string]string{
		"partitionBy": string(deltalog.JSON(metadata.PartitionColumns)), "properties": string(deltalog.JSON(metadata.Configuration)),
	}}}
	if slices.Contains(t.tx.changes.Now().dropped, t.log.Root) {
		err = t.replace(ctx, &c)
	}
	if err == nil && t.committed == nil {
		err = t.occupy(ctx)
	}
	if err == nil {
		t.apply(work, c)
		t.tx.changes.Update(func(p *pending) { p.dropped = held.Without(p.dropped, t.log.Root) })
	}
	return err
}

// Matches checks that the table has all that a statement declares, which may be nothing.
func (t *openTable) Matches(work catalog.Work, s *ddl.CreateTable) error {
	if len(s.Columns) == 0 && len(s.Options) <= 1 {
		return nil
	}
	declared, err := declare(work, s)
	if err != nil {
		return err
	}
	same := slices.EqualFunc(s.Columns, t.fields.Fields, func(c ddl.Column, f tablefile.Field) bool {
		return strings.EqualFold(c.Name, f.Name) && c.Type.Equal(f.Type.SQL()) && (f.Required || !c.NotNull)
	})
	if _, given := s.Options[partitionOption]; given {
		same = same && slices.EqualFunc(declared.PartitionColumns, t.snapshot.Metadata.PartitionColumns, strings.EqualFold)
	}
	for key, value := range declared.Configuration {
		same = same && (key == deltalog.MaxColumnID || strings.EqualFold(t.snapshot.Metadata.Configuration[key], value))
	}
	if !same {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "the Delta table at %s has another definition", t.log.Root).
			WithHint("Declare only the location, as in CREATE TABLE t () USING delta WITH (location = '...').")
	}
	return nil
}

// replace makes DROP and CREATE one commit, in which the new table continues the log of the old.
func (t *openTable) replace(ctx context.Context, c *change) (err error) {
	if t.log, t.committed, err = t.tx.area.latest(ctx, t.log.Root); err != nil || t.committed == nil {
		return err
	}
	t.snapshot, c.name, c.removes, c.exclusive = t.committed, replaceOperation, t.committed.Files, true
	keepTimes(c.metadata, t.committed.Metadata)
	if err := t.committed.Protocol.CheckWrite(t.Location()); err != nil {
		return err
	}
	return t.allowRemoval()
}

// keepTimes carries over the properties of in-commit timestamps, which describe the log and not one version.
func keepTimes(next, current *deltalog.Metadata) {
	for _, key := range []string{deltalog.InCommitTimestamps, "delta.inCommitTimestampEnablementVersion", "delta.inCommitTimestampEnablementTimestamp"} {
		if delete(next.Configuration, key); current.Configuration[key] != "" {
			next.Configuration[key] = current.Configuration[key]
		}
	}
}

// occupy refuses a folder with other people's files, which DROP and VACUUM would delete. It leaves a file in the log's
// folder, by which what a crash leaves behind is known as ours.
func (t *openTable) occupy(ctx context.Context) error {
	entries, err := t.log.Root.Walk(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, isVisible) && !slices.ContainsFunc(entries, func(e storage.Entry) bool { return strings.HasPrefix(e.Name, deltalog.Folder+"/") }) {
		return sqlerr.New(sqlerr.DuplicateFile, "the folder %s is not empty, and is no Delta table", t.log.Root).
			WithHint("CONVERT TO DELTA makes a table of Parquet files.")
	}
	return t.putFile(ctx, t.log.Root.Join(deltalog.Folder).Join(".creating-"+markOf(t.tx.target.writer.ID)), nil)
}

func isVisible(e storage.Entry) bool { return !e.Folder && !lakepath.IsHidden(e.Name) }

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
	if c.Type.Scalar().Equal(types.Of(types.Numeric)) {
		work.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "column %q is stored as decimal(38,%d), and keeps no trailing zeros", c.Name, tablefile.UnconstrainedScale).
			WithHint("Give it a precision and a scale, as in numeric(20,2)."))
	}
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
