package tablemeta

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"time"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Once a snapshot has mergeCount manifests below smallManifest bytes, they are merged.
const (
	mergeCount    = 100
	smallManifest = 1 << 20
)

// Attempt is one try to make a snapshot the head of the main branch.
type Attempt struct {
	// ID is the snapshot's.
	ID int64
	// Notes go into its summary.
	Notes map[string]string
	// Written are the files that were made for this try alone.
	Written []storage.Path
}

// Write writes the manifests for a snapshot that With has returned, and returns the updates that commit it.
func (a *Attempt) Write(ctx context.Context, s *Snapshot) (_ []icetable.Update, err error) {
	if len(s.changes.Adds)+len(s.changes.Removes) == 0 {
		return nil, nil
	}
	defer sqlerr.Recover(&err, "writing Iceberg manifests")
	list, err := a.manifests(ctx, s)
	if err != nil {
		return nil, err
	}
	state := s.State
	next := &icetable.Snapshot{
		SnapshotID: a.ID, TimestampMs: max(time.Now().UnixMilli(), state.LastUpdatedMillis()), SchemaID: &s.Schema.Source.ID, Summary: a.summary(s),
	}
	if s.Source != nil {
		next.ParentSnapshotID, next.TimestampMs = &s.Source.SnapshotID, max(next.TimestampMs, s.Source.TimestampMs+1)
	}
	if state.Version() > 1 {
		next.SequenceNumber = state.LastSequenceNumber() + 1
	}
	if state.Version() > 2 {
		next.FirstRowID, next.AddedRows = new(state.NextRowID()), new(int64(0))
		for _, m := range list {
			if m.ManifestContent() == ice.ManifestContentData && m.FirstRowID() == nil {
				*next.AddedRows += m.AddedRows() + m.ExistingRows()
			}
		}
	}
	var out bytes.Buffer
	if err := ice.WriteManifestList(state.Version(), &out, a.ID, next.ParentSnapshotID, &next.SequenceNumber, state.NextRowID(), list); err != nil {
		return nil, err
	}
	if next.ManifestList, err = a.put(ctx, state, fmt.Sprint("snap-", a.ID, "-1-", uuid.New()), out.Bytes()); err != nil {
		return nil, err
	}
	main := maps.Collect(state.Refs())[icetable.MainBranch] // its retention stays
	return append(state.relocation(), icetable.NewAddSnapshotUpdate(next), icetable.NewSetSnapshotRefUpdate(
		icetable.MainBranch, a.ID, icetable.BranchRef, orZero(main.MaxRefAgeMs), orZero(main.MaxSnapshotAgeMs), orZero(main.MinSnapshotsToKeep))), nil
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		return *p
	}
	return value
}

// put writes a file under a name of the usual form, which some stores insist on.
func (a *Attempt) put(ctx context.Context, state *State, name string, data []byte) (string, error) {
	file := state.Folder.Join("metadata/" + name + ".avro")
	a.Written = append(a.Written, file)
	return state.Record(file), file.Put(ctx, data)
}

// manifestKind is what the entries of one manifest share.
type manifestKind struct {
	spec    int32
	content ice.ManifestContent
}

// manifests returns the list of the next snapshot. It writes one manifest of each kind, for what is added and for
// the manifests that cannot stay as they are.
func (a *Attempt) manifests(ctx context.Context, s *Snapshot) (list []ice.ManifestFile, _ error) {
	old, err := s.loaded(ctx)
	if err != nil {
		return nil, err
	}
	small := 0
	for _, m := range old {
		if m.Length() < smallManifest {
			small++
		}
	}
	merge := small >= mergeCount && s.State.Properties().GetBool("commit.manifest-merge.enabled", true)
	gone, groups := keysOf(s.changes.Removes), map[manifestKind][]*Entry{}
	for _, m := range slices.Backward(old) {
		uncounted := m.AddedDataFiles() < 0 || m.AddedRows() < 0 || m.ExistingRows() < 0
		if uncounted || merge && m.Length() < smallManifest || slices.ContainsFunc(m.entries, func(e *Entry) bool { return gone[e.Key] }) {
			kind := manifestKind{m.PartitionSpecID(), m.ManifestContent()}
			groups[kind] = append(groups[kind], m.entries...)
		} else if len(m.entries) > 0 {
			list = append(list, m.ManifestFile)
		}
	}
	for _, e := range s.changes.Adds {
		kind := manifestKind{e.File.SpecID(), ice.ManifestContentDeletes}
		if e.isData() {
			kind.content = ice.ManifestContentData
		}
		groups[kind] = append(groups[kind], e)
	}
	for _, kind := range slices.SortedFunc(maps.Keys(groups), func(a, b manifestKind) int {
		return cmp.Or(cmp.Compare(a.spec, b.spec), cmp.Compare(a.content, b.content))
	}) {
		if len(groups[kind]) > 0 {
			m, err := a.manifest(ctx, s.State, kind, groups[kind], gone)
			if err != nil {
				return nil, err
			}
			list = append(list, m)
		}
	}
	slices.Reverse(list)
	return list, nil
}

