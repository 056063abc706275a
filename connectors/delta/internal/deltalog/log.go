package deltalog

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Folder is where a table keeps its log.
const Folder = "_delta_log"

// Log is the log of one table. It remembers the latest snapshot, and so reads each commit once.
type Log struct {
	Root   storage.Path
	latest atomic.Pointer[Snapshot]
}

// Exists reports whether a folder is a table.
func Exists(ctx context.Context, root storage.Path) (bool, error) {
	return root.Join(Folder).Holds(ctx, "0")
}

func (l *Log) file(name string) storage.Path { return l.Root.Join(Folder).Join(name) }

func prefixOf(version int64) string { return fmt.Sprintf("%020d", version) }

func (l *Log) commitFile(version int64) storage.Path { return l.file(prefixOf(version) + ".json") }

// Latest returns the table as it is now, or nil if there is none.
func (l *Log) Latest(ctx context.Context) (*Snapshot, error) {
	known := l.latest.Load()
	s, err := l.update(ctx, known)
	if err == nil {
		l.latest.CompareAndSwap(known, s)
	}
	return s, err
}

func (l *Log) update(ctx context.Context, known *Snapshot) (*Snapshot, error) {
	if known != nil {
		tail, err := l.list(ctx, known.Version)
		if err != nil {
			return nil, err
		}
		// If the file that gave the version has changed, so has the table: it was dropped and made anew.
		same := slices.ContainsFunc(tail.entries, func(e storage.Entry) bool { return e.Name == known.last.Name && e.Version == known.last.Version })
		const worthACheckpoint = 20
		if behind := tail.newest - known.Version; same && behind == 0 {
			return known, nil
		} else if same && (len(tail.checkpoints) == 0 || behind < worthACheckpoint && tail.continues(known.Version)) {
			return l.advance(ctx, known.replay(), tail, tail.newest)
		}
	}
	files, err := l.list(ctx, l.hint(ctx))
	if err == nil && len(files.checkpoints) == 0 && files.from > 0 {
		files, err = l.list(ctx, 0)
	}
	if err != nil || files.newest < 0 {
		return nil, err
	}
	return l.load(ctx, files, files.newest)
}

// hint returns the version from which a listing is likely to have a checkpoint.
func (l *Log) hint(ctx context.Context) int64 {
	var last checkpointMetadata
	if data, err := l.file(lastCheckpoint).Read(ctx); err != nil || json.Unmarshal(data, &last) != nil {
		return 0
	}
	return max(last.Version, 0)
}

// At returns an earlier version of the table.
func (l *Log) At(ctx context.Context, version int64) (*Snapshot, error) {
	files, err := l.list(ctx, 0)
	if err != nil {
		return nil, err
	}
	if oldest := files.oldest(); version < oldest || version > files.newest {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the Delta table %s has no version %d", l.Root, version).
			WithDetail("Its versions are %d to %d.", oldest, files.newest)
	}
	return l.load(ctx, files, version)
}

// load starts from the newest checkpoint that is not beyond a version.
func (l *Log) load(ctx context.Context, files *listing, version int64) (*Snapshot, error) {
	r := Empty(l.Root).replay()
	for _, c := range slices.Backward(files.checkpoints) {
		if c.version <= version {
			for _, part := range c.parts {
				if err := l.readCheckpoint(ctx, l.file(part.Name), part.Version, r); err != nil {
					return nil, err
				}
			}
			r.Version, r.last = c.version, c.parts[0]
			break
		}
	}
	return l.advance(ctx, r, files, version)
}

// advance applies the commits up to a version. It asks for each, since a listing can miss a file that is new.
func (l *Log) advance(ctx context.Context, r *replay, files *listing, version int64) (*Snapshot, error) {
	for r.Version < version {
		const together = 16
		commits, failures := make([][]Action, min(version-r.Version, together)), make([]error, together)
		var reads errgroup.Group
		for i := range commits {
			reads.Go(func() error {
				commits[i], failures[i] = l.Commit(ctx, r.Version+1+int64(i))
				return nil
			})
		}
		_ = reads.Wait() // the oldest failure is the one to report
		for i, actions := range commits {
			if failures[i] != nil {
				return nil, failures[i]
			}
			r.apply(actions...)
			r.Version++
		}
	}
	if entry, listed := files.commits[version]; listed {
		r.last = entry
	}
	if r.Protocol == nil || r.Metadata == nil {
		return nil, corrupt(l.file(r.last.Name), "the log up to it has no protocol or no metadata")
	}
	return r.finish(), nil
}

// Commit returns the actions of one version.
func (l *Log) Commit(ctx context.Context, version int64) ([]Action, error) {
	path := l.commitFile(version)
	data, err := path.Read(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, sqlerr.New(sqlerr.DataCorrupted, "the Delta log has a gap: %s is missing", path)
	} else if err != nil {
		return nil, err
	}
	return decode(path, data)
}

// Put commits a version. It returns false if another writer has. After an error it is unknown whether it did.
func (l *Log) Put(ctx context.Context, version int64, actions []Action) (bool, error) {
	var data []byte
	for _, action := range actions {
		data = append(append(data, JSON(action)...), '\n')
	}
	path := l.commitFile(version)
	err := path.PutIfAbsent(ctx, data)
	if err == nil {
		return true, nil
	}
	// The answer to a request that succeeded may have been lost. No two commits are alike, since each has an id.
	found, unread := path.Read(ctx)
	if unread == nil || errors.Is(err, fs.ErrExist) && errors.Is(unread, fs.ErrNotExist) {
		return bytes.Equal(found, data), nil
	}
	return false, err
}
