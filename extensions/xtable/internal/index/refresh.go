package index

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/extensions/xtable/internal/segment"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// segmentEntries take 16 MiB while they are gathered.
	segmentEntries = 1 << 20
	// maxSmall is how many segments of under a quarter of that may pile up before they are merged.
	maxSmall = 8
	// readers is the number of data files that are read at once.
	readers = 4
)

// Source is the data files that a table has now.
type Source struct {
	Files []segment.FileID
	// Read passes on the keys of all the rows of Files[i], deleted ones too, some rows at a time. A NULL has no key.
	Read func(ctx context.Context, i int, emit func(rows int64, keys []uint64) error) error
}

// Refresh indexes the files that the index does not know. It replaces damaged segments, and merges small ones.
func (p Place) Refresh(ctx context.Context, source Source) error {
	return p.refresh(ctx, source, segmentEntries)
}

func (p Place) refresh(ctx context.Context, source Source, capacity int) error {
	listing, err := list(ctx, p.Folder)
	if err != nil {
		return err
	}
	x := p.load(ctx, listing, nil, true)
	for _, problem := range x.Problems {
		if !errors.Is(problem, segment.ErrDamaged) {
			return problem
		}
	}
	b := &builder{Place: p, capacity: capacity, growing: map[segment.FileID]uint32{}}
	obsolete := x.useless
	merged, keep := x.untidy(source.Files, capacity)
	for _, old := range merged {
		if err := b.merge(ctx, old, keep); isProblem(err) {
			return err
		}
		obsolete = append(obsolete, old.Name)
	}
	if err := b.readNew(ctx, source, x); err != nil {
		return err
	}
	// An empty segment tells the index of an empty table from one that is missing.
	if len(b.spans) > 0 || len(merged) == len(x.parts) {
		b.sort()
		err = b.flush(ctx)
	}
	for i := 0; i < len(obsolete) && err == nil; i++ {
		err = p.Folder.Join(obsolete[i]).Remove(ctx)
	}
	return err
}

// untidy picks the segments to write anew, and says which files those should keep. Files that have left the table
// serve reads of its earlier versions, so they stay until they outweigh both the others and a whole segment.
func (x *Index) untidy(files []segment.FileID, capacity int) (picked []part, keep func(segment.FileID) bool) {
	live := map[segment.FileID]bool{}
	for _, file := range files {
		live[file] = true
	}
	rows := func(parts ...part) (present, gone int64) {
		for _, p := range parts {
			for _, s := range p.Spans {
				if live[s.File] {
					present += s.End - s.First
				} else {
					gone += s.End - s.First
				}
			}
		}
		return present, gone
	}
	present, gone := rows(x.parts...)
	forgets := gone > max(present, int64(capacity))
	isLarge := func(p part) bool { return p.Entries >= capacity/4 }
	crowded := len(slices.DeleteFunc(slices.Clone(x.parts), isLarge)) > maxSmall
	for _, p := range x.parts {
		if present, gone := rows(p); crowded && !isLarge(p) || forgets && gone > present {
			picked = append(picked, p)
		}
	}
	return picked, func(file segment.FileID) bool { return !forgets || live[file] }
}

func (b *builder) readNew(ctx context.Context, source Source, x *Index) error {
	group, reading := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	started := map[segment.FileID]bool{} // a table may list a file twice
	for i, file := range source.Files {
		if x.known[file] != 0 || started[file] || reading.Err() != nil {
			continue
		}
		started[file] = true
		group.Go(func() (err error) {
			defer sqlerr.Recover(&err, "indexing "+file.Path)
			span := segment.Span{File: file}
			if err := source.Read(reading, i, func(rows int64, keys []uint64) error {
				span.First, span.End = span.End, span.End+rows
				return b.add(reading, span, keys)
			}); err != nil {
				return err
			}
			span.First, span.Last = span.End, true
			return b.add(reading, span, nil)
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return context.Cause(ctx)
}
