// Package tablemeta reads and writes an Iceberg table's metadata: what its files are, and which of their rows count.
package tablemeta

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// FormerLocations is the table property that lists, in JSON, where a table lay before it was moved and written to.
const FormerLocations = "pgweir.former-locations"

// Resolver finds a file by its URL.
type Resolver interface {
	Resolve(location string) (storage.Path, error)
}

// State is one version of a table's metadata. It never changes once it is shared.
type State struct {
	icetable.Metadata
	// File is the URL of the metadata file, which a table that is still to be created lacks.
	File string
	// Token is the catalog's own note on the version.
	Token string
	// ReadOnly says why no commit could follow safely.
	ReadOnly error
	// Folder is where the table lies, whatever its metadata says.
	Folder storage.Path

	files Resolver
	cache *Cache
	// aliases are the canonical locations under which the metadata may name the files of Folder.
	aliases []string
	current memo[*Snapshot]
}

// memo keeps a result once it has been computed without an error.
type memo[T any] struct {
	mu    sync.Mutex
	value *T
}

func (m *memo[T]) get(compute func() (T, error)) (T, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.value == nil {
		value, err := compute()
		if err != nil {
			return value, err
		}
		m.value = &value
	}
	return *m.value, nil
}

// Cache keeps what a catalog has parsed of immutable files.
type Cache struct {
	states    *lru.Cache[string, *State]
	manifests *lru.Cache[string, []*Entry]
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	// Only a size below 1 is an error.
	states, _ := lru.New[string, *State](128)
	manifests, _ := lru.New[string, []*Entry](4096)
	return &Cache{states, manifests}
}

// Clear empties the cache.
func (c *Cache) Clear() {
	c.states.Purge()
	c.manifests.Purge()
}

// State returns the state that a table had at its last use if that has the same stamp, and otherwise loads it.
func (c *Cache) State(table, file, token string, load func() (*State, error)) (*State, error) {
	if s, ok := c.states.Get(table); ok && file != "" && s.File == file && s.Token == token {
		return s, nil
	}
	s, err := load()
	if err == nil {
		s.File, s.Token = file, token
		c.states.Add(table, s)
	}
	return s, err
}

func corrupt(file any, problem any) error {
	return sqlerr.New(sqlerr.DataCorrupted, "the Iceberg metadata %v is invalid: %v", file, problem)
}

// guard runs the library on a file, which may make it panic.
func guard(file any, work func() error) (err error) {
	defer func() {
		if err != nil && sqlerr.From(err).Code == sqlerr.InternalError {
			err = corrupt(file, err)
		}
	}()
	defer sqlerr.Recover(&err, "decoding")
	return work()
}

// Read reads a metadata file, which may be compressed.
func Read(ctx context.Context, file storage.Path) (icetable.Metadata, error) {
	data, err := file.Read(ctx)
	if err != nil {
		return nil, err
	}
	if unzipped, plain := gzip.NewReader(bytes.NewReader(data)); plain == nil {
		if data, err = io.ReadAll(io.LimitReader(unzipped, types.MaxValueBytes)); err != nil {
			return nil, corrupt(file, err)
		}
	}
	return Parse(file.String(), data)
}

// Parse reads metadata from JSON.
func Parse(file string, data []byte) (m icetable.Metadata, _ error) {
	err := guard(file, func() (err error) {
		if m, err = icetable.ParseMetadataBytes(data); err == nil {
			return nil
		}
		var head struct {
			Version int `json:"format-version"`
		}
		if json.Unmarshal(data, &head) == nil && head.Version > 3 {
			return sqlerr.Unsupported("Iceberg format version %d, which %s has,", head.Version, file)
		}
		return err
	})
	return m, err
}

