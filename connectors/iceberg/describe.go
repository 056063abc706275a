package iceberg

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake"
)

// The keys under which a snapshot's summary names its writer.
const (
	engineKey     = "engine-name"
	userKey       = "pgweir.user"
	statementsKey = "pgweir.statements"
)

// commentProperty holds the table's comment.
const commentProperty = "comment"

// History returns the snapshots that have not expired, of every branch, newest first. A negative limit is none.
func (t *openTable) History(_ context.Context, limit int64) (commits []lake.Commit, _ error) {
	if t.committed == nil {
		return nil, nil
	}
	refs := map[int64][]string{}
	for name, ref := range t.committed.Refs() {
		refs[ref.SnapshotID] = sorted(append(refs[ref.SnapshotID], name))
	}
	snapshots := t.committed.Snapshots()
	slices.SortStableFunc(snapshots, func(a, b icetable.Snapshot) int {
		return cmp.Or(cmp.Compare(a.SequenceNumber, b.SequenceNumber), cmp.Compare(a.TimestampMs, b.TimestampMs))
	})
	for _, s := range slices.Backward(snapshots) {
		if int64(len(commits)) == limit {
			break
		}
		parameters := map[string]any{"refs": append([]string{}, refs[s.SnapshotID]...), "sequenceNumber": s.SequenceNumber}
		info := map[string]any{"readVersion": s.ParentSnapshotID, "operationParameters": parameters}
		if s.Summary != nil {
			info["operation"], info["operationMetrics"] = s.Summary.Operation, s.Summary.Properties
			for column, key := range map[string]string{"userName": userKey, "engineInfo": engineKey} {
				if value, recorded := s.Summary.Properties[key]; recorded {
					info[column] = value
				}
			}
		}
		c := lake.Commit{Version: s.SnapshotID, Time: time.UnixMilli(s.TimestampMs), Info: map[string]json.RawMessage{}}
		for key, value := range info {
			c.Info[key], _ = json.Marshal(value) // strings and numbers always encode
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// Describe adds the table's indexes to what the system catalogs show.
func (t *openTable) Describe(_ context.Context, r *catalog.Relation) error {
	opentable.DescribeIndexes(t, r)
	return nil
}

// Detail describes the table. Its reader and writer versions are both the format version.
func (t *openTable) Detail(ctx context.Context) (*lake.Detail, error) {
	state, schema := t.snapshot.State, t.snapshot.Schema.Source
	d := &lake.Detail{
		Format: typeName, ID: state.TableUUID().String(), Modified: new(time.UnixMilli(state.LastUpdatedMillis())),
		Properties: t.Properties(), ReaderVersion: state.Version(), WriterVersion: state.Version(),
	}
	if comment, has := d.Properties[commentProperty]; has {
		d.Description = &comment
	}
	for _, f := range new(state.PartitionSpec()).Fields() {
		if column, _ := schema.FindColumnName(f.SourceID()); f.Transform != (ice.VoidTransform{}) {
			d.PartitionColumns = append(d.PartitionColumns, spellTransform(f.Transform, column))
		}
	}
	for _, f := range state.SortOrder().Fields() {
		column, _ := schema.FindColumnName(f.SourceID())
		d.ClusteringColumns = append(d.ClusteringColumns, spellTransform(f.Transform, column))
	}
	files, err := t.Files(ctx)
	for _, f := range files {
		d.Files++
		d.Bytes += f.Detail.(*tablemeta.File).File.FileSizeBytes()
	}
	return d, err
}
