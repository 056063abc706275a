package catalog

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
)

// FileTable is a table whose rows lie in immutable files. The planner prunes them, and skips their deleted rows.
type FileTable interface {
	plan.Table
	// Files lists the files in the order of their rows. Every call gives the same list.
	Files(ctx context.Context) ([]*plan.DataFile, error)
	// ReadFile reads columns of every row of a file, deleted ones too. There may be no columns, when only the rows count.
	ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error)
}

// PartTable is a FileTable whose files have parts with bounds of their own, such as Parquet's row groups.
type PartTable interface {
	FileTable
	// ReadParts is ReadFile without the parts for whose bounds wanted is false.
	ReadParts(ctx context.Context, file *plan.DataFile, ordinals []int, wanted func([]plan.Bounds) bool) (PartReader, error)
}

// ExplainedTable is a FileTable whose files would mean nothing to a user.
type ExplainedTable interface {
	// Explain says what a scan reads, for EXPLAIN. wanted is that of ReadParts, or nil.
	Explain(wanted func([]plan.Bounds) bool) []string
}

// PartReader reads some parts of a file.
type PartReader interface {
	batch.Reader
	// Row returns the number, in the file, of the row after the last batch.
	Row() int64
}

// BlockReader is a file's reader that a scan may drive column by column instead of by Next. The scan then tests
// some columns before it asks for the others, and shares the file's parts among threads.
type BlockReader interface {
	batch.Reader
	// Advance moves to the next rows, and returns the number of the first in the file and their count, or io.EOF.
	// It calls take for each part in turn, numbered from 0, and passes over the part if that is false.
	Advance(take func(part int) bool) (first int64, rows int, err error)
	// Column returns a column of those rows, valid until the next Advance. Values that come again are the same array.
	Column(i int) (batch.Coded, error)
}

// DeleteFileTable is a FileTable that has to read to learn which rows are deleted, and so leaves DataFile.Deleted nil.
type DeleteFileTable interface {
	FileTable
	// Deleted returns a shared bitmap, or nil.
	Deleted(ctx context.Context, file *plan.DataFile) (*roaring64.Bitmap, error)
}

// DeletedRows returns the numbers of a file's rows that no longer count, or nil.
func DeletedRows(ctx context.Context, table FileTable, file *plan.DataFile) (*roaring64.Bitmap, error) {
	if late, ok := table.(DeleteFileTable); ok {
		return late.Deleted(ctx, file)
	}
	return file.Deleted, nil
}

// VersionedTable is a table that keeps its earlier states, for VERSION AS OF and TIMESTAMP AS OF.
type VersionedTable interface {
	plan.Table
	AsOf(ctx context.Context, when plan.AsOf) (plan.Table, error)
}