// Encode returns the content of a metadata file, and the end of its name.
func Encode(m icetable.Metadata) (data []byte, suffix string, err error) {
	if data, err = json.Marshal(m); err != nil || !strings.EqualFold(m.Properties()["write.metadata.compression-codec"], "gzip") {
		return data, ".metadata.json", err
	}
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	_, _ = zipper.Write(data) // it goes to memory
	err = zipper.Close()
	return out.Bytes(), ".gz.metadata.json", err
}

// Located returns the state of a table that lies where it says.
func (c *Cache) Located(m icetable.Metadata, files Resolver) (*State, error) {
	folder, err := files.Resolve(m.Location())
	return &State{Metadata: m, Folder: folder, files: files, cache: c}, err
}

// Found returns the state of a table that may have been moved or copied to a folder.
func (c *Cache) Found(m icetable.Metadata, folder storage.Path) *State {
	s := &State{Metadata: m, Folder: folder, files: folder, cache: c}
	_ = json.Unmarshal([]byte(m.Properties()[FormerLocations]), &s.aliases) // there may be none
	if s.moved() {
		s.aliases = append(s.aliases, lakepath.Canonical(m.Location()))
	}
	// The longest goes first, in case one lies within another.
	s.aliases = append(s.aliases, lakepath.Canonical(folder.String()))
	slices.SortFunc(s.aliases, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s.aliases = slices.Compact(s.aliases)
	return s
}

func (s *State) moved() bool {
	return lakepath.Canonical(s.Location()) != lakepath.Canonical(s.Folder.String())
}

// relocation returns the updates that make a moved table say where it lies.
func (s *State) relocation() []icetable.Update {
	if !s.moved() {
		return nil
	}
	former, _ := json.Marshal(s.aliases) // strings always encode
	return []icetable.Update{
		icetable.NewSetLocationUpdate(s.Folder.String()), icetable.NewSetPropertiesUpdate(ice.Properties{FormerLocations: string(former)}),
	}
}

// Locate finds a file that the metadata names.
func (s *State) Locate(recorded string) (storage.Path, error) {
	canonical := lakepath.Canonical(recorded)
	for _, alias := range s.aliases {
		if rest, ok := strings.CutPrefix(canonical, alias+"/"); ok {
			return s.Folder.Join(rest), nil
		}
	}
	return s.files.Resolve(recorded)
}

// Record spells a file below Folder as the table spells its own location.
func (s *State) Record(file storage.Path) string {
	if s.moved() {
		return file.String()
	}
	rest, _ := file.Below(s.Folder)
	return strings.TrimSuffix(s.Location(), "/") + "/" + rest
}

// With returns the state as updates would leave it.
func (s *State) With(updates []icetable.Update) (next *State, err error) {
	if len(updates) == 0 {
		return s, nil
	}
	next = &State{File: s.File, Token: s.Token, ReadOnly: s.ReadOnly, Folder: s.Folder, files: s.files, cache: s.cache, aliases: s.aliases}
	defer sqlerr.Recover(&err, "updating Iceberg metadata")
	if next.Metadata, err = icetable.UpdateTableMetadata(s.Metadata, updates, s.File); err != nil {
		return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "the Iceberg table %s cannot be changed so: %v", s.Folder, err)
	}
	return next, nil
}

// read returns the content of a manifest or its like.
func (s *State) read(ctx context.Context, recorded string) ([]byte, error) {
	file, err := s.Locate(recorded)
	if err != nil {
		return nil, err
	}
	return file.Read(ctx)
}

// history returns the table's schemas, the current one first and then the newest.
func (s *State) history() []*ice.Schema {
	older := s.Schemas()
	slices.SortFunc(older, func(a, b *ice.Schema) int { return b.ID - a.ID })
	return append([]*ice.Schema{s.CurrentSchema()}, older...)
}

// PropertiesOf returns a table's properties as a map that may be changed, and is never nil.
func PropertiesOf(s *State) ice.Properties {
	properties := ice.Properties{}
	maps.Copy(properties, s.Properties())
	return properties
}
