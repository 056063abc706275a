package delta

import (
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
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
