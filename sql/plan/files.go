package plan

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/sql/types"
)

// DataFile is one immutable part of a table of files. It is shared, so never change it.
type DataFile struct {
	// Path names the file. Only its table knows how to open it.
	Path string
	// Rows counts the deleted rows too. It is -1 if unknown.
	Rows int64
	// Bounds has what is known of each column, by its index in the table's schema. It may be shorter than that.
	Bounds []Bounds
	// Deleted holds the numbers of the rows that no longer count, from 0. It may be nil. Read it by catalog.DeletedRows.
	Deleted *roaring64.Bitmap
	// Detail is the table's own.
	Detail any
}

// FileList is the files of a scan.
type FileList struct {
	All []*DataFile
	// Kept has the indexes of those that have to be read, in order.
	Kept []int
	// Wanted, unless nil, is false for the bounds of a part of a file that holds no row of use.
	Wanted func([]Bounds) bool
	// Index, unless nil, is given the keys of a join before the files are read.
	Index FileIndex
}

// FileIndex knows which files hold a value. An optimizer rule attaches one to a scan.
type FileIndex interface {
	// Covers reports whether it finds a column's values, as they are or widened to a type.
	Covers(ordinal int, as types.Type) bool
	// Narrow returns the scan without files in which a column that it covers has none of some values.
	Narrow(ctx context.Context, scan *Scan, ordinal int, values []types.Datum) *Scan
}

// WithFiles returns the scan with its table's files, all of them kept.
func (n *Scan) WithFiles(files []*DataFile) *Scan {
	list := &FileList{All: files, Kept: make([]int, len(files))}
	for i := range files {
		list.Kept[i] = i
	}
	return changed(n, func(n *Scan) { n.Files = list })
}

// Keeping returns the scan without the files that fail a test, or the scan itself if none does.
func (n *Scan) Keeping(test func(*DataFile) bool) *Scan {
	kept := slices.DeleteFunc(slices.Clone(n.Files.Kept), func(i int) bool { return !test(n.Files.All[i]) })
	if len(kept) == len(n.Files.Kept) {
		return n
	}
	return changed(n, func(n *Scan) { n.Files = changed(n.Files, func(list *FileList) { list.Kept = kept }) })
}

// WithIndex returns the scan with an index of its files.
func (n *Scan) WithIndex(index FileIndex) *Scan {
	return changed(n, func(n *Scan) { n.Files = changed(n.Files, func(list *FileList) { list.Index = index }) })
}

// Wanting returns the scan without the files, and parts of files, whose bounds fail a test.
func (n *Scan) Wanting(test func([]Bounds) bool) *Scan {
	list := *n.Keeping(func(file *DataFile) bool { return test(file.Bounds) }).Files
	if list.Wanted = test; n.Files.Wanted != nil {
		list.Wanted = func(known []Bounds) bool { return n.Files.Wanted(known) && test(known) }
	}
	return changed(n, func(n *Scan) { n.Files = &list })
}

// Bounds is what a file's statistics or partition values prove of one column. The zero value proves nothing.
type Bounds struct {
	// No value is below Min or above Max, in the order of the type's codec. Nil means no limit.
	Min, Max types.Datum
	// NoNulls and OnlyNulls say that no value is NULL, and that all are.
	NoNulls, OnlyNulls bool
	// Sieve, unless nil, rules out more values, as the hash of a bucket does.
	Sieve Sieve
}

// Sieve knows of some values that a column lacks.
type Sieve interface {
	// Admits is false only if no value equals this one, which is not NULL.
	Admits(value types.Datum) bool
}

// PositionOrdinal stands in Scan.Ordinals for a bigint that holds each row's Position. Only a table of files has it.
const PositionOrdinal = -1

// Position is where a row lies in a table of files, as one statement sees that.
type Position int64

// RowBits is how many low bits of a Position number the row.
const RowBits = 40

// PositionOf takes a file's index in its table's whole list, and a row's number in the file.
func PositionOf(file int, row int64) Position { return Position(int64(file)<<RowBits | row) }

// File returns the file's index.
func (p Position) File() int { return int(p >> RowBits) }

// Row returns the row's number in its file.
func (p Position) Row() int64 { return int64(p) & (1<<RowBits - 1) }
