package catalog

import (
	"context"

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

// PartReader reads some parts of a file.
type PartReader interface {
	batch.Reader
	// Row returns the number, in the file, of the row after the last batch.
	Row() int64
}

// VersionedTable is a table that keeps its earlier states, for VERSION AS OF and TIMESTAMP AS OF.
type VersionedTable interface {
	plan.Table
	AsOf(ctx context.Context, when plan.AsOf) (plan.Table, error)
}
