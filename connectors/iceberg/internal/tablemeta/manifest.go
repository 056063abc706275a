package tablemeta

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// pending is the sequence number of a file that is not committed yet.
const pending = math.MaxInt64

// Entry is a live data file or delete file.
type Entry struct {
	File ice.DataFile
	// source is nil for a file that is not committed yet.
	source   ice.ManifestEntry
	sequence int64
	// Key tells the entries of a table apart. Deletion vectors may share a file.
	Key string
	// partition is the same for files of the same spec and partition.
	partition string
	// target is the one data file that a delete file is about, if that is known.
	target string

	// positions has what a position delete file says of each data file.
	positions memo[map[string]*roaring64.Bitmap]
	// keys has a map[string]bool of an equality delete file's rows, for each spelling of their types.
	keys sync.Map
}

// The reserved ids of a position delete file's columns.
const (
	pathID     = 2147483546
	positionID = 2147483545
)

func newEntry(file ice.DataFile, sequence int64) *Entry {
	e := &Entry{File: file, sequence: sequence, Key: file.FilePath()}
	key, values := AppendKey(nil, int64(file.SpecID())), file.Partition()
	for _, id := range slices.Sorted(maps.Keys(values)) {
		key = AppendKey(key, values[id])
	}
	if e.partition = string(key); file.ContentType() != ice.EntryContentPosDeletes {
		return e
	}
	if target := file.ReferencedDataFile(); target != nil {
		e.target, e.Key = *target, e.Key+"\x00"+*target
	} else if low := file.LowerBoundValues()[pathID]; bytes.Equal(low, file.UpperBoundValues()[pathID]) {
		e.target = string(low)
	}
	return e
}

func (e *Entry) isData() bool { return e.File.ContentType() == ice.EntryContentData }

// is compares formats, which writers spell in either case.
func (e *Entry) is(format ice.FileFormat) bool {
	return strings.EqualFold(string(e.File.FileFormat()), string(format))
}

// manifest is a manifest with its live entries.
type manifest struct {
	ice.ManifestFile
	entries []*Entry
}

// list returns a snapshot's manifests, newest first.
func (s *State) list(ctx context.Context, snapshot *icetable.Snapshot) (list []ice.ManifestFile, _ error) {
	if snapshot == nil {
		return nil, nil
	}
	if snapshot.ManifestList == "" {
		for _, location := range snapshot.ManifestLocations {
			m, err := s.unlisted(ctx, location, snapshot.SnapshotID)
			if err != nil {
				return nil, err
			}
			list = append(list, m)
		}
		return list, nil
	}
	data, err := s.read(ctx, snapshot.ManifestList)
	if err == nil {
		err = guard(snapshot.ManifestList, func() (err error) {
			list, err = ice.ReadManifestList(bytes.NewReader(data))
			return err
		})
	}
	return list, err
}

// unlisted describes a manifest that an early snapshot names without a list. Only its header knows its spec.
func (s *State) unlisted(ctx context.Context, location string, snapshot int64) (found ice.ManifestFile, _ error) {
	data, err := s.read(ctx, location)
	if err != nil {
		return nil, err
	}
	under := func(spec int) ice.ManifestFile {
		return ice.NewManifestFile(1, location, int64(len(data)), int32(spec), snapshot).AddedFiles(-1).ExistingFiles(-1).AddedRows(-1).Build()
	}
	found = under(0)
	err = guard(location, func() error {
		for _, spec := range s.PartitionSpecs() {
			reader, err := ice.NewManifestReader(under(spec.ID()), bytes.NewReader(data))
			if err != nil {
				return err
			}
			if _, other := reader.PartitionSpecID(); other == nil {
				found = under(spec.ID())
			}
			_ = reader.Close() // it reads from memory
		}
		return nil
	})
	return found, err
}

// load reads manifests.
func (s *State) load(ctx context.Context, list []ice.ManifestFile) ([]manifest, error) {
	manifests := make([]manifest, len(list))
	var reads errgroup.Group
	reads.SetLimit(16)
	for i, m := range list {
		// Entries inherit from the list, and an upgrade to version 3 adds to that.
		key := fmt.Sprint(s.Folder, "\x00", m.FilePath(), "\x00", m.Length(), m.SequenceNum(), m.FirstRowID() != nil)
		entries, known := s.cache.manifests.Get(key)
		if manifests[i] = (manifest{m, entries}); known {
			continue
		}
		reads.Go(func() (err error) {
			if manifests[i].entries, err = s.entries(ctx, m); err == nil {
				s.cache.manifests.Add(key, manifests[i].entries)
			}
			return err
		})
	}
	return manifests, reads.Wait()
}

func (s *State) entries(ctx context.Context, m ice.ManifestFile) (entries []*Entry, _ error) {
	if len(m.KeyMetadata()) > 0 {
		return nil, sqlerr.Unsupported("the encrypted Iceberg table %s", s.Folder)
	}
	data, err := s.read(ctx, m.FilePath())
	if err != nil {
		return nil, err
	}
	err = guard(m.FilePath(), func() error {
		live, err := ice.ReadManifest(m, bytes.NewReader(data), true)
		if err != nil {
			return err
		}
		// A file that is cut at the end of a block would parse.
		if listed := int(m.AddedDataFiles() + m.ExistingDataFiles()); len(live) < listed && int64(len(data)) < m.Length() {
			return fmt.Errorf("it has %d of %d entries", len(live), listed)
		}
		for _, source := range live {
			e := newEntry(source.DataFile(), max(source.SequenceNum(), 0))
			e.source, entries = source, append(entries, e)
		}
		return nil
	})
	return entries, err
}
