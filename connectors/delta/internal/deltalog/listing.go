package deltalog

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// listing is the files of a log from some version on.
type listing struct {
	from    int64
	entries []storage.Entry
	commits map[int64]storage.Entry
	// checkpoints are the complete ones, oldest first.
	checkpoints []checkpoint
	// newest is -1 if there is nothing.
	newest int64
}

type checkpoint struct {
	version int64
	parts   []storage.Entry
}

func (l *Log) list(ctx context.Context, from int64) (*listing, error) {
	entries, err := l.Root.Join(Folder).List(ctx, prefixOf(from))
	files := &listing{from: from, entries: entries, commits: map[int64]storage.Entry{}, newest: -1}
	type attempt struct{ version, parts int64 }
	partial := map[attempt][]storage.Entry{}
	for _, e := range entries {
		words := strings.Split(e.Name, ".")
		version, err := strconv.ParseInt(words[0], 10, 64)
		if err != nil || len(words[0]) != len(prefixOf(0)) || len(words) < 2 || e.Folder {
			continue
		}
		extension := words[len(words)-1]
		switch {
		case len(words) == 2 && extension == "json":
			files.commits[version], files.newest = e, max(files.newest, version)
		case words[1] != "checkpoint" || e.Size == 0:
		case len(words) == 3 && extension == "parquet", len(words) == 4 && (extension == "parquet" || extension == "json"):
			files.checkpoints = append(files.checkpoints, checkpoint{version, []storage.Entry{e}})
		case len(words) == 5 && extension == "parquet":
			parts, _ := strconv.ParseInt(words[3], 10, 64)
			key := attempt{version, parts}
			if partial[key] = append(partial[key], e); int64(len(partial[key])) == parts {
				files.checkpoints = append(files.checkpoints, checkpoint{version, partial[key]})
			}
		}
	}
	slices.SortStableFunc(files.checkpoints, func(a, b checkpoint) int { return cmp.Compare(a.version, b.version) })
	for _, c := range files.checkpoints {
		files.newest = max(files.newest, c.version)
	}
	return files, err
}

// continues reports whether every commit after a version is there.
func (f *listing) continues(version int64) bool {
	for version++; version <= f.newest; version++ {
		if _, listed := f.commits[version]; !listed {
			return false
		}
	}
	return true
}

// oldest returns the first version that can still be read.
func (f *listing) oldest() int64 {
	if _, whole := f.commits[0]; whole || len(f.checkpoints) == 0 {
		return 0
	}
	return f.checkpoints[0].version
}