func (a *Attempt) manifest(ctx context.Context, state *State, kind manifestKind, entries []*Entry, gone map[string]bool) (ice.ManifestFile, error) {
	spec, schema := state.forManifest(int(kind.spec))
	var out bytes.Buffer
	w, err := ice.NewManifestWriter(state.Version(), &out, spec, schema, a.ID, ice.WithManifestWriterContent(kind.content))
	for i := 0; i < len(entries) && err == nil; i++ {
		switch e := entries[i]; {
		case len(e.File.Partition()) < spec.NumFields():
			err = sqlerr.Unsupported("changing the Iceberg table %s, whose manifests do not number their partition fields,", state.Folder)
		case e.source == nil:
			err = w.Add(ice.NewManifestEntry(ice.EntryStatusADDED, &a.ID, nil, nil, e.File))
		case gone[e.Key]:
			err = w.Delete(e.source)
		default:
			err = w.Existing(e.source)
		}
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		return nil, err
	}
	location, err := a.put(ctx, state, uuid.NewString()+"-m0", out.Bytes())
	if err != nil {
		return nil, err
	}
	return w.ToManifestFile(location, int64(out.Len()))
}

// CheckSpec says why no manifest could be written under the default spec. The library gives all decimals of a partition
// one name in Avro.
func (s *State) CheckSpec() error {
	spec, schema := s.forManifest(s.DefaultPartitionSpec())
	if _, err := ice.NewManifestWriter(s.Version(), io.Discard, spec, schema, 0); err != nil {
		return sqlerr.Unsupported("writing to an Iceberg table whose partitions have two decimal values").
			WithDetail("Its manifests cannot be written: %v.", err)
	}
	return nil
}

// forManifest returns a spec with names that Avro takes, and the newest schema that has all its sources.
func (s *State) forManifest(id int) (ice.PartitionSpec, *ice.Schema) {
	var fields []ice.PartitionField
	for _, f := range s.PartitionSpecByID(id).Fields() {
		f.Name = avroName(f.Name)
		fields = append(fields, f)
	}
	schemas := s.history()
	complete := slices.IndexFunc(schemas, func(schema *ice.Schema) bool {
		return !slices.ContainsFunc(fields, func(f ice.PartitionField) bool {
			_, has := schema.FindTypeByID(f.SourceID())
			return !has
		})
	})
	return ice.NewPartitionSpecID(id, fields...), schemas[max(complete, 0)]
}

// avroName escapes a name as Java's Iceberg does.
func avroName(name string) (escaped string) {
	for i, c := range name {
		switch isDigit := c >= '0' && c <= '9'; {
		case c == '_' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || isDigit && i > 0:
			escaped += string(c)
		case isDigit:
			escaped += "_" + string(c)
		default:
			escaped += fmt.Sprintf("_x%X", c)
		}
	}
	return escaped
}

// tally counts files under the names that a summary gives to totals.
func tally(entries []*Entry) map[string]int64 {
	counts := map[string]int64{}
	for _, e := range entries {
		files, rows, size := "delete-files", "position-deletes", e.File.FileSizeBytes()
		if e.isData() {
			files, rows = "data-files", "records"
		} else if e.isEquality() {
			rows = "equality-deletes"
		} else if e.is(ice.PuffinFile) {
			size = orZero(e.File.ContentSizeInBytes())
		}
		counts[files]++
		counts[rows] += e.File.Count()
		counts["files-size"] += size
	}
	return counts
}

func (a *Attempt) summary(s *Snapshot) *icetable.Summary {
	added, removed := tally(s.changes.Adds), tally(s.changes.Removes)
	summary := &icetable.Summary{Operation: icetable.OpOverwrite, Properties: maps.Clone(a.Notes)}
	if added["data-files"] == 0 {
		summary.Operation = icetable.OpDelete
	} else if len(removed) == 0 && added["delete-files"] == 0 {
		summary.Operation = icetable.OpAppend
	}
	for name, less := range map[string]string{
		"data-files": "deleted-", "records": "deleted-", "delete-files": "removed-", "position-deletes": "removed-",
		"equality-deletes": "removed-", "files-size": "removed-",
	} {
		for key, n := range map[string]int64{"added-" + name: added[name], less + name: removed[name]} {
			if n > 0 {
				summary.Properties[key] = strconv.FormatInt(n, 10)
			}
		}
		before, known := int64(0), true
		if s.Source != nil {
			before, known = total(s.Source, "total-"+name)
		}
		if known {
			summary.Properties["total-"+name] = strconv.FormatInt(before+added[name]-removed[name], 10)
		}
	}
	return summary
}
