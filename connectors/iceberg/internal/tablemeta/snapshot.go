package tablemeta

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Snapshot is a table's rows at one time, under one schema.
type Snapshot struct {
	State  *State
	Schema *Schema
	// Source is nil for a table that has never had rows.
	Source *icetable.Snapshot

	manifests *memo[[]manifest]
	changes   Changes
	files     memo[[]*plan.DataFile]
}

// Changes are files to add and to remove. Their lists are never changed in place.
type Changes struct {
	Adds []*Entry
	// Removes are committed files, whereas a file that is added and removed again is in neither list.
	Removes []*Entry
}

// Then returns the sum of two changes.
func (c Changes) Then(next Changes) Changes {
	gone := keysOf(next.Removes)
	sum := Changes{Adds: slices.DeleteFunc(slices.Concat(c.Adds, next.Adds), func(e *Entry) bool { return gone[e.Key] }), Removes: slices.Clip(c.Removes)}
	for _, e := range next.Removes {
		if e.source != nil {
			sum.Removes = append(sum.Removes, e)
		}
	}
	return sum
}

func keysOf(entries []*Entry) map[string]bool {
	keys := make(map[string]bool, len(entries))
	for _, e := range entries {
		keys[e.Key] = true
	}
	return keys
}

// File is the Detail of a plan.DataFile.
type File struct {
	*Entry
	// Deletes are the delete files that apply to it.
	Deletes []*Entry

	spec    *ice.PartitionSpec
	deleted memo[*roaring64.Bitmap]
}

// Version changes when the file's rows do.
func (f *File) Version() string {
	return strings.Join(slices.Sorted(maps.Keys(keysOf(f.Deletes))), "\x00") + "\x00" + f.Key
}

// Own returns the position delete files that are about this file alone.
func (f *File) Own() []*Entry {
	return slices.DeleteFunc(slices.Clone(f.Deletes), func(e *Entry) bool { return e.target == "" })
}

// Committed reports whether the file is in the table already.
func (e *Entry) Committed() bool { return e.source != nil }

// Sequence returns the data sequence number, which is the largest possible one until the file is committed.
func (e *Entry) Sequence() int64 { return e.sequence }

// Current returns the main branch.
func (s *State) Current() (*Snapshot, error) {
	return s.current.get(func() (*Snapshot, error) { return s.at(s.CurrentSnapshot(), s.CurrentSchema()) })
}

func (s *State) at(source *icetable.Snapshot, schema *ice.Schema) (*Snapshot, error) {
	snapshot := &Snapshot{State: s, Source: source, manifests: &memo[[]manifest]{}}
	return snapshot, guard(s.File, func() (err error) {
		snapshot.Schema, err = s.schemaOf(schema)
		return err
	})
}

// AsOf returns an earlier snapshot. A branch has the current schema, and anything else the one of its time.
func (s *State) AsOf(when plan.AsOf) (*Snapshot, error) {
	id := when.Version
	if when.Time != nil {
		found := false
		for logged := range s.SnapshotLogs() {
			if logged.TimestampMs <= when.Time.UnixMilli() {
				id, found = logged.SnapshotID, true
			}
		}
		if !found {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the Iceberg table %s has no snapshot as old as %s", s.Folder, when.Time.Format(time.RFC3339Nano))
		}
	} else if ref, named := maps.Collect(s.Refs())[when.Reference]; named && ref.SnapshotRefType == icetable.BranchRef {
		return s.at(s.SnapshotByID(ref.SnapshotID), s.CurrentSchema())
	} else if named {
		id = ref.SnapshotID
	} else if when.Reference == icetable.MainBranch {
		return s.Current()
	} else if when.Reference != "" {
		var err error
		if id, err = strconv.ParseInt(when.Reference, 10, 64); err != nil {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the Iceberg table %s has no branch or tag %q", s.Folder, when.Reference)
		}
	}
	source := s.SnapshotByID(id)
	if source == nil {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the Iceberg table %s has no snapshot %d", s.Folder, id).
			WithHint("DESCRIBE HISTORY lists its snapshots.")
	}
	schemas := s.history()
	its := slices.IndexFunc(schemas, func(schema *ice.Schema) bool { return source.SchemaID != nil && schema.ID == *source.SchemaID })
	return s.at(source, schemas[max(its, 0)])
}

