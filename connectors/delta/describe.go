package delta

import (
	"context"
	"slices"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake"
)

// History returns the commits that the log still has, newest first. A negative limit is none.
func (t *openTable) History(ctx context.Context, limit int64) (commits []lake.Commit, _ error) {
	if t.committed == nil {
		return nil, nil
	}
	timeline, err := t.log.Timeline(ctx, t.committed)
	if err != nil {
		return nil, err
	}
	for _, version := range slices.Backward(timeline.Versions) {
		if int64(len(commits)) == limit {
			break
		}
		c := lake.Commit{Version: version}
		if c.Info, err = t.log.Info(ctx, version); err != nil {
			return nil, err
		}
		if c.Time, err = timeline.Time(ctx, version); err != nil {
			return nil, err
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

// Detail describes the table.
func (t *openTable) Detail(ctx context.Context) (*lake.Detail, error) {
	m, p := t.snapshot.Metadata.Copy(), t.snapshot.Protocol
	d := &lake.Detail{
		Format: typeName, ID: m.ID, Name: m.Name, Description: m.Description, PartitionColumns: m.PartitionColumns, Properties: m.Configuration,
		ClusteringColumns: t.snapshot.ClusteringColumns(t.fields), Files: int64(len(t.snapshot.Files)), Bytes: sizeOf(t.snapshot.Files),
		ReaderVersion: p.MinReaderVersion, WriterVersion: p.MinWriterVersion, Features: p.Features(),
	}
	if m.CreatedTime != nil {
		d.Created = new(time.UnixMilli(*m.CreatedTime))
	}
	last, err := t.History(ctx, 1)
	if len(last) > 0 {
		d.Modified = &last[0].Time
	}
	return d, err
}
