package deltalog

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Timeline tells when the versions of a table, up to that of a snapshot, were committed.
type Timeline struct {
	// Versions are those whose commits are kept, oldest first.
	Versions []int64

	log *Log
	// modified has the times of the files, made to increase. From recordedFrom on, commits record their own.
	modified     map[int64]int64
	recordedFrom int64
	oldest       int64
}

// Timeline lists the log.
func (l *Log) Timeline(ctx context.Context, s *Snapshot) (*Timeline, error) {
	files, err := l.list(ctx, 0)
	t := &Timeline{log: l, modified: map[int64]int64{}, recordedFrom: s.Version + 1, oldest: files.oldest()}
	if s.RecordsTimes() {
		t.recordedFrom, _ = strconv.ParseInt(s.Metadata.Configuration["delta.inCommitTimestampEnablementVersion"], 10, 64)
	}
	previous := int64(-1)
	for _, version := range slices.Sorted(maps.Keys(files.commits)) {
		if version <= s.Version {
			previous = max(previous+1, files.commits[version].Modified.UnixMilli())
			t.Versions, t.modified[version] = append(t.Versions, version), previous
		}
	}
	return t, err
}

// RecordsTimes reports whether the table has in-commit timestamps.
func (s *Snapshot) RecordsTimes() bool {
	return s.Metadata != nil && s.Metadata.Enabled(InCommitTimestamps) && s.Protocol.Has("inCommitTimestamp")
}

// Info returns what a commit says of itself, which may be nothing.
func (l *Log) Info(ctx context.Context, version int64) (CommitInfo, error) {
	actions, err := l.Commit(ctx, version)
	if i := slices.IndexFunc(actions, func(a Action) bool { return a.Info != nil }); i >= 0 {
		return *actions[i].Info, nil
	}
	return nil, err
}

// Recorded returns the in-commit timestamp, or 0.
func (c CommitInfo) Recorded() (millis int64) {
	_ = json.Unmarshal(c["inCommitTimestamp"], &millis) // there may be none
	return millis
}

// Time returns when a version was committed.
func (t *Timeline) Time(ctx context.Context, version int64) (time.Time, error) {
	if version >= t.recordedFrom {
		if info, err := t.log.Info(ctx, version); err != nil || info.Recorded() != 0 {
			return time.UnixMilli(info.Recorded()), err
		}
	}
	return time.UnixMilli(t.modified[version]), nil
}

// VersionAt returns the version that was current at a time.
func (t *Timeline) VersionAt(ctx context.Context, at time.Time) (int64, error) {
	// The times increase among the commits that record them, and among those before, but a copied table's files are all new.
	first, _ := slices.BinarySearch(t.Versions, t.oldest)
	middle, _ := slices.BinarySearch(t.Versions, max(t.recordedFrom, t.oldest))
	for _, versions := range [][]int64{t.Versions[middle:], t.Versions[first:middle]} {
		var failure error
		later, _ := slices.BinarySearchFunc(versions, at, func(version int64, at time.Time) int {
			committed, err := t.Time(ctx, version)
			if err != nil {
				failure = err
			}
			if committed.After(at) {
				return 1
			}
			return -1
		})
		if failure != nil {
			return 0, failure
		} else if later > 0 {
			return versions[later-1], nil
		}
	}
	return 0, sqlerr.New(sqlerr.InvalidParameterValue, "the Delta table %s has no version as old as %s", t.log.Root, at.UTC().Format(time.RFC3339Nano)).
		WithHint("DESCRIBE HISTORY lists its versions.")
}
