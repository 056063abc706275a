// Package deltalog reads and writes the transaction log of a Delta table, as PROTOCOL.md in delta-io/delta defines it.
package deltalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Action is one line of a commit, or one row of a checkpoint. At most one field is set.
type Action struct {
	Info       *CommitInfo         `json:"commitInfo,omitempty"`
	Protocol   *Protocol           `json:"protocol,omitempty"`
	Metadata   *Metadata           `json:"metaData,omitempty"`
	Add        *Add                `json:"add,omitempty"`
	Remove     *Remove             `json:"remove,omitempty"`
	Txn        *txn                `json:"txn,omitempty"`
	Domain     *domain             `json:"domainMetadata,omitempty"`
	Sidecar    *sidecar            `json:"sidecar,omitempty"`
	Checkpoint *checkpointMetadata `json:"checkpointMetadata,omitempty"`
}

// CommitInfo says how a commit came about. Writers put in it what they like.
type CommitInfo map[string]json.RawMessage

// Metadata is a table's definition.
type Metadata struct {
	ID               string            `json:"id"`
	Name             *string           `json:"name,omitempty"`
	Description      *string           `json:"description,omitempty"`
	Format           Format            `json:"format"`
	SchemaString     string            `json:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns"`
	Configuration    map[string]string `json:"configuration"`
	CreatedTime      *int64            `json:"createdTime,omitempty"`
}

// Format is that of the data files.
type Format struct {
	Provider string            `json:"provider"`
	Options  map[string]string `json:"options"`
}

// File is what adding and removing say of a data file. Times are milliseconds since 1970.
type File struct {
	// Path is a URI, as a rule relative to the table.
	Path            string             `json:"path"`
	PartitionValues map[string]*string `json:"partitionValues"`
	Size            int64              `json:"size"`
	DataChange      bool               `json:"dataChange"`
	Tags            map[string]*string `json:"tags,omitempty"`
	Vector          *Vector            `json:"deletionVector,omitempty"`
}

// Add makes a file a part of the table. It is shared, so never change it.
type Add struct {
	File
	ModificationTime int64  `json:"modificationTime"`
	Stats            string `json:"stats,omitempty"`
	// ParsedStats stands in for Stats in some checkpoints.
	ParsedStats json.RawMessage `json:"stats_parsed,omitempty"`

	described atomic.Pointer[description]
}

// Remove takes a file out of the table.
type Remove struct {
	File
	DeletionTimestamp    int64 `json:"deletionTimestamp"`
	ExtendedFileMetadata bool  `json:"extendedFileMetadata"`
}

type txn struct {
	AppID       string `json:"appId"`
	Version     int64  `json:"version"`
	LastUpdated *int64 `json:"lastUpdated,omitempty"`
}

type domain struct {
	Domain        string `json:"domain"`
	Configuration string `json:"configuration"`
	Removed       bool   `json:"removed"`
}

type sidecar struct {
	Path string `json:"path"`
}

type checkpointMetadata struct {
	Version int64 `json:"version"`
}

// Copy returns an action for the same file that may be changed.
func (a *Add) Copy() *Add {
	return &Add{File: a.File, ModificationTime: a.ModificationTime, Stats: a.Stats}
}

// Version tells apart the files that have had this one's path.
func (a *Add) Version() string { return fmt.Sprint(a.Size, "@", a.ModificationTime) }

// Key identifies a logical file: a data file less the rows of a deletion vector.
type Key struct{ path, vector string }

// Key returns the file's identity in the table at root, however its path is spelled.
func (f *File) Key(root storage.Path) Key {
	key := Key{path: Unescape(f.Path)}
	if strings.HasPrefix(key.path, "/") || strings.Contains(key.path, ":/") {
		if target, err := root.Resolve(key.path); err == nil {
			if relative, inside := target.Below(root); inside {
				key.path = relative
			}
		}
	}
	if v := f.Vector; v != nil {
		key.vector = fmt.Sprint(v.StorageType, v.PathOrInlineDv, "@", v.offset())
	}
	return key
}

// Locate returns where the data file is.
func (f *File) Locate(root storage.Path) (storage.Path, error) { return root.Resolve(Unescape(f.Path)) }

// Unescape decodes a URI. Some writers leave a percent sign bare.
func Unescape(uri string) string {
	if decoded, err := url.PathUnescape(uri); err == nil {
		return decoded
	}
	return uri
}

// Escape turns a relative path into a URI.
func Escape(relative string) string {
	parts := strings.Split(relative, "/")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.PathEscape(part), ":", "%3A")
	}
	return strings.Join(parts, "/")
}

func (a *Action) check() error {
	switch {
	case a.Add != nil && a.Add.Path == "", a.Remove != nil && a.Remove.Path == "":
		return errors.New("a file has no path")
	case a.Protocol != nil && a.Protocol.MinReaderVersion < 1:
		return errors.New("the protocol has no version")
	case a.Add != nil && a.Add.ParsedStats != nil:
		if a.Add.Stats == "" {
			a.Add.Stats = string(a.Add.ParsedStats)
		}
		a.Add.ParsedStats = nil
	}
	return nil
}

// decode reads the lines of a JSON file of the log.
func decode(path storage.Path, data []byte) (actions []Action, _ error) {
	number := 0
	for line := range bytes.Lines(data) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var action Action
		if err := errors.Join(json.Unmarshal(line, &action), action.check()); err != nil {
			return nil, corrupt(path, "line %d: %v", number, err)
		}
		actions = append(actions, action)
	}
	if actions == nil {
		return nil, corrupt(path, "it is empty")
	}
	return actions, nil
}

func corrupt(path storage.Path, format string, args ...any) error {
	return sqlerr.New(sqlerr.DataCorrupted, "%s is corrupt: %s", path, fmt.Sprintf(format, args...))
}

// JSON encodes a value that is known to encode.
func JSON(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(out.Bytes())
}