// With returns the snapshot as a transaction sees it.
func (s *Snapshot) With(updates []icetable.Update, changes Changes) (*Snapshot, error) {
	state, err := s.State.With(updates)
	if err != nil {
		return nil, err
	}
	next, err := state.at(s.Source, state.CurrentSchema())
	next.manifests, next.changes = s.manifests, changes
	return next, err
}

func (s *Snapshot) loaded(ctx context.Context) ([]manifest, error) {
	return s.manifests.get(func() ([]manifest, error) {
		list, err := s.State.list(ctx, s.Source)
		if err != nil {
			return nil, err
		}
		return s.State.load(ctx, list)
	})
}

// Entries returns the data files and the delete files, oldest first.
func (s *Snapshot) Entries(ctx context.Context) (entries []*Entry, _ error) {
	manifests, err := s.loaded(ctx)
	for _, m := range slices.Backward(manifests) {
		entries = append(entries, m.entries...)
	}
	gone := keysOf(s.changes.Removes)
	entries = slices.DeleteFunc(entries, func(e *Entry) bool { return gone[e.Key] })
	slices.SortStableFunc(entries, func(a, b *Entry) int { return cmp.Compare(a.sequence, b.sequence) })
	return append(entries, s.changes.Adds...), err
}

// Rows estimates the number of rows. It is 0 if nobody has recorded that.
func (s *Snapshot) Rows() float64 {
	rows := 0.0
	if s.Source != nil {
		total, known := total(s.Source, "total-records")
		if !known {
			return 0
		}
		rows = float64(total)
	}
	for _, e := range s.changes.Adds {
		rows += float64(e.File.Count())
	}
	return max(rows, 1)
}

func total(snapshot *icetable.Snapshot, key string) (n int64, known bool) {
	if snapshot.Summary == nil {
		return 0, false
	}
	n, err := strconv.ParseInt(snapshot.Summary.Properties[key], 10, 64)
	return n, err == nil
}

// Files returns the data files, each with a *File as its Detail.
func (s *Snapshot) Files(ctx context.Context) ([]*plan.DataFile, error) {
	return s.files.get(func() (files []*plan.DataFile, _ error) {
		entries, err := s.Entries(ctx)
		if err != nil {
			return nil, err
		}
		specs := map[int32]*ice.PartitionSpec{}
		for _, spec := range s.State.PartitionSpecs() {
			specs[int32(spec.ID())] = &spec
		}
		err = guard(s.State.File, func() error {
			if i := slices.IndexFunc(entries, func(e *Entry) bool { return specs[e.File.SpecID()] == nil }); i >= 0 {
				return fmt.Errorf("it lacks the partition spec %d", entries[i].File.SpecID())
			}
			deletes := indexDeletes(entries, specs)
			for _, e := range entries {
				if e.isData() {
					f := &File{Entry: e, Deletes: deletes.of(e), spec: specs[e.File.SpecID()]}
					files = append(files, &plan.DataFile{Path: e.Key, Rows: e.File.Count(), Bounds: s.Schema.describe(e, f.spec), Detail: f})
				}
			}
			return nil
		})
		return files, err
	})
}

// Open opens a data file or a delete file in Parquet.
func (s *Snapshot) Open(ctx context.Context, e *Entry) (*tablefile.File, error) {
	if !e.is(ice.ParquetFile) {
		return nil, sqlerr.Unsupported("the %s file %s of an Iceberg table", e.File.FileFormat(), e.File.FilePath())
	} else if len(e.File.KeyMetadata()) > 0 {
		return nil, sqlerr.Unsupported("the encrypted file %s of an Iceberg table", e.File.FilePath())
	}
	location, err := s.State.Locate(e.File.FilePath())
	if err != nil {
		return nil, err
	}
	return tablefile.Open(ctx, location, strconv.FormatInt(e.File.FileSizeBytes(), 10))
}

// Complete returns fields with the values of a file's identity partitions, since the file need not hold those.
func (f *File) Complete(fields []tablefile.Field) ([]tablefile.Field, error) {
	values := f.File.Partition()
	for _, field := range f.spec.Fields() {
		route := RouteTo(fields, field.SourceID())
		value, known := values[field.FieldID]
		if route == nil || !known || field.Transform != (ice.IdentityTransform{}) {
			continue
		}
		stored := storedOf(&route.Field(fields).Type, value)
		if stored == nil && value != nil {
			return nil, corrupt("of "+f.Key, fmt.Sprintf("its partition %s has the value %v", field.Name, value))
		}
		fields = route.withMissing(fields, stored)
	}
	return fields, nil
}
