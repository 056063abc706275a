package deltalog

import (
	"bytes"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// A commit gives a table whose files can be described, or a clear error.
func FuzzCommit(f *testing.F) {
	f.Add(`{"type":"struct","fields":[{"name":"a","type":"decimal(5,2)","nullable":true,"metadata":{"delta.columnMapping.id":1}},`+
		`{"name":"p","type":"timestamp"},{"name":"m","type":{"type":"map","keyType":"string","valueType":{"type":"array","elementType":"date"}}}]}`,
		`{"numRecords":2,"minValues":{"a":1.5,"p":"2020-01-01T00:00:00Z"},"maxValues":{"a":2},"nullCount":{"a":0}}`,
		[]byte(`{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["columnMapping"]}}
{"metaData":{"format":{"provider":"parquet"},"partitionColumns":["p"],"configuration":{"delta.deletedFileRetentionDuration":"interval 1 week"}}}
{"add":{"path":"p=1/a%20b","partitionValues":{"p":"2020-01-01 00:00:00"},"size":1}}
{"add":{"path":"c","deletionVector":{"storageType":"i","pathOrInlineDv":"wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L","cardinality":6}}}
{"remove":{"path":"/d"}}
{"domainMetadata":{"domain":"delta.clustering","configuration":"{\"clusteringColumns\":[[\"a\"]]}"}}
{"commitInfo":{"timestamp":1}}`))
	root := storage.Disk().Join(f.TempDir())
	// The schema and the statistics are JSON in a string, which few mutations of the commit would leave valid.
	f.Fuzz(func(t *testing.T, columns, stats string, commit []byte) {
		refused := func(err error) bool {
			if err != nil && sqlerr.From(err).Code == sqlerr.InternalError {
				t.Fatal(err)
			}
			return err != nil
		}
		actions, err := decode(root, commit)
		if refused(err) {
			return
		}
		s := Empty(root).With(actions)
		if s.Protocol == nil || s.Metadata == nil {
			return
		}
		s.Metadata.SchemaString = columns
		schema, err := s.Schema()
		if refused(err) {
			return
		}
		_, err = s.Metadata.Retention()
		refused(err)
		s.Metadata.CheckpointDue(10)
		s.Metadata.Needs()
		s.ClusteringColumns(schema)
		for _, add := range s.Files {
			if add.Vector != nil && add.Vector.StorageType != "i" { // it would name a file
				continue
			}
			add.Stats = stats
			if _, err := schema.DataFile(t.Context(), root, add); !refused(err) {
				schema.FieldsIn(add)
			}
		}
	})
}

// A bitmap that is accepted behaves as a set: a scan asks it for rows in order, and a DELETE adds to it.
func FuzzDeletionVector(f *testing.F) {
	rows := roaring64.BitmapOf(1, 5, 1<<33)
	rows.AddRange(70_000, 70_100)
	var file VectorFile
	vector, err := file.Append(rows)
	if err != nil {
		f.Fatal(err)
	}
	portable, err := vector.stored(bytes.NewReader(file.Data))
	if err != nil {
		f.Fatal(err)
	}
	native, _ := decodeZ85("wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L")
	f.Add(portable)
	f.Add(native)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = (&Vector{SizeInBytes: int64(len(data)) - 9}).stored(bytes.NewReader(data))
		rows, err := decodeBitmap(data)
		if err != nil || rows.GetCardinality() > 1<<17 {
			return
		}
		listed := rows.ToArray()
		for i, row := range listed {
			if !rows.Contains(row) || i > 0 && row <= listed[i-1] {
				t.Fatalf("row %d is listed out of order, or is not contained", row)
			}
		}
		if uint64(len(listed)) != roaring64.Or(rows, rows.Clone()).GetCardinality() {
			t.Fatal("the count is wrong")
		}
	})
}
