// Package index keeps a folder of segments, which together say what keys the data files of a table hold.
//
// A segment states facts about immutable files, and so is never out of date. No list names the segments: any set of
// them is a sound index, which is why builders and readers in many gateways need no lock.
package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/extensions/xtable/internal/segment"
)

// suffix has the format's version, so that gateways leave alone what they cannot read.
const suffix = ".v1"

// Place says where an index lies, and what it is of.
type Place struct {
	Folder storage.Path
	// Column names the column and the way in which its values become keys. Segments of another do not count.
	Column string
}

// Index is the segments that a folder had at one time. It never changes.
type Index struct {
	// Problems has the reason for each segment that was left out.
	Problems []error

	listing []storage.Entry
	parts   []part
	// useless are the names of the segments that are damaged, or of another column.
	useless []string
	// known numbers, from 1, the data files of which every row is in some segment.
	known map[segment.FileID]int
}

// part is one segment.
type part struct {
	*segment.Directory
	storage.Entry
	// files has the number of each span's file, or 0.
	files []int
}

func list(ctx context.Context, folder storage.Path) ([]storage.Entry, error) {
	entries, err := folder.List(ctx, "")
	return slices.DeleteFunc(entries, func(e storage.Entry) bool { return e.Folder || !strings.HasSuffix(e.Name, suffix) }), err
}

func sameFile(a, b storage.Entry) bool { return a.Name == b.Name && a.Version == b.Version }

// withFile opens a segment for a while.
func (p Place) withFile(ctx context.Context, e storage.Entry, use func(storage.File) error) error {
	path := p.Folder.Join(e.Name)
	file, err := path.Open(ctx, e.Version)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := use(file); err != nil {
		return fmt.Errorf("could not read %s: %w", path, err)
	}
	return nil
}

// load reads the directories of the listed segments, except those that an earlier index has.
// With verify it reads all of each.
func (p Place) load(ctx context.Context, listing []storage.Entry, earlier []part, verify bool) *Index {
	x := &Index{listing: listing}
	for _, e := range listing {
		if i := slices.IndexFunc(earlier, func(old part) bool { return sameFile(old.Entry, e) }); i >= 0 {
			x.parts = append(x.parts, part{Directory: earlier[i].Directory, Entry: e})
			continue
		}
		var d *segment.Directory
		err := p.withFile(ctx, e, func(file storage.File) (err error) {
			if d, err = segment.ReadDirectory(file, e.Size); err == nil && verify {
				err = cmp.Or(d.Each(file, func(segment.Entry) {}), context.Cause(ctx))
			}
			return err
		})
		if err == nil && d.Column == p.Column {
			x.parts = append(x.parts, part{Directory: d, Entry: e})
		} else if err == nil || errors.Is(err, segment.ErrDamaged) {
			x.useless = append(x.useless, e.Name)
		}
		if isProblem(err) {
			x.Problems = append(x.Problems, err)
		}
	}
	x.numberFiles()
	return x
}

// isProblem is false for a segment that has gone since the listing: a refresh has merged it into another.
func isProblem(err error) bool { return err != nil && !errors.Is(err, fs.ErrNotExist) }

// numberFiles finds the files whose spans leave no gap from the first row to the last.
func (x *Index) numberFiles() {
	var spans []segment.Span
	for _, p := range x.parts {
		spans = append(spans, p.Spans...)
	}
	slices.SortFunc(spans, func(a, b segment.Span) int { return cmp.Compare(a.First, b.First) })
	reached := map[segment.FileID]int64{}
	x.known = map[segment.FileID]int{}
	for _, s := range spans {
		if s.First > reached[s.File] || x.known[s.File] != 0 {
			continue
		}
		if reached[s.File] = max(reached[s.File], s.End); s.Last {
			x.known[s.File] = len(x.known) + 1
		}
	}
	for i, p := range x.parts {
		for _, s := range p.Spans {
			x.parts[i].files = append(x.parts[i].files, x.known[s.File])
		}
	}
}

// Missing reports whether the folder has no segment of the column, not even a damaged one.
func (x *Index) Missing() bool { return len(x.parts)+len(x.Problems) == 0 }

// Holding says of each file whether it may hold one of some keys, which are in order. A file may if the index does
// not know it, or could not be read about it; the error then tells why, and the answer is sound all the same.
func (x *Index) Holding(ctx context.Context, place Place, files []segment.FileID, keys []uint64) (may []bool, problem error) {
	// absent has the files that are asked about, until one of the keys is seen in them.
	absent, numbers := make([]bool, len(x.known)+1), make([]int, len(files))
	for i, file := range files {
		numbers[i] = x.known[file]
		absent[numbers[i]] = numbers[i] != 0
	}
	for _, p := range x.parts {
		open := 0
		for _, number := range p.files {
			if absent[number] {
				open++
			}
		}
		if open == 0 || len(keys) == 0 {
			continue
		}
		err := place.withFile(ctx, p.Entry, func(file storage.File) error {
			return p.Find(file, keys, func(e segment.Entry) bool {
				if number := p.files[e.Span]; absent[number] {
					absent[number], open = false, open-1
				}
				return open > 0
			})
		})
		if err = cmp.Or(err, context.Cause(ctx)); err != nil {
			for _, number := range p.files {
				absent[number] = false
			}
		}
		if isProblem(err) {
			problem = err
		}
	}
	may = make([]bool, len(files))
	for i, number := range numbers {
		may[i] = !absent[number]
	}
	return may, problem
}
