package deltalog

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// Snapshot is a table at one version. It never changes.
type Snapshot struct {
	Root storage.Path
	// Version is -1 before the first commit.
	Version  int64
	Protocol *Protocol
	Metadata *Metadata
	// Files are the live ones, in the order in which they were added.
	Files      []*Add
	Tombstones map[Key]*Remove

	// live has the index of each of Files.
	live    map[Key]int
	txns    map[string]*txn
	domains map[string]*domain
	// last is the file of the log that gave Version.
	last storage.Entry
	// Schema parses the metadata. It fails for a table that we cannot read.
	Schema func() (*Schema, error)
}

// Empty returns the snapshot before a table's first commit.
func Empty(root storage.Path) *Snapshot {
	return &Snapshot{Root: root, Version: -1, Tombstones: map[Key]*Remove{}, live: map[Key]int{}, txns: map[string]*txn{}, domains: map[string]*domain{}}
}

// Has reports whether a logical file is live.
func (s *Snapshot) Has(f *Add) bool {
	_, live := s.live[f.Key(s.Root)]
	return live
}

// With returns the table after actions that are not committed yet. It keeps the version.
func (s *Snapshot) With(actions []Action) *Snapshot {
	r := s.replay()
	r.apply(actions...)
	return r.finish()
}

// replay is a snapshot in the making, whose Files have nil for those that are removed.
type replay struct {
	Snapshot
	redefined bool
}

func (s *Snapshot) replay() *replay {
	r := &replay{Snapshot: *s}
	r.Files, r.Tombstones, r.live = slices.Clone(s.Files), maps.Clone(s.Tombstones), maps.Clone(s.live)
	r.txns, r.domains = maps.Clone(s.txns), maps.Clone(s.domains)
	return r
}

func (r *replay) apply(actions ...Action) {
	for _, a := range actions {
		switch {
		case a.Add != nil:
			key := a.Add.Key(r.Root)
			r.drop(key)
			delete(r.Tombstones, key)
			r.live[key], r.Files = len(r.Files), append(r.Files, a.Add)
		case a.Remove != nil:
			key := a.Remove.Key(r.Root)
			r.drop(key)
			r.Tombstones[key] = a.Remove
		case a.Metadata != nil:
			r.Metadata, r.redefined = a.Metadata, true
		case a.Protocol != nil:
			r.Protocol, r.redefined = a.Protocol, true
		case a.Txn != nil:
			r.txns[a.Txn.AppID] = a.Txn
		case a.Domain != nil && a.Domain.Removed:
			delete(r.domains, a.Domain.Domain)
		case a.Domain != nil:
			r.domains[a.Domain.Domain] = a.Domain
		}
	}
}

func (r *replay) drop(key Key) {
	if i, ok := r.live[key]; ok {
		r.Files[i] = nil
		delete(r.live, key)
	}
}

func (r *replay) finish() *Snapshot {
	s := r.Snapshot
	if len(s.live) < len(s.Files) {
		moved, kept := make([]int, len(s.Files)), 0
		for i, f := range s.Files {
			if moved[i] = kept; f != nil {
				s.Files[kept], kept = f, kept+1
			}
		}
		for key, i := range s.live {
			s.live[key] = moved[i]
		}
		s.Files = s.Files[:kept]
	}
	if root, protocol, metadata := s.Root, s.Protocol, s.Metadata; r.redefined {
		s.Schema = sync.OnceValues(func() (*Schema, error) { return parseSchema(root, protocol, metadata) })
	}
	return &s
}

// ClusteringColumns returns the columns by which the table is clustered.
func (s *Snapshot) ClusteringColumns(schema *Schema) (names []string) {
	var clustering struct{ ClusteringColumns [][]string }
	if d := s.domains["delta.clustering"]; d == nil || json.Unmarshal([]byte(d.Configuration), &clustering) != nil {
		return nil
	}
	for _, path := range clustering.ClusteringColumns {
		fields := schema.Fields
		for depth, stored := range path {
			if i := slices.IndexFunc(fields, func(f tablefile.Field) bool { return f.StoredName() == stored }); i >= 0 {
				path[depth], fields = fields[i].Name, fields[i].Type.Fields
			}
		}
		names = append(names, strings.Join(path, "."))
	}
	return names
}
